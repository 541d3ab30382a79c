"""Picks the candidate models for settings that are no mixture."""

from typing import Any

from adequa.propose.draft import Draft
from adequa.propose.names import WATER_CEMENT
from adequa.propose.profile import Column
from adequa.stats.arrays import Mask
from adequa.study.columns import folded, is_age


def law_models(predictors: list[Column], rows: Mask, response: str, draft: Draft) -> dict[str, Any]:
    """The usual laws for strength against w/c or age alone. Empty where the default candidates suit."""
    if len(predictors) != 1 or "strength" not in folded(response):
        return {}
    (column,) = predictors
    if column.numbers is None or column.numbers[rows].min() <= 0:
        return {}
    if WATER_CEMENT.fullmatch(column.words):
        laws = ("abrams", "bolomey")
    elif is_age(column.name, column.unit):
        laws = ("aci209", "fib")
    else:
        return {}
    draft.explain("models", f"A straight line, and the usual laws for strength against {column.name}.")
    return {family: {"family": family} for family in ("linear", *laws)}
