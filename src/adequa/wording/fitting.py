"""Why a candidate could not be fitted, or was not tried."""

EXCLUDE = "Change it, or exclude the row."
DEPENDENT = (
    "These data cannot tell apart the terms {terms:list.12}: one is (almost) a combination of the others."
)
UNSETTLED = "The fit did not converge to a point where these data determine every parameter."
NO_START = "The curve, at its starting values, is undefined in {rows}."

SENTENCES = {
    "too_few_rows": (
        "It has {p:,} coefficients and there are only {n:,} observations. Use fewer terms, or more mixes."
    ),
    "too_few_rows.default": "Its {p:,} coefficients are too many for {n:,} observations.",
    "no_terms": "It has no term that varies in these rows.",
    "too_large": (
        "{p:,} coefficients on {n:,} observations is past the limit of {most_terms:,} terms, or of "
        "{most_cells:,} for the product of the two. Use fewer terms or factor levels."
    ),
    "undefined.response": "The {scale} of the response is undefined in {rows}. " + EXCLUDE,
    "undefined.trials": "The {scale} of one of the extra trials is undefined.",
    "undefined.column": "The column {name} is undefined in {rows}. " + EXCLUDE,
    "undefined.term": "The term {name} is undefined in {rows}. " + EXCLUDE,
    "undefined.weights": "The weight is not a positive number in {rows}. " + EXCLUDE,
    "undefined.law": NO_START + " Check the predictor's unit.",
    "undefined.curve": NO_START + " Give other values under `start`, or exclude the row.",
    "no_convergence.law": UNSETTLED + " The data do not have this law's shape, or cover too narrow a range.",
    "no_convergence.curve": UNSETTLED + " Try other values under `start`, or a curve with fewer parameters.",
    "same_name": "Two of its terms are both called {name}. Rename the column.",
    "overflow": "Its terms are too large or too small for a computer. Change their units.",
    "dependent_terms": (
        DEPENDENT + " Drop one, choose a simpler family, or test more levels of the predictors."
    ),
    "dependent_terms.mixture": (
        DEPENDENT + " Their sum is constant, as in a mixture: use the family scheffe or osadebe."
    ),
    "dependent_terms.constant": "{name} has the same value in every row. Leave it out.",
}
