"""The audit record, and the bundle that is made from it."""
