"""Columns that hold several numbers, or a number within a name."""

import re

import numpy as np

from adequa.propose.layout.series import series_in
from adequa.propose.profile import Column
from adequa.study.columns import folded

USUAL_PARTS = {2: ["cement", "sand"], 3: ["cement", "sand", "stone"], 4: ["water", "cement", "sand", "stone"]}
MOST_NAMED_LEVELS = 30


def ratio_parts(column: Column, taken: list[str]) -> list[Column]:
    """Named from a header such as 'Mix (w:c:s:g)', else as in a concrete mix, else by number."""
    assert column.parts is not None
    count, parts = len(column.parts), column.parts[:, column.present]
    spelt = re.search(rf"[^\W\d][\w/]*(?: ?: ?[^\W\d][\w/]*){{{count - 1}}}", column.full_name)
    usual = USUAL_PARTS.get(count, [])
    is_usual = usual and np.all(parts[usual.index("cement")] == 1)
    options = [[name.strip() for name in spelt[0].split(":")]] if spelt else []
    options += [usual, [f"{name} part" for name in usual]] if is_usual else []
    options.append([f"{column.name} {place}" for place in range(1, count + 1)])
    known = set(map(folded, taken))
    names = next((own for own in options if len(set(map(folded, own)) - known) == count), options[-1])
    return [Column(name, numbers=values) for name, values in zip(names, column.parts, strict=True)]


def values_in_names(column: Column) -> dict[str, float]:
    """0, 5 and 10 for the mixes Control, RHA5 and RHA10. Nothing for M1, M2 and M3, or for C20 and C25."""
    levels = column.labels.levels if column.labels else []
    series = series_in(levels) if 2 < len(levels) <= MOST_NAMED_LEVELS else None
    is_share = series and (series.unit == "%" or (min(series.values) == 0 and max(series.values) <= 100))
    pairs = sorted(zip(series.values, levels, strict=True)) if series and is_share else []
    return {level: int(value) if value.is_integer() else value for value, level in pairs}
