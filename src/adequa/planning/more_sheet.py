"""The lab sheet for further mixes, in the columns that the study reads."""

import re

import numpy as np

from adequa.planning.request import refusal
from adequa.planning.sheet import Row, Sheet
from adequa.planning.tested import Tested
from adequa.records.table import Columns, Labels
from adequa.study.columns import match_name

NOTE = (
    "Use the same materials, curing and machine as for the earlier mixes: any change would pass for an "
    "effect."
)


def more_sheet(name: str, responses: list[Tested], mixes: Columns, paper: str) -> Sheet:
    """Responses share a row where they can."""
    labels, rows = _new_labels(responses, mixes.size), list[Row]()
    _require_fitted(responses, mixes, labels)
    sources = [own.outcome.study.data_source for own in responses]
    is_result: dict[str, bool] = {}  # by heading, in the first spelling that is met
    for index in range(mixes.size):
        own: list[Row] = []
        for tested in responses:
            earlier = list(own)
            for given in tested.sheet_rows(mixes.take(np.array([index]))):
                given |= {column: each[index] for column, each in labels.items() if column in given}
                row = {match_name(key, is_result) or key: value for key, value in given.items()}
                is_result |= {key: value is None for key, value in row.items()}
                agree = [
                    at for at, old in enumerate(earlier) if all(old.get(k, row[k]) == row[k] for k in row)
                ]
                earlier.pop(agree[0]).update(row) if agree else own.append(row)
        rows += own
    for key in (key for source in sources for key in (*source.blank_is_zero, *source.words)):
        is_result.setdefault(match_name(key, is_result) or key, True)
    headings = sorted(is_result, key=lambda heading: (is_result[heading], heading not in labels))
    units = [pair for tested in responses for pair in tested.outcome.extract.units.items()]
    fractions = frozenset(key for key, unit in units if unit == "fraction")
    return Sheet("More mixes", headings, rows, len(rows) // mixes.size, [NOTE], name, paper, fractions)


def _require_fitted(responses: list[Tested], mixes: Columns, labels: dict[str, list[str]]) -> None:
    """A condition such as `Run > 15` would take in the new labels."""
    numbers = {name: np.array(own, float) for name, own in labels.items() if own[0].isdecimal()}
    texts = {name: Labels.of(own) for name, own in labels.items()}
    named = Columns(mixes.size, mixes.numbers | numbers, mixes.labels | texts)
    if not all(own.would_fit(named).all() for own in responses):
        raise refusal(
            "--more",
            "the study's `where` or `control` would keep the new mixes, from "
            f"{next(iter(labels.values()))[0]} on, out of the fit. Narrow it to the rows that it is meant "
            "for.",
        )


def _new_labels(responses: list[Tested], size: int) -> dict[str, list[str]]:
    """For the columns that name mixes or batches: M25 after M24."""
    used: dict[str, list[str]] = {}
    for own in responses:
        study, labels = own.outcome.study, own.outcome.extract.columns.labels
        for column in (study.id, study.group):
            if column and column in labels and column not in own.settings:
                planned = study.plan.mixes if study.plan else []
                used.setdefault(column, [str(own.usual[column])]).extend([*labels[column].levels, *planned])
    found = {}
    for column, (usual, *others) in used.items():
        stem = re.sub(r"\d+(\.0)?$", "", usual) if usual[-1:].isdigit() else "New "
        last = max(
            (int(own[len(stem) :]) for own in others if re.fullmatch(rf"{re.escape(stem)}\d+", own)),
            default=0,
        )
        found[column] = [f"{stem}{last + index + 1}" for index in range(size)]
    return found
