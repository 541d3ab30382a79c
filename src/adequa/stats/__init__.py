"""Pure functions on arrays: no files, studies or wording."""
