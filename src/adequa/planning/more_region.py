"""Where further mixes may lie: within the plan's limits, or else among the mixes that were tested."""

import math
from dataclasses import replace

import numpy as np

from adequa.errors import suggestion
from adequa.fitting.guards import has_constant_sum
from adequa.goals.relations import Relations
from adequa.planning.limits import blend, conditions, limits_of, simplex, usual_step, with_conditions
from adequa.planning.region import Region
from adequa.planning.request import MoreRequest, refusal
from adequa.planning.tested import Tested
from adequa.records.table import Columns
from adequa.stats.arrays import Floats, Mask, decimals_of
from adequa.study.columns import match_name

MARGIN = 1e-9


def region_for_more(request: MoreRequest, responses: list[Tested]) -> Region:
    main = max(responses, key=lambda own: len(own.settings))
    plan, mixes = main.outcome.study.plan, main.mixes
    if plan and set(plan.settings) == set(main.settings):
        region, among = Region(plan.limits, plan.parts, plan.total, plan.vertices, plan.where), False
    else:
        region = _tested_region(main)
        among = not (request.vary or region.vertices)
    free = [name for name in region.limits if name in mixes.numbers]
    limits = dict(region.limits)
    for name, own in limits_of(request.vary).items():
        if not (known := match_name(name, free)):
            raise refusal(
                "--vary", f"'{name}' is no number that this study varies freely. {suggestion(name, free)}"
            )
        limits[known] = own

    def accepts(columns: Columns) -> Mask:
        allowed = np.all([own.would_fit(columns) for own in responses], axis=0)
        for name in region.followers:
            allowed &= columns.numbers[name] >= min(mixes.numbers[name].min(), 0)
        return allowed & _is_among(main, columns, free) if among else allowed

    region = replace(region, limits=limits, accepts=accepts)
    return with_conditions(region, conditions(request.where, [*free, *region.parts, *region.followers]))


def _tested_region(tested: Tested) -> Region:
    numbers = {name: own for name, own in tested.mixes.numbers.items() if np.ptp(own)}
    levels = {name: own.present() for name, own in tested.mixes.labels.items() if own.present()[1:]}
    limits = {name: _limits(own) for name, own in numbers.items()}
    limits |= {name: [0, len(own) - 1, 1] for name, own in levels.items()}
    if not limits:
        raise refusal("--more", "this study varies nothing from mix to mix. Plan a new one with --vary.")
    mixtures = [own.spec for own in tested.outcome.results.models.values() if own.spec.is_mixture]
    for spec in sorted(mixtures, key=lambda own: not own.vertices):
        if spec.vertices and set(parts := spec.components) <= set(tested.mixes.numbers):
            others = {name: own for name, own in limits.items() if name not in parts}
            return replace(simplex(parts, spec.vertices, others), levels=levels)
        parts = [name for name in spec.components if name in numbers]
        if parts[1:] and has_constant_sum(amounts := [numbers[name] for name in parts]):
            total = float(f"{np.median(np.sum(amounts, axis=0)):.3g}")
            return replace(blend(parts, total, limits, []), levels=levels)
    exact = Relations(tested.mixes).exact([], list(numbers))
    followers = {name: (text, min(decimals_of(numbers[name]) + 2, 6)) for name, text in exact.items()}
    return Region(
        {name: own for name, own in limits.items() if name not in exact}, levels=levels, followers=followers
    )


def _limits(values: Floats) -> list[float]:
    """Round ones within the range. Whole numbers may be counts, and stay whole."""
    step = max(usual_step(float(np.ptp(values))), 0 if decimals_of(values) else 1)
    low, high = math.ceil(values.min() / step - MARGIN), math.floor(values.max() / step + MARGIN)
    return [round(low * step, 12), round(high * step, 12), step]


def _is_among(tested: Tested, columns: Columns, free: list[str]) -> Mask:
    """No more remote than the most remote tested mix, since real mixes may fill little of their ranges."""
    allowed = np.ones(columns.size, bool)
    if free:
        old, new = (np.array([own.numbers[name] for name in free]).T for own in (tested.mixes, columns))
        old, new = ((own - old.mean(0)) / old.std(0) for own in (old, new))
        inverse = np.linalg.pinv(old.T @ old, rcond=MARGIN)
        allowed &= np.sum(new @ inverse * new, axis=1) <= np.sum(old @ inverse * old, axis=1).max() + MARGIN
    fitted = tested.outcome.dataset.fitted.columns.numbers
    for name, values in tested.columns(columns).numbers.items():  # derived ones too
        slack = MARGIN * np.abs(fitted[name]).max()
        allowed &= (values >= fitted[name].min() - slack) & (values <= fitted[name].max() + slack)
    return allowed
