"""From tables to named columns, with the cell that each value comes from."""
