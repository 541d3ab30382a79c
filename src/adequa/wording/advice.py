"""What to try next."""


def _weights(weights: str | None) -> str:
    if weights is None:
        return "Add `transform: log` to the model, which evens out a scatter that grows with the result."
    return f'Weight the observations: add `weights: "{weights}"` to the model.'


def _more(study: str) -> str:
    name = study if study.replace("-", "").isalnum() else f'"{study}"'
    return f"To test 6 more mixes, or any other number, `adequa design {name} --more 6` says which tell most."


SENTENCES = {
    "advice.more": _more,
    "advice.nothing_fitted": "No candidate could be fitted. Each one's reason names what to change.",
    "advice.confirm": "Confirm this model on new data, declaring it as `primary` before they are measured.",
    "advice.power": (
        "Test more mixes: finding a true R² of {r2:short} four times in five takes {needed:,} separate "
        "mixes, and there are {n:,}."
    ),
    "advice.saturated": (
        "Test more mixes than the model has coefficients, or mark three or more further mixes as `control`."
    ),
    "advice.controls": "Test control mixes that span the fitted range, with the same materials and curing.",
    "advice.exact": "Check that the response was measured, and not computed from the predictors.",
    "advice.more_groups": (
        "Test more mixes, or repeat some as new batches: further ages of the same mixes do not help."
    ),
    "advice.weights": _weights,
    "advice.square": (
        "Give {names:list} a square, as `family: quadratic` with `prune: true` does, or try its logarithm."
    ),
    "advice.axial": (
        "Add runs in which just one of {names:list} is at an end of its range and the others are at the "
        "centre, so that each can have a square."
    ),
    "advice.transform": "Add `transform: {name}` to the model: the Box–Cox plot points to it.",
    "advice.no_transform": "Remove the model's `transform`: the Box–Cox plot points to none.",
    "advice.by_factor": "Add `by_factor: true` to the model, to give each level its own coefficients.",
    "advice.shape": "Try another shape: listed `terms` such as a logarithm or a ratio, or a strength law.",
    "advice.range": (
        "Test a wider range of the predictors. If only this range matters, judge by the error, and declare a "
        "lower `criteria.r2` for the next experiment."
    ),
    "advice.outlier": (
        "Check the flagged rows against the lab record. Use `exclude` only for a cause found there."
    ),
    "advice.prune": "Drop the terms that are not significant (`prune: true`), or predictors that overlap.",
    "advice.influence": (
        "Look for an influence that was not recorded, such as curing, moisture or the batch of cement, and "
        "add it as a predictor or factor."
    ),
    "advice.fewer_terms": "Test more mixes, or use fewer terms.",
}
