"""Finds the control mixes, which are kept out of the fit, and writes the condition that picks them."""

import re

import numpy as np

from adequa.errors import listing
from adequa.expressions.syntax import is_level, quoted
from adequa.headings.words import Kind, mentions
from adequa.ingest.profile import Column, codes_together
from adequa.propose.choices import Choices, Item, Question
from adequa.propose.draft import Draft
from adequa.propose.roles.ledger import Ledger
from adequa.stats.arrays import Mask
from adequa.study.roles import Role
from adequa.study.rules import LONGEST_EXPRESSION

CONTROL_LABEL = re.compile(r"[Cc] ?\d+")
MOST_CONTROL_LABELS = 40
MOST_SETS = 4


def keep_out_marked_controls(ledger: Ledger, columns: list[Column], choices: Choices, draft: Draft) -> None:
    """'Control' can also be the plain mix, so the other rows must be called trials or the like."""
    for column in columns:
        levels = column.labels.levels if column.labels and len(column.labels.levels) <= MOST_SETS else []
        fitted = [level for level in levels if mentions(level, Kind.FITTED)]
        held_out = [level for level in levels if level not in fitted and mentions(level, Kind.HELD_OUT)]
        is_clear = fitted and set(levels) <= {"", *fitted, *held_out}
        if held_out and len(held_out) < len(levels) and (is_clear or choices.controls == "yes"):
            ledger.fix([column], Role.MARKS_ROWS, "marks the control rows")
            if choices.controls != "no":
                condition = " or ".join(is_level(column.name, level) for level in held_out)
                draft.choose("control", condition, "Kept out of the fit, to test it on.")
                ledger.controls = _rows_with(column, held_out)
            return


def keep_out_other_controls(ledger: Ledger, beyond: Mask | None, choices: Choices, draft: Draft) -> None:
    """The mixes `beyond` a lattice were cast to test its model. Those called C1, C2 may have been."""
    if "control" in draft.keys or choices.controls == "no":
        return
    labels = sorted(ledger.with_role(Role.GROUP, Role.LABEL), key=lambda column: column.labels is None)
    if beyond is not None and (beyond & ledger.fitted).any():
        numbers = [column for column in ledger.mix_settings if column.labels is None]
        if condition := _condition_for(beyond & ledger.fitted, ledger.fitted, labels, numbers):
            draft.choose(
                "control", condition, "The mixes beyond the lattice are kept out of the fit, to test it on."
            )
            ledger.controls = beyond
        return
    for column in labels:
        levels = column.labels.levels[:1000] if column.labels else []
        named = list(filter(CONTROL_LABEL.fullmatch, levels))
        if (
            3 <= len(named) <= MOST_CONTROL_LABELS
            and len({level.rstrip("0123456789 ") for level in levels}) == 2
        ):
            which = f"those whose {column.name} is {listing(sorted(named, key=len), 3)}"
            if choices.controls is None:
                answers = {
                    "no": "no, fit them too",
                    "yes": "yes, keep them out of the fit and test it on them",
                }
                draft.questions.append(Question("controls", f"Are {which} control mixes?", [Item(answers)]))
            condition = " or ".join(is_level(column.name, level) for level in named)
            draft.choose("control", condition, f"Kept out of the fit, to test it on: {which}.")
            ledger.controls = _rows_with(column, named)
            return


def _rows_with(column: Column, levels: list[str]) -> Mask:
    assert column.labels is not None
    return np.isin(column.labels.codes, [column.labels.levels.index(level) for level in levels])


def _condition_for(wanted: Mask, rows: Mask, identifiers: list[Column], settings: list[Column]) -> str | None:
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
