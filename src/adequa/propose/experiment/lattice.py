"""Recognises a simplex lattice among the mixes, in pseudo components, real components or ratios.

A lattice is known by its geometry: some mixes are its vertices, and every even blend of them is a mix too.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from adequa.ingest.profile import Column, codes_together, is_constant_within
from adequa.stats.arrays import Floats, Ints, Mask

MOST_VERTICES = 8
MOST_MIXES = 300
MOST_COLUMNS = 40
HIGHEST_DEGREE = 5
FEWEST_CONTROLS = 3


@dataclass(frozen=True)
class Lattice:
    """A {q, m} lattice."""

    degree: int
    vertices: Ints  # a row of the table for each
    points: Ints  # a row of the table for each point of the lattice
    blends: Floats  # the pseudo components of each of `points`
    rows: Mask  # that were looked at
    mixes: Ints  # for each of those, equal within one mix
    beyond: Mask  # the rows of the mixes that are no part of the design

    def blends_of(self, column: Column) -> bool:
        """Whether a column is a component: in each blend, that blend of its values at the vertices."""
        values = column.values
        misses = np.abs(self.blends @ values[self.vertices] - values[self.points])
        is_blend = np.all(misses <= _rounding(values[self.points][:, None]))
        return bool(is_blend and is_constant_within(column.codes[self.rows], self.mixes))


def find_lattice(columns: list[Column], rows: Mask) -> Lattice | None:
    """In the longest run of neighbouring columns that holds one."""
    columns = [own for own in columns if own.numbers is not None and own.present[rows].all()][:MOST_COLUMNS]
    columns = [own for own in columns if 2 < len(np.unique(own.codes[rows])) <= MOST_MIXES]
    for length in range(min(len(columns), 2 * MOST_VERTICES), 1, -1):
        for start in range(len(columns) - length + 1):
            # Two columns hold a triangle in many a factorial, unless they are the parts of a ratio.
            is_likely = length > 2 or not columns[start + 1].pieces
            found = _lattice_in(columns[start : start + length], rows) if is_likely else None
            # Seen in too few columns, one face of an incomplete lattice passes for a whole one.
            if found and _lattice_in([own for own in columns if found.blends_of(own)], rows):
                return found
    return None


def _lattice_in(columns: list[Column], rows: Mask) -> Lattice | None:
    codes = codes_together(columns, rows)
    if not 6 <= codes.max() + 1 <= MOST_MIXES:
        return None
    firsts = np.sort(np.unique(codes, return_index=True)[1])
    places = np.flatnonzero(rows)[firsts]
    mixes = np.array([column.values[places] for column in columns]).T
    scale = np.ptp(mixes, axis=0)
    mixes, rounding = (mixes - mixes.mean(axis=0)) / scale, _rounding(mixes) / scale
    for corners in sorted(_likely_corners(mixes), key=len, reverse=True):
        for degree in range(HIGHEST_DEGREE, 1, -1):
            if comb(len(corners) + degree - 1, degree) > len(mixes):
                continue
            if (found := _points(mixes, corners, _blends(len(corners), degree), rounding)) is None:
                continue
            others = np.setdiff1d(np.arange(len(mixes)), found)
            if not _lie_within(mixes[others], mixes[corners]):
                break
            if len(others) < FEWEST_CONTROLS or _is_centroid_design(mixes, corners, rounding):
                others = others[:0]
            beyond = np.zeros(len(rows), bool)
            beyond[rows] = np.isin(codes, codes[firsts[others]])
            return Lattice(
                degree, places[corners], places[found], _blends(len(corners), degree), rows, codes, beyond
            )
    return None


def _likely_corners(mixes: Floats) -> Iterator[list[int]]:
    """The first mixes, as tables usually list them; then those farthest from each other, in any order."""
    yield from (list(range(count)) for count in range(3, min(MOST_VERTICES, len(mixes)) + 1))
    corners = [int(np.linalg.norm(mixes, axis=1).argmax())]
    rest = mixes - mixes[corners[0]]
    while len(corners) < MOST_VERTICES and (sizes := np.linalg.norm(rest, axis=1)).max() > 0.01:
        corners.append(int(sizes.argmax()))
        direction = rest[corners[-1]] / sizes.max()
        rest = rest - np.outer(rest @ direction, direction)
        if len(corners) > 2:
            yield sorted(corners)


def _blends(count: int, degree: int) -> Floats:
    picks = combinations_with_replacement(range(count), degree)
    return np.array([np.bincount(own, minlength=count) for own in picks]) / degree


def _points(mixes: Floats, corners: list[int], blends: Floats, rounding: Floats) -> Ints | None:
    """A different mix for each blend, if there is one."""
    found: list[int] = []
    for blend in blends @ mixes[corners]:
        misses = (np.abs(mixes - blend) / rounding).max(axis=1)
        if misses.min() > 1 or int(misses.argmin()) in found:
            return None
        found.append(int(misses.argmin()))
    return np.array(found)


def _lie_within(mixes: Floats, corners: Floats) -> bool:
    """Most other mixes must be blends too. The rest of a factorial is not."""
    edges = corners[1:] - corners[0]
    rank = np.linalg.matrix_rank(edges, tol=0.01)
    if rank < len(edges):  # many blends then give one mix
        is_inside = ((mixes >= corners.min(axis=0) - 0.05) & (mixes <= corners.max(axis=0) + 0.05)).all(
            axis=1
        )
    else:
        shares = np.linalg.lstsq(edges.T, (mixes - corners[0]).T)[0].T
        is_flat = np.abs(shares @ edges + corners[0] - mixes).max(axis=1, initial=0) < 0.05
        is_inside = is_flat & (shares > -0.1).all(axis=1) & (shares.sum(axis=1) < 1.1)
    return bool(rank > 1 and is_inside.sum() >= 0.7 * len(mixes))


def _is_centroid_design(mixes: Floats, corners: list[int], rounding: Floats) -> bool:
    """Whether the mixes are the equal blends of every choice of vertices, and no more."""
    count = len(corners)
    picks = (np.arange(1, 2**count)[:, None] >> np.arange(count)) & 1
    blends = picks / picks.sum(axis=1, keepdims=True)
    return len(mixes) == len(blends) and _points(mixes, corners, blends, rounding) is not None


def _rounding(values: Floats) -> Floats:
    """How far each column may be from an exact blend, for the digits that it is typed to."""
    spread = np.ptp(values, axis=0)
    rounding = 1e-4 * spread + 1e-12
    for decimals in range(4, -1, -1):
        is_typed_so = np.abs(values - values.round(decimals)).max(axis=0) < 1e-9
        rounding = np.where(is_typed_so, np.maximum(rounding, 1.01 * 10.0**-decimals), rounding)
    return np.minimum(rounding, 0.05 * spread + 1e-12)
