"""Names the parts of a ratio, and picks the candidate models that suit the predictors."""

import re
from typing import Any

import numpy as np

from adequa.propose.draft import Draft
from adequa.propose.profile import Column, words_of
from adequa.stats.arrays import Floats
from adequa.study.columns import folded

WATER_CEMENT = re.compile(r"(?:w ?[cb]|water (?:to )?(?:cement|binder)|a c|w z|в ц)(?: ratio)?")
AGE = re.compile(r"(?:curing )?(?:age|days?)(?: days)?")
USUAL_PARTS = {2: ["cement", "sand"], 3: ["cement", "sand", "stone"], 4: ["water", "cement", "sand", "stone"]}
SUM_TOLERANCE = 0.011  # shares that are rounded to two places
MOST_FOR_DEFAULTS = 8  # predictors: beyond it, a quadratic has too many terms to be a first model


def part_names(column: Column, taken: list[str]) -> list[str]:
    """From a header such as 'Mix (w:c:s:g)', else the usual order of a concrete mix, else by number."""
    assert column.parts is not None
    count, parts = len(column.parts), column.parts[:, column.present]
    spelt = re.search(rf"[^\W\d][\w/]*(?: ?: ?[^\W\d][\w/]*){{{count - 1}}}", column.name)
    usual = USUAL_PARTS.get(count, [])
    is_usual = usual and np.all(parts[usual.index("cement")] == 1)
    options = [[name.strip() for name in spelt[0].split(":")]] if spelt else []
    options += [usual, [f"{name} part" for name in usual]] if is_usual else []
    options.append([f"{column.name} {place}" for place in range(1, count + 1)])
    known = set(map(folded, taken))
    return next((names for names in options if len(set(map(folded, names)) - known) == count), options[-1])


def is_mixture(predictors: dict[str, Floats], ratios: list[list[str]]) -> bool:
    """The parts of one ratio (with a w/c that is a part in all but name), or columns with a constant sum."""
    values = np.array(list(predictors.values()))
    if len(values) < 2 or len(ratios) > 1 or values.min() < 0 or not values.sum(axis=0).all():
        return False
    if not _are_independent(values.T):
        return False
    if ratios:
        others = [words_of(name) for name in predictors if name not in ratios[0]]
        has_unit_part = any(np.all(predictors[name] == 1) for name in ratios[0])
        return not others or (len(others) == 1 and has_unit_part and bool(WATER_CEMENT.fullmatch(others[0])))
    totals = values.sum(axis=0)
    is_steady = np.abs(totals / np.median(totals) - 1).max() <= SUM_TOLERANCE
    return bool(is_steady and np.ptp(totals) < 0.2 * np.median(np.ptp(values, axis=1)))


def mixture_models(components: dict[str, Floats], draft: Draft) -> dict[str, Any]:
    values = np.array(list(components.values())).T
    mixes = values[np.sort(np.unique(values, axis=0, return_index=True)[1])]
    k = len(components)
    varying = [name for name, each in components.items() if np.ptp(each)]
    models: dict[str, Any] = {"scheffe-linear": {"family": "scheffe", "order": "linear"}}
    draft.explain("models", "The predictors are the components of a mixture, so mixture models are tried.")
    first, second = np.triu_indices(k)
    if k <= MOST_FOR_DEFAULTS and _are_independent(mixes[:, first] * mixes[:, second]):
        if len(varying) == k:
            models["scheffe-quadratic"] = {"family": "scheffe", "order": "quadratic"}
        elif _are_vertices(mixes[:k], mixes):
            models["scheffe-quadratic"] = {
                "family": "scheffe",
                "order": "quadratic",
                "vertices": mixes[:k].tolist(),
            }
            draft.explain("models", f"The first {k} mixes are the vertices: all others are blends of them.")
        if len(varying) < k:
            models["osadebe"] = {"family": "osadebe"}
    if 0 < len(varying) < k:
        models["linear"] = {"family": "linear", "predictors": varying}
    return models


def _are_independent(columns: Floats) -> bool:
    sizes = np.linalg.norm(columns, axis=0)
    return bool(sizes.all() and np.linalg.matrix_rank(columns / sizes, rtol=1e-7) == len(sizes))


def _are_vertices(corners: Floats, mixes: Floats) -> bool:
    return _are_independent(corners) and bool(np.linalg.solve(corners.T, mixes.T).min() > -0.02)


def process_models(predictors: dict[str, Floats], response: str, draft: Draft) -> dict[str, Any]:
    """Empty where the default candidates suit."""
    linear: dict[str, Any] = {"linear": {"family": "linear"}}
    if len(predictors) > MOST_FOR_DEFAULTS:
        draft.explain("models", "With this many predictors, start with straight lines.")
        return linear | {"linear-pruned": {"family": "linear", "prune": True}}
    if len(predictors) == 1 and "strength" in folded(response):
        ((name, values),) = predictors.items()
        words = Column(name).words
        laws = (
            ("abrams", "bolomey")
            if WATER_CEMENT.fullmatch(words)
            else ("aci209", "fib") * bool(AGE.fullmatch(words))
        )
        if laws and values.min() > 0:
            draft.explain("models", f"A straight line, and the usual laws for strength against {name}.")
            return linear | {law: {"family": law} for law in laws}
    return {}
