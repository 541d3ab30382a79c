"""Table shapes that several sections use."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from adequa.errors import listing
from adequa.formatting import BLANK, degrees, fixed, number, p_value, short
from adequa.records.results import Test
from adequa.records.table import Observations
from adequa.report.document import Code, Column, Paragraph, Table, Text
from adequa.report.vocabulary import TESTS
from adequa.stats.arrays import Floats, Ints, Mask

MOST_ROWS_PRINTED = 40
ROWS_IN_A_SAMPLE = 20
WANTED_TO_REJECT = ("equivalence", "tracking")  # for these, rejecting is the good outcome


def printed_rows(n: int, flagged: Mask | None = None, sizes: Floats | None = None) -> Ints:
    """All rows of a short table. Of a long one, the flagged and the largest, or else the first."""
    if n <= MOST_ROWS_PRINTED:
        return np.arange(n)
    if flagged is None or sizes is None:
        return np.arange(ROWS_IN_A_SAMPLE)
    count = min(max(ROWS_IN_A_SAMPLE, int(flagged.sum())), 5 * ROWS_IN_A_SAMPLE)
    weights = np.nan_to_num(np.abs(sizes))
    weights = (weights + flagged * (weights.max() + 1)).astype(np.float32)
    largest = np.flatnonzero(weights >= np.partition(weights, -count)[-count])
    return np.sort(largest[np.argsort(-weights[largest], kind="stable")[:count]])


def with_keys(sentence: str) -> Text:
    """Sets the `study keys` in one of adequa's own sentences as code."""
    return tuple(Code(piece) if index % 2 else piece for index, piece in enumerate(sentence.split("`")))


def cap_note(shown: int, n: int, which: str, csv: str) -> Text:
    return (
        ""
        if shown == n
        else (f"Only {shown} of {n:,} rows are printed: {which}. All are in ", Code(csv), ".")
    )


def row_columns(observations: Observations) -> list[Column]:
    return [Column("Row"), *(Column(title, numeric=False) for title in observations.naming)]


def row_cells(observations: Observations, index: int) -> list[Text]:
    return [str(observations.rows[index]), *(labels.at(index) for labels in observations.naming.values())]


def aligned(values: Floats, digits: int = 4) -> Callable[[float], str]:
    """Writes values with one number of decimals, so that their digits line up in a column."""
    largest = float(np.max(np.abs(values[np.isfinite(values)]), initial=0))
    if largest and not 1e-3 <= largest < 1e8:
        return lambda value: number(value, digits)
    decimals = max(digits - 1 - math.floor(math.log10(largest or 1)), 0)
    return lambda value: fixed(value, decimals)


def tests_table(label: str, caption: str, tests: Mapping[str, Test], note: str) -> list[Table | Paragraph]:
    """The tests that ran, each with its finding, and then why the others did not."""
    ran = {name: test for name, test in tests.items() if test.statistic is not None}
    rows: list[list[Text]] = [
        [
            TESTS[name],
            number(test.statistic, 3),
            ", ".join(map(degrees, test.df)) or BLANK,
            number(test.critical, 3),
            p_value(test.p, test.level),
            short(test.level, 3),
            test.finding or "",
        ]
        for name, test in ran.items()
    ]
    columns = [
        Column("Check", False),
        *map(Column, ("Value", "df", "Limit", "p", "Level")),
        Column("Finding", False),
    ]
    marked = frozenset(
        index
        for index, (name, test) in enumerate(ran.items())
        if test.reject and test.matters is not False and name not in WANTED_TO_REJECT
    )
    blocks: list[Table | Paragraph] = [Table(label, caption, columns, rows, note, marked)] if rows else []
    reasons: dict[str, list[str]] = {}
    for name, test in tests.items():
        if name not in ran:
            reasons.setdefault(test.reason or "", []).append(TESTS[name])
    if reasons:
        text = " ".join(f"{listing(names, 20)}: {reason}" for reason, names in reasons.items())
        blocks.append(Paragraph(f"Not run. {text}", "note"))
    return blocks
