"""Sorts the remaining columns into predictors and factors, and says why each of the others is neither."""

import re

import numpy as np

from adequa.errors import counted
from adequa.ingest.cells.numbers import ERROR
from adequa.ingest.values.reader import DATE
from adequa.propose.draft import Ask, Draft
from adequa.propose.opening import MOST_UNREADABLE
from adequa.propose.profile import Column
from adequa.propose.response import Measured, is_multiple, other_specimens, restates
from adequa.propose.structure import codes_of
from adequa.stats.arrays import Floats, Mask
from adequa.study.columns import folded

RESULT_NAME = re.compile(
    r"(?!cement strength).*\b(?:slump|strength|absorption|shrinkage|target|gwp|co2|residuals?|errors?"
    r"|(?:failure|crushing|peak|ultimate) load|(?:elastic|young s) modulus|modulus of \w+)\b.*"
)
REMARK_NAME = re.compile(r".*\b(?:remarks?|comments?|notes?|description|date|failure|status)\b.*")
TOTAL_NAME = re.compile(r".*\b(?:total|sum|binder)\b.*")
MOST_LEVELS = 12

REDUNDANT = 3e-3  # what is left of a column's spread once the others are taken out: rounding, no more


def unfit_columns(columns: list[Column], responses: list[Measured], rows: Mask) -> dict[Column, str]:
    """Columns that can never explain the response."""
    specimens = other_specimens(columns, [column for each in responses for column in each.columns])
    reasons = {}
    for column in columns:
        if column.is_named_twice:
            reasons[column] = "two columns have this name"
        elif not column.present[rows].any():
            reasons[column] = "empty"
        elif any(restates(column, response) for response in responses):
            reasons[column] = "a summary of the response"
        elif column in specimens:
            reasons[column] = "another result in a numbered series"
        elif column.labels is not None:
            reasons[column] = _against_factor(column, rows)
        elif len([text for text in column.unreadable if "<" not in text]) > MOST_UNREADABLE:
            reasons[column] = "many cells cannot be read"
    return {column: reason for column, reason in reasons.items() if reason}


def other_results(columns: list[Column], responses: list[Measured], ask: Ask) -> dict[Column, str]:
    reasons = {}
    for column in columns:
        if column.numbers is not None and any(is_multiple(column.numbers, each.means) for each in responses):
            reasons[column] = "a multiple of the response"
        elif RESULT_NAME.fullmatch(column.words) and not ask(
            f"'{column.name}' looks like another measured result. Use it as a predictor all the same?"
        ):
            reasons[column] = "looks like another result"
    return reasons


def _against_factor(column: Column, rows: Mask) -> str:
    assert column.labels is not None
    levels = column.labels.take(rows).present()
    if REMARK_NAME.fullmatch(column.words) or DATE.fullmatch(levels[-1]):
        return "dates or remarks"
    if len(levels) > min(MOST_LEVELS, rows.sum() / 2):
        return "text with too many different values for a factor"
    if len(set(map(folded, levels))) < len(levels):
        return "a level is spelt in two ways"
    return "holds spreadsheet errors" if any(map(ERROR.fullmatch, column.unreadable)) else ""


def settle_blanks(columns: list[Column], rows: Mask, draft: Draft, ask: Ask) -> dict[Column, Column]:
    """Asks whether blanks mean none. Each column for which they do, with its filled-in twin."""
    filled = {}
    for column in columns:
        if column.numbers is None or column.blank is None or not (lacking := int(column.blank[rows].sum())):
            continue
        blanks = f"'{column.name}' is blank in {counted(lacking, 'row')}"
        if ask(f"{blanks}. Does a blank mean none (0)?"):
            draft.keys["data"].setdefault("blank_is_zero", []).append(column.name)
            numbers = np.where(column.blank, 0.0, column.numbers)
            filled[column] = Column(column.name, column.unit, numbers, unreadable=column.unreadable)
        else:
            draft.explain("data", f"CHECK: {blanks}. If that means none, add blank_is_zero: [{column.name}].")
    return filled


def too_patchy(columns: list[Column], rows: Mask) -> dict[Column, str]:
    """A gap in any predictor costs its row. The emptiest columns go, until half the rows are whole."""
    remaining = sorted(columns, key=lambda column: -column.present[rows].sum())
    reasons = {}
    while len(remaining) > 1 and np.all([column.present[rows] for column in remaining], axis=0).mean() < 0.5:
        column = remaining.pop()
        reasons[column] = f"has no value in {counted(int((~column.present[rows]).sum()), 'row')}"
    return reasons


def constant(columns: list[Column], rows: Mask) -> dict[Column, str]:
    return {
        column: "the same in every row" + (" that has a value" if not column.present[rows].all() else "")
        for column in columns
        if len(np.unique(codes_of(column)[rows & column.present])) < 2
    }


def redundant(columns: list[Column], rows: Mask) -> dict[Column, str]:
    """Columns that follow from those before them, and would leave no model estimable. Totals go first."""
    index = np.flatnonzero(rows)

    basis = np.full((len(index), 1), len(index) ** -0.5)
    reasons = {}
    for column in sorted(columns, key=lambda c: (c.labels is not None, bool(TOTAL_NAME.fullmatch(c.words)))):
        terms = _terms(column)[index]
        terms = terms[:, np.ptp(terms, axis=0) > 0]
        terms = terms - terms.mean(axis=0)
        terms /= np.linalg.norm(terms, axis=0)
        directions, sizes, _ = np.linalg.svd(terms - basis @ (basis.T @ terms), full_matrices=False)
        if np.any(sizes < REDUNDANT):
            reasons[column] = "follows from the other predictors"
        else:
            basis = np.column_stack([basis, directions])
    return reasons


def _terms(column: Column) -> Floats:
    if column.labels is not None:
        codes = column.labels.codes
        return np.equal.outer(codes, np.unique(codes[column.present])[1:]).astype(np.float64)
    return np.array([column.numbers]).T
