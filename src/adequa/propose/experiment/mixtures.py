"""Picks the columns that are the components of a mixture, and the mixture models that suit them."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from adequa.ingest.profile import Column, codes_together
from adequa.propose.experiment.lattice import MOST_COLUMNS, MOST_VERTICES, Lattice
from adequa.stats.arrays import Floats, Mask

SUM_TOLERANCE = 0.011  # shares that are rounded to two places
PSEUDO_TOLERANCE = 0.005  # within which real components must give a lattice's own blends back
UNIT_PART = "unit part"


@dataclass(frozen=True)
class Mixture:
    """The components that a mixture model reads."""

    components: list[Column]
    reason: str
    vertices: list[list[float]] | None = None
    degree: int = 2
    restated: dict[Column, str] = field(default_factory=dict)  # columns that say the same

    def in_order(self, columns: list[Column]) -> "Mixture":
        """With its components in the order of these."""
        places = sorted(range(len(self.components)), key=lambda place: columns.index(self.components[place]))
        vertices = self.vertices and [[vertex[place] for place in places] for vertex in self.vertices]
        return replace(self, components=[self.components[place] for place in places], vertices=vertices)


def lattice_mixture(lattice: Lattice, varied: list[Column], constant: list[Column]) -> Mixture | None:
    """By real components, so that a real mix can be predicted; else by pseudo components."""
    count = len(lattice.vertices)
    blended = [own for own in varied if own.numbers is not None and lattice.blends_of(own)]
    at_one_vertex = _pseudo_components(lattice, blended)
    pseudo = at_one_vertex * (len(at_one_vertex) == count)  # one with a gap in it is lacking
    real = [own for own in blended if own not in pseudo and own.values[lattice.vertices].min() >= 0]
    real.sort(key=lambda own: len(at_one_vertex) > 1 and own in at_one_vertex)
    one = Column(UNIT_PART, numbers=np.ones(len(lattice.beyond)))
    chosen: list[Column] = []
    for column in [*real, *(own for own in constant if own.values[lattice.vertices[0]] > 0), one]:
        if _are_independent(np.array([own.values[lattice.vertices] for own in [*chosen, column]]).T, 1e-4):
            chosen.append(column)
    name = f"The mixes form a {{{count}, {lattice.degree}}} simplex lattice."
    if len(chosen) == count:
        values = np.array([own.values for own in chosen]).T
        shares = np.linalg.solve(values[lattice.vertices].T, values[lattice.points].T).T
        if not pseudo or np.abs(shares - lattice.blends).max() <= PSEUDO_TOLERANCE:
            restated = dict.fromkeys(blended, "follows from the other components")
            restated |= dict.fromkeys(pseudo, "a pseudo component, which the vertices give")
            order = [own for own in [*varied, *constant, one] if own in chosen]
            corners = lattice.vertices[
                [own.values[lattice.vertices].argmax() for own in pseudo] or slice(None)
            ]
            vertices = [[float(own.values[row]) for own in order] for row in corners]
            return Mixture(
                order,
                name,
                vertices,
                lattice.degree,
                {c: why for c, why in restated.items() if c not in order},
            )
    if not pseudo:
        return None
    why = " Its real components do not fix each blend, so its pseudo components are used." * bool(real)
    return Mixture(
        pseudo, name + why, None, lattice.degree, dict.fromkeys(real, "follows from the pseudo components")
    )


def _pseudo_components(lattice: Lattice, columns: list[Column]) -> list[Column]:
    """At most one for each vertex: the whole there, and none at the others."""
    found: dict[int, Column] = {}
    for column in columns:
        values = column.values[lattice.vertices]
        if np.count_nonzero(values) == 1 and values.max() in (1, 100):
            found.setdefault(int(values.argmax()), column)
    return list(found.values())


def constant_sum(columns: list[Column], rows: Mask) -> list[Column]:
    """The longest run of three or more neighbouring columns that add up to the same in every row."""
    columns = [own for own in columns if own.numbers is not None and own.present[rows].all()][:MOST_COLUMNS]
    values = np.array([own.values[rows][:2000] for own in columns])
    for length in range(len(columns), 2, -1):
        for start in range(len(columns) - length + 1):
            run = values[start : start + length]
            totals = run.sum(axis=0)
            is_steady = np.abs(totals - np.median(totals)).max() <= SUM_TOLERANCE * totals.min()
            is_even = np.ptp(totals) < 0.2 * np.ptp(run, axis=1).min()
            if run.min() >= 0 and is_steady and is_even and _are_independent(run.T):
                return columns[start : start + length]
    return []


def ratio_mixture(columns: list[Column], ratios: list[list[Column]], rows: Mask) -> Mixture | None:
    """The parts of one ratio, with a w/c that is a part in all but name, and no other number."""
    columns = [own for own in columns if own.numbers is not None]
    values = np.array([own.values[rows] for own in columns])
    if len(ratios) != 1 or len(columns) < 2 or values.min() < 0 or not _are_independent(values.T):
        return None
    others = [own for own in columns if own not in ratios[0]]
    has_unit_part = any(np.all(own.values[rows] == 1) for own in columns)
    if others and not (len(others) == 1 and has_unit_part and others[0].meaning.is_water_cement_ratio):
        return None
    corners = _mixes(columns, rows)[: len(columns)]
    reason = "The predictors are the parts of a mix."
    if _are_independent(corners) and np.linalg.solve(corners.T, values).min() > -0.02:
        return Mixture(
            columns, f"{reason} All mixes are blends of the first {len(columns)}.", corners.tolist()
        )
    return Mixture(columns, reason)


def mixture_models(mixture: Mixture, process: list[str], rows: Mask) -> dict[str, Any]:
    """Scheffé's polynomials, as far as the mixes can carry them, and for real mixes the usual rivals."""
    mixes, count = _mixes(mixture.components, rows), len(mixture.components)
    first, second = np.triu_indices(count)
    carries_quadratic = count <= MOST_VERTICES and _are_independent(mixes[:, first] * mixes[:, second], 1e-10)
    varying = [own.name for own in mixture.components if np.ptp(own.values[rows])]
    are_shares = np.ptp(mixes.sum(axis=1)) <= 2 * SUM_TOLERANCE * mixes.sum(axis=1).max()
    orders = ["linear", *["quadratic"] * carries_quadratic, *["cubic"] * (mixture.degree > 2)]
    if not (are_shares or mixture.vertices):
        orders = ["linear"]  # in real shares, the quadratic is Osadebe's
    shared: dict[str, Any] = {"process": process} if process else {}
    vertices = {"vertices": mixture.vertices} if mixture.vertices else {}
    models = {f"scheffe-{own}": {"family": "scheffe", "order": own, **shared, **vertices} for own in orders}
    if carries_quadratic and not are_shares:
        models["osadebe"] = {"family": "osadebe", **shared}
    if 0 < len(varying) < count:
        models["linear"] = {"family": "linear", "predictors": varying + process}
    return models


def _mixes(columns: list[Column], rows: Mask) -> Floats:
    firsts = np.sort(np.unique(codes_together(columns, rows), return_index=True)[1])
    return np.array([own.values[rows][firsts] for own in columns]).T


def _are_independent(columns: Floats, tolerance: float = 1e-7) -> bool:
    sizes = np.linalg.norm(columns, axis=0)
    return bool(sizes.all() and np.linalg.matrix_rank(columns / sizes, rtol=tolerance) == len(sizes))
