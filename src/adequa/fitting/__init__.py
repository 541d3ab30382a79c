"""Stage 2: from observations to fitted candidates."""
