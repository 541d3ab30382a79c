"""The verdict starts as the lecture's adequacy class, and evidence can only lower it."""

from collections.abc import Iterator
from dataclasses import dataclass

from adequa.errors import listing
from adequa.formatting import beside_limit, number, p_clause, share, short
from adequa.records.results import Checklist, Control, Model, Reason, Test, Verdict
from adequa.study.schema import Criteria

LOWERING_TESTS = ("reproducibility", "lack_of_fit", "curvature", "reset", "outlier")
LARGEST_CV_SHORTFALL = 0.2
FEWEST_CONTROLS = 3


@dataclass(frozen=True)
class Standard:
    alpha: float
    term_alpha: float
    criteria: Criteria
    ser_limit: float | None


@dataclass(frozen=True)
class Judgement:
    adequacy: Verdict
    verdict: Verdict
    checklist: Checklist
    reasons: list[Reason]


def judge(model: Model, standard: Standard) -> Judgement:
    checklist = _checklist(model, standard)
    adequacy, reasons = _adequacy(model, standard)
    if model.df_residual == 0 and model.control and model.control.n >= FEWEST_CONTROLS:
        verdict, reason = _by_controls_alone(model.control, standard)
        return Judgement(adequacy, verdict, checklist, [reason])
    fatal = list(_fatal(model))
    limiting = [] if adequacy == "untestable" else list(_limiting(model, standard, checklist))
    verdict = "inadequate" if fatal else "decision" if limiting and adequacy == "forecast" else adequacy
    fatal_codes = {reason.code for reason in fatal}
    ordered = [*reasons, *fatal] if adequacy == "inadequate" else [*fatal, *reasons]
    return Judgement(
        adequacy, verdict, checklist, ordered + [r for r in limiting if r.code not in fatal_codes]
    )


def _passes(p: float | None, level: float) -> bool:
    return p is not None and p < level


def _checklist(model: Model, standard: Standard) -> Checklist:
    r2, adjusted, ser, p = model.r2, model.r2_adjusted, model.ser_response, model.tests["overall_f"].p
    return Checklist(
        r2=None if r2 is None else r2 > standard.criteria.r2,
        r2_gap=None if r2 is None or adjusted is None else r2 - adjusted <= standard.criteria.r2_gap,
        ser=None if ser is None or standard.ser_limit is None else ser <= standard.ser_limit,
        f=None if p is None else p < standard.alpha,
    )


def _adequacy(model: Model, standard: Standard) -> tuple[Verdict, list[Reason]]:
    overall, alpha = model.tests["overall_f"], standard.alpha
    unpruned = model.pruning.unpruned_f if model.pruning else Test()
    if unpruned.p is not None and unpruned.p >= alpha:
        text = (
            f"Before pruning, F was not significant ({p_clause(unpruned.p, alpha)}); pruning cannot mend "
            "that."
        )
        return "inadequate", [Reason("unpruned_f", text)]
    if overall.p is None and model.pruning and model.pruning.steps and not model.df_model:
        return "inadequate", [
            Reason("no_significant_term", "Pruning removed every term: none is significant.")
        ]
    if overall.p is None:
        return "untestable", [Reason("no_f", overall.reason or "")]
    if overall.p >= alpha:
        return "inadequate", [Reason("f", _failed_f(model, overall, alpha))]
    if model.spec.column:
        return "decision", [
            Reason("terms_unknown", "The predictions were made elsewhere, so no term can be tested.")
        ]
    p = {
        name: each.p_coded
        for name, each in model.coefficients.items()
        if each.role in ("tested", "contained")
    }
    p |= {name: test.p for name, test in model.factor_tests.items()}
    contained = {name for name, each in model.coefficients.items() if each.role == "contained"}
    failing = [name for name, each in p.items() if not _passes(each, standard.term_alpha)]
    is_mixture = any(each.role == "component" for each in model.coefficients.values())
    if len(failing) == len(p) and not is_mixture:
        return "inadequate", [Reason("no_significant_term", _no_term(model))]
    if weak := [name for name in failing if name not in contained]:
        text = f"Not significant at α = {short(standard.term_alpha, 3)}: {listing(weak, 4)}."
        return "decision", [Reason("terms", text)]
    return "forecast", []


def _failed_f(model: Model, overall: Test, alpha: float) -> str:
    signs = [name for name in ("curvature", "reset", "lack_of_fit") if model.tests[name].reject]
    if {"curvature", "reset"} & set(signs):
        hint = "the curved residuals point to the structure"
    elif signs:
        hint = "the lack of fit points to the structure"
    elif any(model.tests[name].p is not None for name in ("curvature", "reset", "lack_of_fit")):
        hint = "the diagnostics found no wrong shape, which leaves a missing factor or too few observations"
    else:
        hint = "no diagnostic could tell which"
    return (
        f"F = {number(overall.statistic)} is not significant at α = {short(alpha, 3)} "
        f"({p_clause(overall.p, alpha)}). Either an influential factor is missing or the model's structure "
        f"is wrong; {hint}."
    )


def _no_term(model: Model) -> str:
    largest = max((each.vif or 0 for each in model.coefficients.values()), default=0)
    text = "F is significant but no single term is"
    if largest > 5:
        return (
            f"{text}: the predictors overlap (VIF up to {number(largest, 3)}). Drop one, or prune the model."
        )
    if largest:
        return (
            f"{text}, though the predictors overlap little (VIF up to {number(largest, 3)}). Test more mixes."
        )
    return f"{text}: these data cannot separate the coefficients. Test a wider range."


def _fatal(model: Model) -> Iterator[Reason]:
    if model.r2_cv is not None and model.r2_cv <= 0:
        text = (
            "It predicts left-out observations no better than their mean (cross-validated R² "
            f"{share(model.r2_cv, 3)})."
        )
        yield Reason("r2_cv", text)
    control = model.control
    if control and control.joint_f.reject and control.r2 is not None and control.r2 <= 0:
        yield Reason("control", f"The control mixes contradict it (their R² is {share(control.r2, 3)}).")


def _limiting(model: Model, standard: Standard, checklist: Checklist) -> Iterator[Reason]:
    criteria, r2, adjusted = standard.criteria, model.r2 or 0.0, model.r2_adjusted or 0.0
    if checklist.r2 is False:
        yield Reason("r2", f"R² is {beside_limit(r2, criteria.r2)}, not above {short(criteria.r2)}.")
    if checklist.r2_gap is False:
        gap = beside_limit(r2 - adjusted, criteria.r2_gap, 2)
        yield Reason("r2_gap", f"Adjusted R² lies {gap} below R², more than {short(criteria.r2_gap)}.")
    if checklist.ser is False:
        ser, limit = model.ser_response or 0.0, standard.ser_limit or 0.0
        yield Reason(
            "ser", f"The SER is {beside_limit(ser, limit)}, above the limit of {beside_limit(limit, ser)}."
        )
    for name in LOWERING_TESTS:
        if model.tests[name].reject:
            yield Reason(name, model.tests[name].finding or "")
    if model.control and (model.control.joint_f.reject or model.control.rmse is None):
        yield Reason("control", model.control.joint_f.finding or model.control.joint_f.reason or "")
    if model.r2_cv is None and not model.spec.column:
        why = next(note.text for note in model.notes if note.code == "r2_cv")
        yield Reason("r2_cv", why)
    elif model.r2_cv is not None and model.r2_cv < adjusted - LARGEST_CV_SHORTFALL:
        scores = f"cross-validated R² {share(model.r2_cv, 3)} against an adjusted {share(adjusted, 3)}"
        yield Reason("r2_cv", f"It predicts left-out observations much worse than it fits ({scores}).")
    clustered = model.tests["robust_errors"]
    if clustered.p is not None and clustered.p >= standard.term_alpha:
        yield Reason("clustered", clustered.finding or "")


def _by_controls_alone(control: Control, standard: Standard) -> tuple[Verdict, Reason]:
    opening = (
        f"With as many coefficients as observations, it is judged by its {control.n} control mixes alone"
    )
    if control.rmse is None:
        return "inadequate", Reason("control", f"{opening}. {control.joint_f.reason}")
    tracks = (control.r2 or 0) > 0 and _passes(control.tracking.p, standard.alpha)
    limit = standard.ser_limit
    close = limit is None or control.rmse <= limit
    size = f"misses them by {number(control.rmse, 3)} (RMSE)"
    if limit is not None:
        size += f", {'within' if close else 'beyond'} the limit of {beside_limit(limit, control.rmse)}"
    if tracks:
        return "forecast" if close else "decision", Reason(
            "controls_alone", f"{opening}: it tracks them and {size}."
        )
    if close:
        return "untestable", Reason(
            "controls_alone", f"{opening}: it {size}, but they vary too little to tell more."
        )
    return "inadequate", Reason("controls_alone", f"{opening}: it does not track them and {size}.")
