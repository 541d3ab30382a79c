"""The study file: its keys, how it is read, and its expressions."""
