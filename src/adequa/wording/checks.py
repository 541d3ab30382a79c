"""What each test of the fit found, or why it could not run."""

from adequa.errors import listing
from adequa.formatting import fixed, number, short

TRIALS = "(SER {ser:number.3} against {sd:number.3})"
RUN_ORDER = (
    " ({statistic:number.3}; 2 means none). If the file is in run order, a pattern points to drift in the "
    "lab; if not, ignore this."
)


def _robust(ratio: float, clustered: bool, weak: list[str] | None = None) -> str:
    kind = "Standard errors clustered by group" if clustered else "Robust (HC3) standard errors"
    sizes = f"{kind} are up to {number(ratio, 3)} times the ordinary ones"
    if weak is None:
        return sizes + ("; quote them instead." if ratio > 1.5 else ".")
    failing = f"these terms are not significant: {listing(weak)}. Test more batches"
    return f"{sizes}; with them, {failing if weak else 'all terms pass'}."


def _curved(names: list[str]) -> str:
    if len(names) > 1:
        return (
            "The response curves, and the model does not. These runs cannot tell along which of "
            f"{listing(names)}."
        )
    return f"The response curves, most of all along {names[0]}, and the model does not follow."


def _pair(rows: list[int], columns: list[str], values: list[float]) -> str:
    first, second = (
        f"{short(value)} (row {row}, {name})" for row, name, value in zip(rows, columns, values, strict=True)
    )
    return f"Two repeats disagree, and either may be the wrong one: {first} and {second}."


def _uneven(rising: bool) -> str:
    return (
        f"The scatter is uneven, and tends to be larger at {'higher' if rising else 'lower'} fitted values: "
        "rely on the robust standard errors."
    )


SENTENCES = {
    "no_scatter.saturated": (
        "The model has as many coefficients as there are observations ({n}), so nothing is left to measure "
        "its error with."
    ),
    "no_scatter.exact": (
        "The model reproduces every value exactly, so there is no scatter to test it against."
    ),
    "fitted_elsewhere": "The predictions were made elsewhere, so the model's terms are not known.",
    "pinned": (
        "The fit must pass through {rows} (leverage 1), whatever was measured there. Test further mixes near "
        "there."
    ),
    "no_f.pruned_away": "Pruning left no term but the intercept, so there is nothing for F to test.",
    "no_f.one_coefficient": "The model has no term but the intercept, so there is nothing for F to test.",
    "multiple_r.about_zero": (
        "Without an intercept, F is about zero while R is about the mean: F does not test R."
    ),
    "reproducibility.no_trials": "The study lists no extra trials.",
    "reproducibility.found": (
        f"The model misses by more than the extra trials scatter {TRIALS}: look for a missing term or factor."
    ),
    "reproducibility.clear": (
        f"The model's error cannot be told from the scatter of the extra trials {TRIALS}."
    ),
    "lack_of_fit.no_repeats": "No setting was run twice, so there is no pure error to compare with.",
    "lack_of_fit.no_freedom": "The model has a coefficient for every setting, so no lack of fit can show.",
    "lack_of_fit.identical": "Repeated settings gave identical values, so they measure no error.",
    "lack_of_fit.found": (
        "The model misses by more than repeats of one setting differ: try a richer model or a further "
        "predictor."
    ),
    "lack_of_fit.clear": "No lack of fit was detected beyond the scatter of repeated settings.",
    "added_terms.no_freedom": "Too few residual degrees of freedom are left to add its terms.",
    "curvature.no_polynomial": "It applies only to polynomial models with an intercept.",
    "curvature.nothing_new": (
        "Each predictor's square is in the model already, or has too few levels to be fitted."
    ),
    "curvature.found": _curved,
    "curvature.clear": "No missing square of a predictor was detected.",
    "reset.no_intercept": "It needs a model with an intercept.",
    "reset.nothing_new": (
        "The fitted values take too few different values for their squares and cubes to be new."
    ),
    "reset.found": "The residuals bend with the fitted values, so the model's form is wrong.",
    "factor_slopes.no_factors": "It applies only to a model with factors.",
    "factor_slopes.nothing_new": (
        "Each level of the factors has its own coefficients already, or can have none."
    ),
    "factor_slopes.too_many": "It would add {count:,} terms, and the limit is {most:,}.",
    "factor_slopes.found": (
        "The predictors act differently at different levels of a factor, and the model takes them to act "
        "alike."
    ),
    "factor_slopes.clear": (
        "No difference was detected in how the predictors act at the levels of the factors."
    ),
    "slight": lambda gain: (
        "A fault was detected, but it is slight: its remedy would lower the scatter by "
        f"{fixed(100 * gain, 1)}%."
    ),
    "reset.clear": "No bend in the residuals was detected.",
    "outlier.no_freedom": "With one residual degree of freedom, no observation can be judged by the others.",
    "outlier.found": (
        "The result of {rows} is too far from the model to be chance. Check the lab record, and exclude it "
        "only for a cause found there."
    ),
    "outlier.clear": "No outlier was detected; no result is more unusual than that of {rows}.",
    "leverage.found": (
        "The mix of {rows} lies far from the others. Further mixes near there would steady the fit."
    ),
    "leverage.clear": "No setting lies unusually far from the others.",
    "cook.found": "The coefficients would change markedly without {rows}: confirm by a repeat.",
    "cook.clear": (
        "No single observation was found to steer the fit; none has more influence than {rows}, at "
        "{largest:number.2}."
    ),
    "shapiro_wilk.size": "It is defined for 3 to {most:,} observations. Judge by the normal quantile plot.",
    "shapiro_wilk.equal": "All residuals are equal.",
    "shapiro_wilk.found": (
        "The residuals are not normal (the most extreme is {row}), so the prediction intervals are "
        "approximate: check that row."
    ),
    "shapiro_wilk.clear": "No departure from a normal distribution was detected.",
    "breusch_pagan.equal": "All residuals have the same size.",
    "breusch_pagan.no_freedom": "The model has too few terms, or too few residuals, to relate their size to.",
    "breusch_pagan.found": _uneven,
    "breusch_pagan.clear": "No change in the size of the scatter was detected.",
    "durbin_watson.clear": "No marked pattern between neighbouring rows was seen" + RUN_ORDER,
    "durbin_watson.similar": "Neighbouring rows have similar residuals" + RUN_ORDER,
    "durbin_watson.opposite": "Neighbouring rows have opposite residuals" + RUN_ORDER,
    "robust_errors.few_groups": "There are too few groups to measure them.",
    "robust_errors": _robust,
    "cochran.no_repeats": "No batch or setting holds more than one value.",
    "cochran.unequal": "It needs two or more batches with the same number of values in each.",
    "cochran.identical": "The values within each batch are identical.",
    "cochran.found": "The batch at row {row} scatters more than the others: check its specimens.",
    "cochran.clear": "No batch was found to scatter more than the others.",
    "stray": "Row {row}, {column}: {value:short}, where the others average {others:number}.",
    "stray.pair": _pair,
    "stray.more": "{count:,} further specimens stray less.",
}
