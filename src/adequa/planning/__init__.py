"""`adequa design`: which mixes to cast.

`design.plan` and `more.plan_more` take a request and write nothing. `files.write` writes what they return.
"""
