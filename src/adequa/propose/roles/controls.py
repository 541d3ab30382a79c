"""Finds the control mixes, which are kept out of the fit, and writes the condition that picks them."""

import re

import numpy as np

from adequa.errors import counted, listing
from adequa.expressions.syntax import is_level, quoted
from adequa.propose import names
from adequa.propose.choices import Choices, Question
from adequa.propose.draft import Draft
from adequa.propose.profile import Column, codes_together
from adequa.stats.arrays import Mask
from adequa.study.rules import LONGEST_EXPRESSION

TESTING = re.compile(r"test(?:ing)?(?: (?:mix|point|set))?")
FITTED = re.compile(r".*\b(?:trial|train|fit|design|calibrat|model|lattice|main|normal|actual|experiment).*|")
ROLE_NAME = re.compile(r"(?:\w+ )?(?:set|role|use|purpose|split)")
MOST_CONTROL_IDS = 40


def marked_controls(columns: list[Column], choices: Choices, draft: Draft) -> tuple[Column, Mask] | None:
    """'Control' can also be the mix without admixture, which belongs in the fit: the signs must be clear."""
    found = [(column, *each) for column in columns if (each := _control_levels(column))]
    if not found:
        return None
    column, levels, is_clear = min(found, key=lambda each: not each[2])
    assert column.labels is not None
    rows = np.isin(column.labels.codes, [column.labels.levels.index(level) for level in levels])
    condition = " or ".join(is_level(column.name, level) for level in levels)
    which = (
        f"the {counted(int(rows.sum()), 'row')} whose {column.name} is {listing(sorted(levels, key=len), 3)}"
    )
    if choices.controls == "yes" or (is_clear and choices.controls is None):
        draft.choose("control", condition, f"Kept out of the fit, to test it on: {which}.")
        return column, rows
    draft.offer("control", condition, f"If {which} were made to test the model, remove the # below.")
    if choices.controls is None:
        text = f"Are {which} control mixes, to be kept out of the fit and to test it on?"
        draft.questions.append(Question("controls", text, {"yes": "", "no": ""}, assumed="no"))
    return None


def _control_levels(column: Column) -> tuple[list[str], bool] | None:
    if column.labels is None:
        return None
    levels = column.labels.levels[:1000]
    words = {level: names.words_of(level) for level in levels}
    controls = [own for own in levels if names.CONTROL.fullmatch(words[own]) or TESTING.fullmatch(words[own])]
    others = [words[level] for level in levels if level not in controls]
    if controls and others and len(levels) <= 4:
        return controls, all(map(FITTED.fullmatch, others)) or bool(ROLE_NAME.fullmatch(column.words))
    controls = [level for level in levels if re.fullmatch(r"[Cc] ?\d+", level)]
    prefixes = {level.rstrip("0123456789 ") for level in levels}
    return (controls, False) if 3 <= len(controls) <= MOST_CONTROL_IDS and len(prefixes) == 2 else None


def condition_for(wanted: Mask, rows: Mask, identifiers: list[Column], settings: list[Column]) -> str | None:
    """The shortest condition that holds in the wanted rows and in no other: by name, else by the mix."""
    options = [[own] for own in identifiers] + [settings[:count] for count in range(1, len(settings) + 1)]
    for columns in options:
        codes, inside = codes_together(columns, rows), wanted[rows]
        if np.isin(codes[inside], codes[~inside]).any() or not all(
            own.present[rows].all() for own in columns
        ):
            continue
        first = columns[0]
        if first.numbers is not None and first.values[wanted].min() > first.values[rows & ~wanted].max():
            return f"{quoted(first.name)} > {first.values[rows & ~wanted].max():.15g}"
        for chosen, frame in ((inside, "{}"), (~inside, "not ({})")):
            places = np.flatnonzero(rows)[chosen][np.sort(np.unique(codes[chosen], return_index=True)[1])]
            text = frame.format(
                " or ".join(" and ".join(_holds(own, row) for own in columns) for row in places)
            )
            if len(text) <= LONGEST_EXPRESSION:
                return text
    return None


def _holds(column: Column, row: int) -> str:
    if column.labels is not None:
        return is_level(column.name, column.labels.at(row))
    return f"{quoted(column.name)} == {str(float(column.values[row])).removesuffix('.0')}"
