"""From a file to grids of cells, and from the text of one cell to a number or a unit."""
