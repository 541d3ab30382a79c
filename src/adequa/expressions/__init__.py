"""The small language of derived columns, conditions, terms and curves."""
