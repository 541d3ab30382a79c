"""From a grid to a table: which rows name the columns, and which hold data."""
