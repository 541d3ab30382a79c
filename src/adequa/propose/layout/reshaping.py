"""Writes the keys that fill down, join and stack the tables of one analysis."""

from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from adequa.errors import InputError
from adequa.headings.meaning import meaning_of
from adequa.headings.words import Kind
from adequa.ingest.profile import Column
from adequa.ingest.reshape.fill_down import has_own_value
from adequa.ingest.reshape.join import label_key, labels_differ
from adequa.ingest.table.table import Tables
from adequa.propose.choices import Choices
from adequa.propose.layout.opening import Opened
from adequa.propose.layout.stacks import Source, Target
from adequa.propose.layout.typed_once import typed_once
from adequa.propose.roles.cells import AS_ABOVE, answer_for
from adequa.study.columns import folded, match_name
from adequa.study.data_source import DataSource

LEAST_SHARE_MATCHED = 0.6  # of the labels: the others are then named as unmatched
LEAST_SHARE_SINGLE = 0.8  # of the joined table's labels: the others are then named as doubled
MOST_COLUMNS_TRIED = 12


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
        if not target.by:
            return keys
        is_renamed = any(_names(source) != self.measured for source in target.parts.values())
        is_one_table = all(source.opened is main for source in target.parts.values())
        parts: dict[str, dict[str, Any]] = {}
        for name, source in target.parts.items():
            part = parts[name] = {} if is_one_table else other(source.opened)
            if source.under:
                part["under"] = source.under
            if is_renamed:
                part["columns"] = [source.age.name, *_names(source)] if source.age else _names(source)
        into = [_age_name(target.first.age), *self.measured] if target.first.age else self.measured
        return keys | {"stack": {"by": target.by, **({"into": into} if is_renamed else {}), "parts": parts}}

    def source(self) -> DataSource:
        rules = self.target.first.opened.rules
        keys = {"below_limit": rules.below_limit, "percentages": rules.percentages}
        return msgspec.convert(self.keys(is_explicit=True) | keys, DataSource)


def lay_out(target: Target, opened: list[Opened], tables: Tables, choices: Choices) -> Layout:
    """With every table that can be joined. Those that give the study nothing are dropped later."""
    sources = list(target.parts.values())
    shared = set.intersection(*({folded(column.name) for column in each.opened.columns} for each in sources))
    said = [
        column
        for each in sources
        for column in each.opened.columns
        if answer_for(column, "", choices) == AS_ABOVE
    ]
    fill_down = max((typed_once(source, said) for source in sources), key=len)
    joins: dict[Opened, tuple[str, str]] = {}
    pooled: set[tuple[object, ...]] = set()
    for other in opened:
        table = other.table
        header = (table.grid, *(column.name for column in other.columns))
        is_the_same = any(
            table.grid is each.opened.table.grid and table.kept[-1] in each.opened.table.kept
            for each in sources
        )
        has_the_result = not {column.name for column in other.columns}.isdisjoint(_names(sources[0]))
        if is_the_same or has_the_result or header in pooled:
            continue
        pooled.add(header)
        if table.next_table is not None:
            other = replace(other, table=tables.under(table.grid, table.header, other.place, pools=True))
        if (label := _common_label(sources[0], other)) and folded(label[0]) in shared:
            joins[other] = label
    return Layout(
        target, _measured_names(target), [name for name in fill_down if folded(name) in shared], joins
    )


def refuse_unmatched_labels(layout: Layout, opened: list[Opened]) -> None:
    """For when the results' own table has no settings, and another describes mixes under other labels."""
    main = layout.target.first.opened
    for other in opened:
        ours, theirs = _mix_labels(main), _mix_labels(other)
        describes_mixes = other is not main and any(column.meaning.is_setting for column in other.columns)
        if describes_mixes and theirs and len(ours.keys() & theirs) < LEAST_SHARE_MATCHED * len(ours):
            raise InputError(
                f"{main.table.grid.place}: the results cannot be matched with the mixes of '{other.name}'. "
                f"{labels_differ(ours.values(), theirs.values())}",
                key="TABLE",
            )


def _mix_labels(opened: Opened) -> dict[str, str]:
    return next(
        (_labels(each) for each in opened.columns if each.labels and each.meaning.kind is Kind.LABEL), {}
    )


def _age_name(first: Column) -> str:
    return f"Age ({first.unit})" if first.unit else "Age at test"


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
        and not any(meaning_of(line).age for line in last_lines)
        and min(map(len, last_lines)) > 1
    ):
        return last_lines
    return [f"Specimen {place + 1}" for place in range(count)] if count > 1 else [target.asked]


def _common_label(source: Source, other: Opened) -> tuple[str, str] | None:
    """Names are better than numbers, which must stand under the same heading in both tables."""
    found: list[tuple[tuple[bool, float, bool], str, str]] = []
    offered = {
        column: _labels(column) for column in other.columns[:MOST_COLUMNS_TRIED] if not column.obstacle
    }
    for column in source.opened.columns[:MOST_COLUMNS_TRIED]:
        wanted = {} if column in source.result.columns or column.obstacle else _labels(column)
        for called, labels in offered.items() if len(wanted) > 2 else ():
            is_namesake = folded(column.bare_name) == folded(called.bare_name)
            share = len(wanted.keys() & labels) / len(wanted)
            is_key = len(labels) >= LEAST_SHARE_SINGLE * has_own_value(called.pieces[0].cells).sum()
            if is_key and share >= LEAST_SHARE_MATCHED and (is_namesake or column.labels is not None):
                found.append(((column.labels is not None, share, is_namesake), column.name, called.name))
    return max(found, key=lambda each: each[0])[1:] if found else None


def _labels(column: Column) -> dict[str, str]:
    """As they are typed, by what they are matched on."""
    cells = column.pieces[0].cells
    return {
        label_key(text): text
        for text in dict.fromkeys(cells.take(np.flatnonzero(has_own_value(cells))).shown())
    }
