"""Stage 1: from a lab file to tidy observations."""
