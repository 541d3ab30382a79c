"""Takes the ids and counters out of the pool, and puts one back if nothing else tells the mixes apart."""

from dataclasses import replace

import numpy as np

from adequa.propose import names
from adequa.propose.layout.reshaping import Layout
from adequa.propose.profile import Column
from adequa.propose.roles import predictors as sift
from adequa.propose.roles.pool import Pool
from adequa.propose.roles.ratios import values_in_names
from adequa.propose.roles.structure import FEWEST_BATCHES, Structure, find_structure
from adequa.stats.arrays import Floats, Mask
from adequa.study.columns import is_age


def take_structure(
    pool: Pool, settings: list[Column], response: Floats, layout: Layout, rows: Mask
) -> Structure:
    """`settings` are no ids, whatever they look like. `rows` are one part of a stack, or all."""
    columns = list(dict.fromkeys(pool.columns + settings))
    filled = [
        own for name in layout.fill_down for own in columns if own.name == name and not is_age(name, own.unit)
    ]
    blocks = np.concatenate([piece.sheet_rows for piece in filled[0].pieces]) if filled else None
    found = find_structure(columns, rows, response, blocks, [by for by, _ in layout.joins.values()])
    identifiers = [own for own in found.identifiers if own not in settings]
    counters = [own for own in found.counters if own not in settings]
    pool.set_aside(dict.fromkeys(identifiers, "names or counts the rows"))
    pool.set_aside(dict.fromkeys(counters, "counts the specimens"))
    pool.has_batches = bool(counters or filled)
    group = found.group if found.group in identifiers else None
    if layout.target.by and not group:  # a mix that has a row in each part is one group
        shared = (own for own in identifiers if own.labels is not None and own.present[pool.rows].all())
        count = int(pool.rows.sum())
        group = next(
            (own for own in shared if FEWEST_BATCHES <= len(np.unique(own.codes[pool.rows])) < count), None
        )
    return replace(found, identifiers=identifiers, counters=counters, group=group)


def fall_back_on_ids(pool: Pool, structure: Structure, stacked: list[Column]) -> None:
    """Where no column tells the mixes apart, their names must: by the numbers in them, or as a factor."""
    if any(own not in stacked and not is_age(own.name, own.unit) for own in pool.columns):
        return
    for column in structure.identifiers:
        if values := values_in_names(column):
            assert column.labels is not None
            pool.draft.keys["data"].setdefault("words", {})[column.name] = values
            pool.draft.explain("data", f"CHECK: each name in '{column.name}' is read as the number in it.")
            numbers = np.array([values[level] for level in column.labels.levels], float)[column.labels.codes]
            pool.columns.insert(0, replace(column, labels=None, numbers=numbers, texts={}))
        elif column.labels is not None and not sift.no_factor([column], pool.rows) and pool.columns:
            pool.columns.append(column)
        elif column.labels is None and not pool.columns and not names.ID.fullmatch(column.words):
            pool.columns.append(column)  # x = 1, 2, 3, ... is all there is to explain the response
        else:
            continue
        return
