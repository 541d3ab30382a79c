"""The reasons for a verdict."""

from adequa.formatting import beside_limit, number, p_clause, short, with_unit

HINTS = {
    "bend": "the curved residuals point to the structure",
    "lack_of_fit": "the lack of fit points to the structure",
    "nothing": "the diagnostics found no wrong shape, which leaves a missing factor or too few observations",
    "untested": "no diagnostic could tell which",
}
NO_TERM = "F is significant but no single term is"
BY_CONTROLS = "It has as many coefficients as observations, so it is judged by its {n} control mixes alone"


def _failed_f(f: float, p: float, alpha: float, sign: str) -> str:
    return (
        f"F = {number(f)} is not significant at α = {short(alpha, 3)} ({p_clause(p, alpha)}). Either an "
        f"influential factor is missing or the model's structure is wrong; {HINTS[sign]}."
    )


def _by_controls(
    n: int, rmse: float, bound: float, limit: float | None, tracks: bool, close: bool, unit: str | None
) -> str:
    trend = "rise with its predictions" if tracks else "were not shown to follow its predictions"
    sentences = [
        BY_CONTROLS.format(n=n),
        f"Their results {trend}, which miss them by an RMSE of {with_unit(number(rmse, 3), unit)}",
    ]
    if limit is not None:
        sentences.append(
            f"The true error may be up to {with_unit(beside_limit(bound, limit), unit)}, "
            f"{'within' if close else 'beyond'} the limit of {with_unit(beside_limit(limit, bound), unit)}"
        )
    sentences += ["They vary too little to tell more"] * (close and not tracks)
    return ". ".join(sentences) + "."


SENTENCES = {
    "unpruned_f": lambda p, alpha: (
        f"Before any term was chosen, F was not significant ({p_clause(p, alpha)}); choosing cannot mend "
        "that."
    ),
    "f": _failed_f,
    "terms_unknown": "The predictions were made elsewhere, so no term can be tested.",
    "no_significant_term.pruned_away": "Pruning removed every term: none is significant.",
    "no_significant_term.overlap": (
        NO_TERM
        + (
            ": the predictors overlap (VIF up to {vif:number.3}, in actual units). Drop one, or prune the "
            "model."
        )
    ),
    "no_significant_term.little_overlap": (
        NO_TERM + ", though the predictors overlap little (VIF up to {vif:number.3}). Test more mixes."
    ),
    "no_significant_term": NO_TERM + ": these data cannot separate the coefficients. Test a wider range.",
    "terms": "Not every term is significant at α = {alpha:short.3}: the test fails for {weak:list.4}.",
    "r2": lambda r2, limit: f"R² is {beside_limit(r2, limit)}, not above {short(limit)}.",
    "r2.narrow": lambda r2, limit, ser, allowed: (
        f"R² is {beside_limit(r2, limit)}, not above {short(limit)}, because the results tested span a "
        f"narrow range: the error itself is small (SER {number(ser, 3)}, against a limit of "
        f"{number(allowed, 3)})."
    ),
    "r2_gap": lambda gap, limit: (
        f"Adjusted R² lies {beside_limit(gap, limit, 2)} below R², more than {short(limit)}."
    ),
    "ser": lambda ser, limit, unit: (
        f"The SER is {with_unit(beside_limit(ser, limit), unit)}, above the limit of "
        f"{with_unit(beside_limit(limit, ser), unit)}."
    ),
    "r2_cv.no_better": (
        "It predicts left-out observations no better than their mean (cross-validated R² {r2_cv:share.3})."
    ),
    "r2_cv.shortfall": (
        "It predicts left-out observations much worse than it fits (cross-validated R² {r2_cv:share.3} "
        "against an adjusted {adjusted:share.3})."
    ),
    "control.contradicted": "The control mixes contradict it (their R² is {r2:share.3}).",
    "control.alone_undefined": BY_CONTROLS + ". {why}",
    "controls_alone": _by_controls,
}
