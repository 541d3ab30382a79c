"""The mixes of a new study: the runs for its model, the repeats and the controls."""

import math

import numpy as np

from adequa.errors import counted
from adequa.planning.exchange import Terms, best_runs
from adequa.planning.named import named_runs
from adequa.planning.request import DEGREES, MOST_MIXES, Request, refusal
from adequa.records.results import FEWEST_CONTROLS
from adequa.stats.arrays import Floats

SPARE_RUNS, REPEATS, CONTROLS = 4, 4, 6
CONTROL_CANDIDATES = 4000
# Of a mix that the others must predict. A named design has no runs to spare, so it needs more repeats.
MOST_LEVERAGE, MOST_IF_NAMED = 0.999, 0.95


def runs_for(request: Request, terms: Terms, p: int, random: np.random.Generator) -> Floats:
    """`p` counts the model's coefficients."""
    region, model, degree = terms.region, request.model, DEGREES[request.model]
    needs = f"the {model} model has {p} coefficients"
    smaller = "" if model == "linear" else ", or --model linear"
    if p > MOST_MIXES / 2:
        raise refusal("--model", f"{needs}, which is over {MOST_MIXES // 2}. Vary fewer things{smaller}.")
    for name, (low, high, step) in region.limits.items():
        if not region.parts and (high - low) / step < degree - 1e-6:
            cure = f"Use a step of {(high - low) / degree:g} or less{smaller}."
            raise refusal("--vary", f"the {model} model needs {degree + 1} levels of {name}. {cure}")
    if request.kind != "optimal":
        runs = named_runs(request.kind, region, degree, request.runs)
    elif (count := p + max(SPARE_RUNS, p // 5) if request.runs is None else request.runs) < p:
        raise refusal(
            "--runs", f"{needs}, which {counted(count, 'run')} cannot give. Use --runs {p}{smaller}."
        )
    else:
        runs = best_runs([terms], count, random)
    if terms.rank(runs) == p:
        return runs
    if request.kind == "optimal":
        cure = f"Use finer steps, wider limits{smaller}."
        raise refusal(
            "--where" if region.where else "--vary", f"{needs}: the limits leave too few mixes. {cure}"
        )
    if request.kind == "factorial" and degree == 1:
        count = 2 * len(runs)
        while count < 2 ** len(region.limits) and terms.rank(named_runs("factorial", region, 1, count)) < p:
            count *= 2
        raise refusal(
            "--runs", f"{needs}, which this fraction cannot tell apart. Use --runs {count}{smaller}."
        )
    raise refusal("--model", f"{needs}, which this design cannot tell apart. Use --kind optimal{smaller}.")


def repeats_for(request: Request, terms: Terms, runs: Floats) -> Floats:
    """At the centre where that is the custom, or shows a bow; else of the runs that the model leans on most.

    By default there are enough for every mix to be predicted from the others, as cross-validation needs.
    """
    region, fitted = terms.region, runs
    wants_centre = DEGREES[request.model] == 1 or request.kind != "optimal"
    at_centre = len(region.limits) > len(region.parts) if region.parts else wants_centre
    most = MOST_LEVERAGE if request.kind == "optimal" else MOST_IF_NAMED
    while True:
        leverage, count = terms.leverage(runs, fitted).round(9), len(fitted) - len(runs)
        if count == request.repeats or (
            request.repeats is None and count >= REPEATS and leverage.max() <= most
        ):
            return fitted[len(runs) :]
        is_central = at_centre and (request.repeats is not None or count < REPEATS)
        fitted = np.vstack([fitted, region.centre if is_central else runs[leverage.argmax()]])


def controls_for(request: Request, terms: Terms, fitted: Floats, has_ages: bool) -> Floats:
    """Each as far as it can be from all the mixes so far, but no extrapolation from the fitted ones."""
    is_saturated = len(fitted) == terms.size
    count = max(CONTROLS, len(fitted) * is_saturated) if request.controls is None else request.controls
    if is_saturated and (has_ages or count < FEWEST_CONTROLS):
        raise refusal(
            "--repeats",
            f"{len(fitted)} mixes for as many coefficients leave nothing to test the model with. Use "
            "--repeats 1" + ("." if has_ages else f", or --controls {FEWEST_CONTROLS}."),
        )
    options = terms.region.inner[:CONTROL_CANDIDATES]
    is_inside = np.all((options >= fitted.min(0)) & (options <= fitted.max(0)), axis=1)
    options = options[is_inside & (terms.leverage(options, fitted) <= terms.leverage(fitted, fitted).max())]
    spans, distances, controls = np.ptp(fitted, axis=0), np.full(len(options), math.inf), fitted[:0]
    newest = fitted
    while len(controls) < count:
        for mix in newest:
            distances = np.minimum(distances, np.sum(((options - mix) / spans) ** 2, axis=1).round(9))
        if not distances.any():
            if request.controls is None and not is_saturated:
                break
            room = f"the steps leave room for {counted(len(controls), 'control mix', 'control mixes')}"
            raise refusal(
                "--controls", f"{room} besides the runs. Use finer steps, or --controls {len(controls)}."
            )
        newest = options[[distances.argmax()]]
        controls = np.vstack([controls, newest])
    return controls
