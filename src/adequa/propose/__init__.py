"""Works out a first study for a workbook. What it cannot prove, it asks.

`layout/` finds the results and joins the tables, `roles/` accounts for every other column, and `experiment/`
knows the designs. `analysis.py` runs them for one response, and `proposal.py` for the whole study.
"""
