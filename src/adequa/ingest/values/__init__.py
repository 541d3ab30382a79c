"""From columns of cells to numbers and labels, by the rules that the study declares."""
