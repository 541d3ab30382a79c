"""A goal's `at` and the levels that it names, checked against what was tested."""

from collections.abc import Iterator, Sequence

import numpy as np

from adequa.errors import Fault, InputError, listing, suggestion
from adequa.expressions.syntax import Apply, Node, parse, text_comparison
from adequa.formatting import short
from adequa.goals.recipe import Recipe
from adequa.goals.responses import Modelled
from adequa.records.goals import Setting
from adequa.study.columns import match_name
from adequa.study.convert import NUMBER
from adequa.study.goal_rules import Aim


def held_values(aim: Aim, recipe: Recipe, responses: Sequence[Modelled]) -> Setting:
    """Raises InputError for what lies outside the data."""
    setting: Setting = {}
    faults = []
    for name, text in aim.at.items():
        try:
            is_label = name in recipe.labels
            setting[name] = (_level if is_label else _number)(name, text, recipe, responses)
        except InputError as error:
            faults.append(Fault(str(error), f"at.{name}"))
    texts = [(aim.kind, aim.objective)] * bool(aim.objective) + [
        ("subject_to", own.text) for own in aim.limits
    ]
    for key, expression in texts:
        for name, level in _levels_named(parse(expression)):
            if not match_name(level, known := recipe.levels(name, responses)):
                faults.append(Fault(f"{name} was never '{level}'. {suggestion(level, known)}", key))
    if faults:
        raise InputError(
            *(Fault(f"goals.{aim.name}.{key}: {text}", f"goals.{aim.name}.{key}") for text, key in faults)
        )
    return setting


def _level(name: str, text: str, recipe: Recipe, responses: Sequence[Modelled]) -> str:
    levels = recipe.levels(name, responses)
    same_number = (
        own
        for own in levels
        if NUMBER.fullmatch(own) and NUMBER.fullmatch(text) and float(own) == float(text)
    )
    if level := match_name(text, levels) or next(same_number, None):
        return level
    raise InputError(f"{name} was never '{text}', so nothing can be said of it. {suggestion(text, levels)}")


def _number(name: str, text: str, recipe: Recipe, responses: Sequence[Modelled]) -> float:
    value = float(text.replace("−", "-"))
    for values in recipe.values(name, responses):
        low, high = float(values.min()), float(values.max())
        value = next((end for end in (low, high) if abs(value - end) <= 1e-9 * abs(end)), value)
        if value not in (low, high) and np.all((values == low) | (values == high)):
            tested = listing([short(end) for end in dict.fromkeys((low, high))])
            raise InputError(
                f"{name} was only tested at {tested}, so {text} is outside the data. Choose a tested value."
            )
        if not low <= value <= high:
            raise InputError(
                f"{text} is outside the data. Choose a value from {short(low)} to {short(high)}."
            )
    return value


def _levels_named(node: Node) -> Iterator[tuple[str, str]]:
    if comparison := text_comparison(node):
        yield comparison
    elif isinstance(node, Apply):
        for operand in node.operands:
            yield from _levels_named(operand)
