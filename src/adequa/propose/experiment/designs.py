"""Proves the settings by the design that they form: a factorial, an array, a composite or a lattice."""

from math import prod

import numpy as np

from adequa.ingest.profile import MOST_CHOSEN_LEVELS, Column, is_constant_within, is_series
from adequa.propose.experiment.lattice import Lattice
from adequa.propose.experiment.redundancy import demerit
from adequa.propose.roles.arithmetic import is_restated
from adequa.propose.roles.ledger import Ledger, setting_role
from adequa.stats.arrays import Ints
from adequa.study.roles import Role

MOST_CANDIDATES = 40
MOST_MIXES = 2000
COMPOSITE_LEVELS = 5


def account_by_design(
    ledger: Ledger, candidates: list[Column], lattice: Lattice | None, batches: Ints
) -> None:
    """What varies beside a design that tells every mix apart was measured."""
    if lattice:
        design = [each for each in candidates if each.numbers is not None and lattice.blends_of(each)]
        ledger.settle(design, Role.PREDICTOR, "a component of the mix")
        if not _tells_apart(ledger.settings, ledger, batches):
            return
    elif design := _largest_design(candidates, ledger, batches):
        most_levels = max(map(ledger.count, design))
        for column in candidates:
            if column in design and column in ledger.open:
                ledger.settle([column], setting_role(column), "a setting of the design")
            elif (
                column not in design and column in ledger.settings and ledger.count(column) > most_levels + 1
            ):
                ledger.settle([column], Role.UNUSED, "follows from the settings of the design")
    for column in ledger.open if design else []:
        if twin := next((other for other in design if _is_twin(column, other, ledger)), None):
            ledger.settle([column], Role.UNUSED, f"{twin.name} in other units")
        elif column in candidates and column.labels is None and not _may_be_set(column, ledger):
            ledger.settle([column], Role.UNUSED, "varies beside the design, so it was measured")


def _may_be_set(column: Column, ledger: Ledger) -> bool:
    """Counts may be blocks, and a few levels far apart a further setting. 8.1, 8.2 and 8.3 are neither."""
    values = column.values[ledger.rows & column.present]
    is_coarse = 3 * ledger.count(column) <= len(values) and np.ptp(values) > 0.1 * np.abs(values).min()
    return column.counts_from_one(ledger.rows) or bool(is_coarse)


def _largest_design(candidates: list[Column], ledger: Ledger, batches: Ints) -> list[Column]:
    usable = [
        each
        for each in candidates
        if each.present[ledger.rows].all() and ledger.count(each) <= MOST_CHOSEN_LEVELS
    ]
    usable = sorted(
        usable[:MOST_CANDIDATES], key=lambda column: (column in ledger.open, demerit(column, ledger.rows))
    )
    firsts = np.unique(batches, return_index=True)[1]
    if len(firsts) > MOST_MIXES:
        return []
    designs = []
    for start in range(len(usable)):
        design: list[Column] = []
        for column in usable[start:] + usable[:start]:
            if all(_are_crossed(column, other, ledger) for other in design):
                design.append(column)
        if _is_proof(design, ledger) and _tells_apart(design, ledger, batches):
            designs.append(design)
    return max(designs, key=len, default=[])


def _are_crossed(one: Column, other: Column, ledger: Ledger) -> bool:
    """Every pair of levels comes equally often, or they spread evenly from a centre, as in a composite."""
    first, second = ledger.codes(one), ledger.codes(other)
    pairs = np.zeros((first.max() + 1, second.max() + 1), np.int64)
    np.add.at(pairs, (first, second), 1)
    if pairs.min() == pairs.max():
        return True
    is_about_a_centre = (
        all(levels in (3, COMPOSITE_LEVELS) for levels in pairs.shape) and np.count_nonzero(pairs) > 4
    )
    is_mirrored = np.array_equal(pairs, pairs[::-1]) and np.array_equal(pairs, pairs[:, ::-1])
    return bool(one.labels is None and other.labels is None and is_about_a_centre and is_mirrored)


def _is_proof(design: list[Column], ledger: Ledger) -> bool:
    unknown = [column for column in design if column in ledger.open]
    # Whatever belongs to a mix is crossed with its ages, so beside them one column must look chosen.
    if len(design) == 1 and not (ledger.ages and design[0].labels is None and is_series(design[0].values)):
        return False
    counts = [column for column in design if column.counts_from_one(ledger.rows)]
    is_array = len(design) > 2 and (
        counts == design or ledger.count(*design) < prod(map(ledger.count, design))
    )
    if set(counts) & set(unknown) and not is_array:
        return False
    # What stays the same within a column's levels, as a paper's materials do, may be the real setting.
    return not any(
        is_constant_within(ledger.codes(column), ledger.codes(other)) and not _is_twin(column, other, ledger)
        for column in ledger.open
        if column not in design
        for other in design
    )


def _is_twin(column: Column, other: Column, ledger: Ledger) -> bool:
    """The same setting, coded or in other units. The ends of a composite design may be rounded."""
    is_coded = column.numbers is not None and np.nanmin(column.values) == -np.nanmax(column.values)
    return is_restated(column, other, ledger) or (
        is_coded and ledger.count(column, other) == ledger.count(other)
    )


def _tells_apart(design: list[Column], ledger: Ledger, batches: Ints) -> bool:
    """Only one mix, the centre, may have been cast more than once."""
    ages = ledger.codes(*ledger.ages)
    firsts = np.unique(batches * (ages.max() + 1) + ages, return_index=True)[1]
    repeats = np.bincount(ledger.codes(*design, *ledger.ages)[firsts])
    return bool(
        (repeats > 1).sum() <= ages.max() + 1
        and repeats.min(initial=1, where=repeats > 0) == 1
        and np.median(repeats) <= 1
    )
