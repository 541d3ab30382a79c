"""Writes the keys that fill down, join and stack the tables of one analysis."""

from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from adequa.ingest.cells.column import Cells
from adequa.ingest.reshape.fill_down import block_starts, has_own_value
from adequa.ingest.reshape.join import label_key
from adequa.ingest.table.table import Tables
from adequa.propose.layout.opening import Opened
from adequa.propose.layout.response import restates
from adequa.propose.layout.targets import Source, Target
from adequa.propose.names import ADDITION, age_in, head_of
from adequa.propose.profile import Column, is_constant_within
from adequa.stats.arrays import Mask
from adequa.study.columns import folded, is_age, match_name
from adequa.study.data_source import DataSource

LEAST_SHARE_MATCHED = 0.6  # of the labels: the others are then named as unmatched
LEAST_SHARE_SINGLE = 0.8  # of the joined table's labels: the others are then named as doubled


@dataclass(frozen=True)
class Layout:
    """How an analysis reads its tables."""

    target: Target
    measured: list[str]  # the response's columns, once stacked
    fill_down: list[str]
    joins: dict[Opened, tuple[str, str]]  # the label's name in the main table, and in the joined one

    def keys(self, is_explicit: bool = False) -> dict[str, Any]:
        """The keys under `data`. `is_explicit` also writes what the reader would find by itself."""

        def place(opened: Opened) -> dict[str, Any]:
            own = {key: value for key, value in msgspec.to_builtins(opened.place).items() if value}
            return own if is_explicit else opened.keys()

        def other(opened: Opened) -> dict[str, Any]:
            own = place(opened)
            own |= {"header_row": opened.place.header_row} if opened.table.grid is main.table.grid else {}
            return {key: value for key, value in own.items() if (key, value) != ("file", main.place.file)}

        target, main = self.target, self.target.first.opened
        keys = place(main) | ({"fill_down": self.fill_down} if self.fill_down else {})
        if self.joins:
            keys["join"] = [
                other(opened) | {"by": by} | ({} if match_name(by, [called]) else {"called": called})
                for opened, (by, called) in self.joins.items()
            ]
        if target.by:
            is_renamed = any(_names(own) != self.measured for own in target.parts.values())
            is_one_table = all(own.opened is main for own in target.parts.values())
            parts = {
                name: ({} if is_one_table else other(own.opened))
                | ({"under": own.under} if own.under else {})
                | ({"columns": _names(own)} if is_renamed else {})
                for name, own in target.parts.items()
            }
            keys["stack"] = {
                "by": target.by,
                **({"into": self.measured} if is_renamed else {}),
                "parts": parts,
            }
        return keys

    def source(self) -> DataSource:
        rules = self.target.first.opened.rules
        keys = {"below_limit": rules.below_limit, "percentages": rules.percentages}
        return msgspec.convert(self.keys(is_explicit=True) | keys, DataSource)


def lay_out(target: Target, opened: list[Opened], tables: Tables) -> Layout:
    """With every table that can be joined. Those that give the study nothing are dropped later."""
    sources = list(target.parts.values())
    shared = set.intersection(*({folded(column.name) for column in own.opened.columns} for own in sources))
    fill_down = max((_typed_once(own) for own in sources), key=len)
    joins: dict[Opened, tuple[str, str]] = {}
    pooled: set[tuple[object, ...]] = set()
    for other in opened:
        header = (other.table.grid, *(column.name for column in other.columns))
        if all(other is not own.opened for own in sources) and header not in pooled:
            pooled.add(header)
            if other.table.next_table is not None:
                other = Opened(
                    tables.under(other.table.grid, other.table.header, other.place, True),
                    other.place,
                    other.rules,
                )
            if (label := _common_label(sources, other)) and folded(label[0]) in shared:
                joins[other] = label
    return Layout(
        target, _measured_names(target), [name for name in fill_down if folded(name) in shared], joins
    )


def _names(source: Source) -> list[str]:
    """Specimens go by their full names, which say what was measured."""
    columns = source.result.columns
    return [column.name if len(columns) == 1 else column.full_name for column in columns]


def _measured_names(target: Target) -> list[str]:
    each = [_names(own) for own in target.parts.values()]
    if all(own == each[0] for own in each):
        return each[0]
    longest = max((own.result.columns for own in target.parts.values()), key=len)
    count, last_lines = len(longest), [column.pieces[0].heading.lines[-1] for column in longest]
    if (
        count > 1
        and len(set(last_lines)) == count
        and not any(map(age_in, last_lines))
        and min(map(len, last_lines)) > 1
    ):
        return last_lines
    return [f"Specimen {place + 1}" for place in range(count)] if count > 1 else [target.asked]


def _typed_once(source: Source) -> list[str]:
    """The columns that are typed on one row of each block only. The outermost comes first."""
    result = source.result
    if result.columns[0].numbers is None:
        return []
    rows = ~np.isnan(result.means)
    columns = [own for own in source.opened.columns if not own.obstacle and own not in result.columns]
    typed = {column: block_starts(has_own_value(column.pieces[0].cells)) for column in columns}
    sparse = [column for column in columns if typed[column].any() and not typed[column][rows].all()]
    sparse = [column for column in sparse if not restates(column, result)]
    labels = [own for own in columns if own.labels is not None and typed[own].all()]
    first = source.opened.columns[0]
    heads = [own for own in sparse if _starts_blocks(own, typed[own], own is first, labels)]
    # Where one column is typed so, another with blocks of one size is too, such as the age within a mix.
    heads += [own for own in sparse if heads and own not in heads and _block_sizes(typed[own])[1]]
    heads.sort(key=lambda column: typed[column].sum())
    heads = [column for column in heads if not (typed[heads[0]] & ~typed[column]).any()]
    starts = np.any([typed[column] for column in heads], axis=0)
    others = [own for own in sparse if heads and own not in heads and not (typed[own] & ~starts).any()]
    return [column.name for column in heads + others]


def _block_sizes(typed: Mask) -> tuple[bool, bool]:
    """Whether most typed cells start a block of rows, and whether these are of one size too."""
    starts = np.flatnonzero(typed)
    sizes = np.diff(np.append(starts, len(typed)))
    has_blocks = not starts[0] and len(starts) > 1 and np.mean(sizes > 1) >= 0.7
    return bool(has_blocks), bool(has_blocks and np.mean(sizes == np.median(sizes)) >= 0.6)


def _starts_blocks(column: Column, typed: Mask, is_first: bool, labels: list[Column]) -> bool:
    """Blocks of rows have a size. The blanks of a dosage that mean none seldom do, but may."""
    has_blocks, is_regular = _block_sizes(typed)
    if not has_blocks:
        return False
    if column.numbers is None:
        return is_first or is_regular
    blocks, values = np.cumsum(typed, dtype=np.int64), column.values
    is_named = any(
        is_constant_within(own.codes, blocks) and is_constant_within(blocks, own.codes) for own in labels
    )
    spans_down = np.nanmin(values) < 0.55 * np.nanmax(values) and not is_age(column.name, column.unit)
    is_dosage = ADDITION.fullmatch(head_of(column.name)) or spans_down
    has_none = np.nanmin(values) <= 0 or any(column.texts.keys() - {""})
    return bool(
        is_named or (is_first and (is_regular or has_none)) or (is_regular and (has_none or not is_dosage))
    )


def _common_label(sources: list[Source], other: Opened) -> tuple[str, str] | None:
    """Names are better than numbers, which must stand under the same heading in both tables."""
    found: list[tuple[tuple[bool, float, bool], str, str]] = []
    offered = {own: _labels(own.pieces[0].cells) for own in other.columns[:12] if not own.obstacle}
    first = sources[0]
    for column in first.opened.columns[:12]:
        if column in first.result.columns or column.obstacle:
            continue
        wanted = set(_labels(column.pieces[0].cells))
        for own, labels in offered.items():
            is_namesake, distinct = column.words == own.words, set(labels)
            share = len(wanted & distinct) / max(len(wanted), 1)
            is_key = len(wanted) > 2 and len(distinct) >= LEAST_SHARE_SINGLE * len(labels)
            if is_key and share >= LEAST_SHARE_MATCHED and (is_namesake or column.labels is not None):
                found.append(((column.labels is not None, share, is_namesake), column.name, own.name))
    return max(found, key=lambda each: each[0])[1:] if found else None


def _labels(cells: Cells) -> list[str]:
    return [label_key(text) for text in cells.take(np.flatnonzero(has_own_value(cells))).shown()]
