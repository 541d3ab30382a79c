"""Why a figure is blank or approximate, and what is odd about the rows."""

from adequa.errors import counted
from adequa.formatting import number

SENTENCES = {
    "no_scatter": "{why} That is why F and the t tests are blank.",
    "approximate.given": (
        "F is approximate: it assumes that the predictions came from a least-squares fit of {p} coefficients "
        "to these rows. They cannot be cross-validated, so only control mixes can show their error."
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
    "no_intercept": (
        "The model cannot reduce to a constant, so its ANOVA and F are about zero. R² stays about the mean."
    ),
    "weights": (
        "Each observation is weighted by {weights}. The tests and intervals use the weights; R² and the "
        "SER do not."
    ),
    "batch": lambda groups, kind, sd, within, transformed: (
        f"The results of one {kind.noun} share an error. Among the {groups:,} {kind.plural} it has a "
        f"standard deviation of {number(sd, 3)}, beside {number(within, 3)} within a {kind.noun}"
        f"{', after the transform' if transformed else ''}. "
        "The tests and intervals allow for this batch effect; R² and the SER use the plain residuals."
    ),
    "batch.none": (
        "The results of one {kind.noun} may share an error. Among the {groups:,} {kind.plural} this batch "
        "effect is estimated as 0, so the tests are the plain ones."
    ),
    "batch.no_repeats": (
        "Too few {kind.plural} were tested twice to tell a batch effect from the scatter within a "
        "{kind.noun}, so all of the scatter is charged to every result."
    ),
    "few_groups": lambda groups, kind: (
        f"With {counted(groups, kind.noun, kind.plural)}, the model leaves nothing to measure the scatter "
        f"between {kind.plural} with. So only what varies within a {kind.noun} is tested, and there is no "
        f"interval for a new {kind.noun}."
    ),
    "uneven": (
        "The scatter grows with the result, several times over from the lowest to the highest, and "
        "the fit takes it to be even. So the intervals are too wide for low results."
    ),
    "control_gap": (
        "The predictions miss the control mixes by {rmse:number.3}, against {ser:number.3} on the rows "
        "that they were made from, so the model is overfitted. Its intervals come from the control mixes."
    ),
    "unseen.bow": (
        "A bend of up to {bow:number.2}{unit:unit} along {along}, between the middle of its range and the "
        "ends, could have gone unseen."
    ),
    "unseen.blind": (
        "A bend of any size along {names:list.4} could have gone unseen: too few of its levels were tested."
    ),
    "unseen.between": (
        "The model allows for a bend along each predictor, but a sharper change between the tested settings "
        "could have gone unseen."
    ),
    "unseen.control": (
        "The {n:,} control results cannot rule out a true error as large as {bound:number.2}{unit:unit}."
    ),
    "unseen.anything": (
        "Nothing here tests the model on a mix that it was not made from, so an error of any size could "
        "have gone unseen."
    ),
    "mixture": "The predictors have a nearly constant sum: a mixture family suits them better.",
    "total": "The components add up to {usual:short.4} in most rows, but not in {rows}: check for a slip.",
    "simplex": "Outside the simplex of the vertices (a pseudo component is negative): {rows}.",
}
