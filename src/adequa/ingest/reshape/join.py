"""Finds, for each row, the row of another table that has its label."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from adequa.errors import listing, suggestion
from adequa.ingest.reshape.piece import NO_ROW, Piece
from adequa.records.table import Labels
from adequa.stats.arrays import Ints
from adequa.study.columns import folded

MOST_SUGGESTIONS = 12


class Matches(NamedTuple):
    """How the rows of one table find theirs in another."""

    rows: Ints  # among the other table's data rows, or NO_ROW
    faults: dict[int, str]  # by the place of the row whose label is unmatched or doubled


def rows_by_label(labels: Piece) -> dict[str, list[int]]:
    """Labels match regardless of letter case and spacing."""
    rows: dict[str, list[int]] = {}
    for row, text in enumerate(labels.cells.shown()):
        if text:
            rows.setdefault(label_key(text), []).append(row)
    return rows


def label_key(text: str) -> str:
    """Equal for 'N 12' and 'n12'."""
    return folded(text).replace(" ", "")


def labels_differ(ours: Iterable[str], theirs: Iterable[str]) -> str:
    """For two tables that have few labels in common, or none."""
    here, there = (listing([repr(label) for label in labels if label], 3) for labels in (ours, theirs))
    return f"Their labels differ: {here} here, and {there} there. Spell them alike in both."


def match_labels(wanted: Piece, offered: Piece, rows: dict[str, list[int]]) -> Matches:
    """`rows` are those of each label in `offered`."""
    labels, other = Labels.of(wanted.cells.shown()), offered.table.grid.place
    found = np.full(len(labels.levels), NO_ROW)
    problems: dict[int, str] = {}
    for code, text in enumerate(labels.levels):
        own = rows.get(label_key(text), [])
        if len(own) == 1:
            found[code] = own[0]
        elif own:
            numbers = listing(offered.sheet_rows[own].tolist())
            problems[code] = f"'{text}' names the rows {numbers} of {other}. Give each a label of its own."
        elif text:
            is_told = len(problems) < MOST_SUGGESTIONS
            cure = suggestion(text, offered.cells.take(slice(1000)).shown()) if is_told else ""
            problems[code] = f"'{text}' is not in column '{offered.heading.name}' of {other}. {cure}".strip()
        else:
            problems[code] = (
                f"no label to look up in {other}. Type it, or list the column under `data.fill_down`."
            )
    unmatched = np.flatnonzero(found[labels.codes] == NO_ROW).tolist()
    return Matches(
        found[labels.codes], {i: f"{wanted.cell(i)}: {problems[labels.codes[i]]}" for i in unmatched}
    )
