"""Points spread over a space, the same on every machine, from which searches start."""

from itertools import count, islice
from math import isqrt, prod

import numpy as np

from adequa.goals.space import Space, is_at
from adequa.stats.arrays import Floats, Ints

POINTS_A_NUMBER, MOST_POINTS = 160, 4096
MOST_CORNERS = 256
MOST_TESTED = 300
STRETCH = 1.5  # of the box, whose overhang is folded onto its faces, since most optima lie on one


def even_points(n: int, size: int) -> Floats:
    """Richtmyer's sequence in the unit box: multiples of the square roots of the primes."""
    primes = (k for k in count(2) if all(k % factor for factor in range(2, isqrt(k) + 1)))
    return (0.5 + np.arange(n)[:, None] * np.sqrt(np.fromiter(islice(primes, size), float))) % 1


def corners(size: int) -> Floats:
    """Of the unit box: all of them, or an even share."""
    if 2**size > MOST_CORNERS:
        return even_points(MOST_CORNERS, size).round()
    return (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(float)


def sample(space: Space) -> Floats:
    """The mixes that were tested, the corners, and a net over the faces and the inside."""
    sizes = [len(options) for options in space.choices.values()]
    tested = tested_points(space)
    n = min(max(POINTS_A_NUMBER * space.size, 1) * prod(sizes), MOST_POINTS)
    net = even_points(n, space.size + len(sizes))
    unit = np.clip(0.5 + STRETCH * (net[:, : space.size] - 0.5), 0, 1)
    unit[::2, : space.shares] **= 4  # an even net over a box would crowd the middle of a simplex
    if prod(sizes) <= n:
        places = np.array(np.unravel_index(np.arange(n) // (n // prod(sizes)) % prod(sizes), sizes or [1])).T
    else:
        places = np.floor(net[:, space.size :] * sizes)
    points = np.hstack([unit, places[:, : len(sizes)]])
    ends = corners(space.size)
    ends = np.hstack([ends, points[_thinned(np.arange(n), len(ends), exactly=True), space.size :]])
    # Where the data fill little of their box, only points between the tested mixes lie within them.
    near = tested.copy()
    near[:, : space.size] += 0.25 * (np.resize(unit, (len(near), space.size)) - near[:, : space.size])
    return np.vstack([tested, space.on_simplex(np.vstack([near, ends, points]))])


def tested_points(space: Space) -> Floats:
    """Those that were tested at what is held come first."""
    fixed, found = {name: value for name, value in space.held.items() if name not in space.idle}, []
    for response in space.responses:
        table = space.recipe.tested[response]
        there = is_at(table, fixed)
        rows = np.concatenate([_thinned(np.flatnonzero(own), MOST_TESTED) for own in (there, ~there)])
        found.append(space.points_of(table.take(rows)))
    points = np.vstack(found)
    return points[np.sort(np.unique(points, axis=0, return_index=True)[1])] if points.shape[1] else points[:1]


def _thinned(rows: Ints, most: int, exactly: bool = False) -> Ints:
    return rows[np.arange(most) * len(rows) // most] if exactly or len(rows) > most else rows
