"""Why a figure is blank or approximate, and what is odd about the rows."""

SENTENCES = {
    "no_scatter": "{why} That is why F, the t tests and the intervals are blank.",
    "approximate.given": (
        "F is approximate: it assumes that the predictions came from a least-squares fit of {p} coefficients "
        "to these rows. They cannot be cross-validated, and their intervals are too narrow."
    ),
    "approximate.curve": "The curve is not linear in its parameters, so F, t and PRESS are approximate.",
    "press": "There is no PRESS. {why}",
    "r2_cv.pinned": "It cannot be cross-validated. {why}",
    "r2_cv.fold": "It cannot be cross-validated. Without one of the folds, it cannot be fitted.",
    "after_selection": "Its terms were selected on these data, so its p-values are optimistic.",
    "transform": (
        "The statistics are for the {scale} of the response. Predictions, the cross-validated error, the "
        "control figures and the checklist's SER are on the response's own scale."
    ),
    "no_intercept": "Without an intercept, the ANOVA and F are about zero. R² stays about the mean.",
    "mixture": "The predictors have a nearly constant sum: a mixture family suits them better.",
    "total": "The components add up to {usual:short.4} in most rows, but not in {rows}: check for a slip.",
    "simplex": "Outside the simplex of the vertices (a pseudo component is negative): {rows}.",
}
