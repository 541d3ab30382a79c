"""The adequa command."""
