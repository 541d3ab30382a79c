"""Predictions that were made elsewhere."""

from adequa.families.family import Family
from adequa.families.forms import GivenForm

FAMILIES = {
    "predictions": Family(
        "given",
        "a set of predictions made elsewhere with {k} predictors",
        build=lambda _, columns: GivenForm(columns[0]),
        size=lambda *_: 0,
        required_keys=("column", "k"),
    )
}
