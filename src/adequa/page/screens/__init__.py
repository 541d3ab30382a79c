"""One module for each screen, with a blueprint `screen` and a template of its own name."""
