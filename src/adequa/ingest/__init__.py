"""Stage 1: from lab files to tidy observations, in layers.

`cells/` opens files, `table/` finds the header and the rows of data, `reshape/` joins and stacks tables, and
`values/` reads the columns that a study needs; `extract.py` runs these four. `tidy.py` then turns rows into
observations.
"""
