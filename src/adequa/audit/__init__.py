"""The audit record, its check and the bundle."""
