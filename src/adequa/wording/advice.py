"""What to try next."""

SENTENCES = {
    "advice.nothing_fitted": "No candidate could be fitted. Each one's reason names what to change.",
    "advice.confirm": "Confirm this model on new data, declaring it as `primary` before they are measured.",
    "advice.power": (
        "Test more mixes: finding a true R² of {r2:short} four times in five takes {needed:,} observations, "
        "and there are {n:,}."
    ),
    "advice.saturated": (
        "Test more mixes than the model has coefficients, or mark three or more further mixes as `control`."
    ),
    "advice.controls": "Test control mixes that span the fitted range, with the same materials and curing.",
    "advice.shape": (
        "Try another shape: listed `terms` such as a logarithm or a ratio, a `transform` of the response, or "
        "a strength law."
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
