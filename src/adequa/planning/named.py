"""The classical designs that are asked for by name."""

import numpy as np

from adequa.errors import listing
from adequa.planning.region import Region
from adequa.planning.request import KINDS, MOST_MIXES, refusal
from adequa.stats.arrays import Floats

FOR_MIXTURES = ("lattice", "centroid")
FEWEST_SETTINGS = {"central-composite": 2, "rotatable": 2, "box-behnken": 3}
MOST_IN_A_FRACTION = 8  # settings: beyond this, the search for the best fraction takes too long


def named_runs(kind: str, region: Region, degree: int, runs: int | None) -> Floats:
    """`degree` is the model's highest power. Only a two-level factorial can be had in several sizes."""
    q, k = len(region.parts), len(region.limits) - len(region.parts)
    if bool(q) != (kind in FOR_MIXTURES):
        cure = "Use lattice, centroid or optimal." if q else "Name its --parts, or use another kind."
        raise refusal("--kind", f"{kind} is {'not ' * bool(q)}for a mixture. {cure}")
    if k < FEWEST_SETTINGS.get(kind, 0):
        raise refusal("--kind", f"{kind} needs {FEWEST_SETTINGS[kind]} things to vary. Use --kind optimal.")
    unit = _unit_runs(kind, q, k, degree, runs)
    if len(unit) > MOST_MIXES:
        raise refusal(
            "--kind", f"this would take {len(unit):,} runs. Use --kind optimal, which needs far fewer."
        )
    if runs not in (None, len(unit)):
        raise refusal("--runs", f"this design has {len(unit)} runs. Leave --runs out, or use --kind optimal.")
    exact = region.from_unit(unit)
    points = region.snapped(exact)
    if region.vertices:  # a third is no whole step, and it is the real amounts that get rounded
        points[:, :q] = exact[:, :q]
    if (outside := ~region.allows(points) | np.any(exact > region.bounds[1] + region.bounds[2] / 2, 1)).any():
        columns = region.columns(exact[outside][:1])
        mix = listing([f"{name} {columns.numbers[name][0]:g}" for name in region.settings], 10)
        raise refusal(
            "--kind",
            f"{KINDS[kind]} has fixed runs, and {outside.sum()} of them would break the limits, such as "
            f"{mix}. Use --kind optimal, which keeps within any limits.",
        )
    return points


def _unit_runs(kind: str, q: int, k: int, degree: int, runs: int | None) -> Floats:
    import pydoe  # takes over a second

    if kind in FOR_MIXTURES:
        blends = (
            pydoe.simplex_lattice_design(q, degree) if kind == "lattice" else pydoe.simplex_centroid_design(q)
        )
        others = pydoe.fullfact([2] * k) if k else [[]]
        return np.array([[*blend, *own] for blend in blends for own in others])
    if kind == "box-behnken":
        return (pydoe.bbdesign(k, center=1) + 1) / 2
    if kind != "factorial":
        face = "inscribed" if kind == "rotatable" else "faced"
        return (pydoe.ccdesign(k, center=(0, 1), alpha="rotatable", face=face) + 1) / 2
    if degree > 1 or runs in (None, 2**k) or k > MOST_IN_A_FRACTION:
        return pydoe.fullfact([degree + 1] * k) / degree
    sizes = [2**power for power in range(1, k + 1) if 2**power > k]
    if runs not in sizes:
        cure = f"Use --runs {' or '.join(map(str, sizes))}."
        raise refusal(
            "--runs", f"a two-level factorial, or a fraction of one, cannot have {runs} runs. {cure}"
        )
    return (pydoe.fracfact(pydoe.fracfact_opt(k, sizes[::-1].index(runs))[0]) + 1) / 2
