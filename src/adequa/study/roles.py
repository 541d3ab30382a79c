"""What a study makes of a column. `init` gives these roles, and the page shows and changes them."""

from enum import StrEnum


class Role(StrEnum):
    RESULT = "result"
    SPECIMEN = "specimen"
    PREDICTOR = "predictor"
    FACTOR = "factor"
    LABEL = "label"
    GROUP = "group"
    UNUSED = "unused"
    MARKS_ROWS = "marks rows"  # as controls, or as the plain mix
    FILTER = "filter"
    PREDICTIONS = "predictions"
    IN_A_FORMULA = "in a formula"
