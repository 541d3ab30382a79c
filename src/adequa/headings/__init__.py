"""What a heading says: its quantity, unit, age and specimen's mark.

`words.csv` is the one table of words, `marks.py` the one grammar of marks, and `meaning.py` reads with both.
"""
