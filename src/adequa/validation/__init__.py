"""Stage 3: from fits to evidence, verdicts and a recommendation."""
