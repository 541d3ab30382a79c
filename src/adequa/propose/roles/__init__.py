"""Accounts for every column: by its name, by arithmetic or by the design. What is left is one question."""
