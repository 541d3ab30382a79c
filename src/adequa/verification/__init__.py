"""Checks a report against its audit record, by hashing it and by making it again."""
