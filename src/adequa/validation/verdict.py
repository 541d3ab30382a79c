"""The verdict starts as the adequacy class, and evidence can only lower it. The rules are the tables here."""

from collections.abc import Callable
from dataclasses import dataclass

from adequa.records.findings import Finding
from adequa.records.results import BEST_FIRST, Checklist, Control, Model, Reason, Verdict
from adequa.study.schema import Criteria

LARGEST_CV_SHORTFALL = 0.2
OVERLAPPING_VIF = 5
SHAPE_TESTS = ("curvature", "reset", "lack_of_fit")


@dataclass(frozen=True)
class TermTest:
    """The deciding test of one term."""

    name: str
    p: float | None
    required: bool  # no higher term contains it


@dataclass(frozen=True)
class Evidence:
    """All that a rule may look at: a model's figures, and the standard that they are held to."""

    model: Model
    terms: list[TermTest]
    alpha: float
    term_alpha: float
    criteria: Criteria
    ser_limit: float | None
    unit: str | None = None  # of the response

    def weak_terms(self) -> list[TermTest]:
        return [term for term in self.terms if term.p is None or term.p >= self.term_alpha]


@dataclass(frozen=True)
class Judgement:
    adequacy: Verdict
    verdict: Verdict
    checklist: Checklist
    reasons: list[Reason]


Rule = Callable[[Evidence], Finding | None]  # the finding, if the rule applies


def _unpruned_f(on: Evidence) -> Finding | None:
    p = on.model.pruning.unpruned_f.p if on.model.pruning else None
    return Finding("unpruned_f", p=p, alpha=on.alpha) if p is not None and p >= on.alpha else None


def _pruned_away(on: Evidence) -> Finding | None:
    is_bare = on.model.pruning and on.model.pruning.steps and not on.model.df_model
    return Finding("no_significant_term.pruned_away") if is_bare else None


def _no_f(on: Evidence) -> Finding | None:
    return on.model.tests["overall_f"].reason


def _f(on: Evidence) -> Finding | None:
    tests = on.model.tests
    if (p := tests["overall_f"].p) is None or p < on.alpha:
        return None
    signs = {
        "bend": tests["curvature"].reject or tests["reset"].reject,
        "lack_of_fit": tests["lack_of_fit"].reject,
        "nothing": any(tests[name].p is not None for name in SHAPE_TESTS),
    }
    sign = next((sign for sign, seen in signs.items() if seen), "untested")
    return Finding("f", f=tests["overall_f"].statistic, p=p, alpha=on.alpha, sign=sign)


def _terms_unknown(on: Evidence) -> Finding | None:
    return Finding("terms_unknown") if on.model.spec.column else None


def _no_significant_term(on: Evidence) -> Finding | None:
    if on.model.spec.is_mixture or len(on.weak_terms()) < len(on.terms):
        return None
    vif = max((each.vif or 0 for each in on.model.coefficients.values()), default=0)
    if vif > OVERLAPPING_VIF:
        return Finding("no_significant_term.overlap", vif=vif)
    return Finding("no_significant_term.little_overlap", vif=vif) if vif else Finding("no_significant_term")


def _terms(on: Evidence) -> Finding | None:
    weak = [term.name for term in on.weak_terms() if term.required]
    return Finding("terms", weak=weak, alpha=on.term_alpha) if weak else None


def _r2(on: Evidence) -> Finding | None:
    r2, limit = on.model.r2, on.criteria.r2
    if r2 is None or r2 > limit:
        return None
    ser, allowed = on.model.ser_response, on.ser_limit
    if ser and allowed and ser <= allowed and not (_f(on) or any(_rejects(name)(on) for name in SHAPE_TESTS)):
        return Finding("r2.narrow", r2=r2, limit=limit, ser=ser, allowed=allowed)
    return Finding("r2", r2=r2, limit=limit)


def _r2_gap(on: Evidence) -> Finding | None:
    if on.model.r2 is None or on.model.r2_adjusted is None:
        return None
    gap, limit = on.model.r2 - on.model.r2_adjusted, on.criteria.r2_gap
    return Finding("r2_gap", gap=gap, limit=limit) if gap > limit else None


def _ser(on: Evidence) -> Finding | None:
    ser, limit = on.model.ser_response, on.ser_limit
    return (
        Finding("ser", ser=ser, limit=limit, unit=on.unit)
        if ser and limit is not None and ser > limit
        else None
    )


def _rejects(name: str) -> Rule:
    """The test rejects, and what it found is not slight."""

    def rule(on: Evidence) -> Finding | None:
        test = on.model.tests[name]
        return test.finding if test.reject and test.matters is not False else None

    return rule


def _note(on: Evidence, code: str) -> Finding | None:
    return next((note.text for note in on.model.notes if note.code == code), None)


def _uneven(on: Evidence) -> Finding | None:
    """Where the scatter grows several times over, that explains the row which looks like an outlier."""
    return _rejects("outlier")(on) and _note(on, "uneven")


def _outlier(on: Evidence) -> Finding | None:
    return None if _uneven(on) else _rejects("outlier")(on)


def _controls_miss(on: Evidence) -> Finding | None:
    control = on.model.control
    misses = control and (control.joint_f.reject or control.rmse is None)
    return control.joint_f.finding or control.joint_f.reason if control and misses else None


def _controls_contradict(on: Evidence) -> Finding | None:
    control = on.model.control
    if control and control.joint_f.reject and control.r2 is not None and control.r2 <= 0:
        return Finding("control.contradicted", r2=control.r2)
    return None


def _cv_shortfall(on: Evidence) -> Finding | None:
    r2_cv, adjusted = on.model.r2_cv, on.model.r2_adjusted or 0.0
    falls_short = r2_cv is not None and r2_cv < adjusted - LARGEST_CV_SHORTFALL
    return Finding("r2_cv.shortfall", r2_cv=r2_cv, adjusted=adjusted) if falls_short else None


def _cv_no_better(on: Evidence) -> Finding | None:
    r2_cv = on.model.r2_cv
    return Finding("r2_cv.no_better", r2_cv=r2_cv) if r2_cv is not None and r2_cv <= 0 else None


def _clustered(on: Evidence) -> Finding | None:
    test = on.model.tests["robust_errors"]
    return test.finding if test.p is not None and test.p >= on.term_alpha else None


# The first rule that applies gives the class. With none, it is `forecast`.
CLASSES: tuple[tuple[str, Verdict, Rule], ...] = (
    ("unpruned_f", "inadequate", _unpruned_f),
    ("no_significant_term", "inadequate", _pruned_away),
    ("no_f", "untestable", _no_f),
    ("f", "inadequate", _f),
    ("terms_unknown", "decision", _terms_unknown),
    ("no_significant_term", "inadequate", _no_significant_term),
    ("terms", "decision", _terms),
)
# Each rule that applies is a reason, and names the best verdict that it leaves.
LOWERINGS: tuple[tuple[str, Verdict, Rule], ...] = (
    ("r2_cv", "inadequate", _cv_no_better),
    ("control", "inadequate", _controls_contradict),
    ("r2", "decision", _r2),
    ("r2_gap", "decision", _r2_gap),
    ("ser", "decision", _ser),
    ("reproducibility", "decision", _rejects("reproducibility")),
    ("lack_of_fit", "decision", _rejects("lack_of_fit")),
    ("curvature", "decision", _rejects("curvature")),
    ("reset", "decision", _rejects("reset")),
    ("factor_slopes", "decision", _rejects("factor_slopes")),
    ("outlier", "decision", _outlier),
    ("uneven", "decision", _uneven),
    ("control", "decision", _controls_miss),
    ("r2_cv", "decision", lambda on: _note(on, "r2_cv")),
    ("r2_cv", "decision", _cv_shortfall),
    ("clustered", "decision", _clustered),
)
# For a model with a coefficient for every mix: whether it tracks its controls, and whether it is close.
BY_CONTROLS: dict[tuple[bool, bool], Verdict] = {
    (True, True): "forecast",
    (True, False): "decision",
    (False, True): "untestable",
    (False, False): "inadequate",
}


def judge(on: Evidence) -> Judgement:
    """The class, the verdict and the reasons, the gravest first."""
    model, checklist = on.model, _checklist(on)
    classed = next(([(code, worst, found)] for code, worst, rule in CLASSES if (found := rule(on))), [])
    adequacy = classed[0][1] if classed else "forecast"
    if model.control and model.is_judged_by_controls:
        verdict, finding = _by_controls_alone(model.control, on)
        return Judgement(adequacy, verdict, checklist, [Reason(finding.topic, finding)])
    applying = classed + [
        (code, worst, found)
        for code, worst, rule in LOWERINGS
        if (worst == "inadequate" or adequacy != "untestable") and (found := rule(on))
    ]
    applying.sort(key=lambda each: -BEST_FIRST.index(each[1]))
    reasons: dict[str, Reason] = {}
    for code, _, finding in applying:
        reasons.setdefault(code, Reason(code, finding))
    return Judgement(adequacy, applying[0][1] if applying else adequacy, checklist, list(reasons.values()))


def _checklist(on: Evidence) -> Checklist:
    model, p = on.model, on.model.tests["overall_f"].p
    return Checklist(
        r2=None if model.r2 is None else not _r2(on),
        r2_gap=None if model.r2_adjusted is None else not _r2_gap(on),
        ser=None if model.ser_response is None or on.ser_limit is None else not _ser(on),
        f=None if p is None else p < on.alpha,
    )


def _by_controls_alone(control: Control, on: Evidence) -> tuple[Verdict, Finding]:
    if control.rmse is None:
        return "inadequate", Finding("control.alone_undefined", n=control.n, why=control.joint_f.reason)
    tracks = (control.r2 or 0) > 0 and control.tracking.p is not None and control.tracking.p < on.alpha
    close = on.ser_limit is None or (control.rmse_bound or 0) <= on.ser_limit
    figures = {"n": control.n, "rmse": control.rmse, "bound": control.rmse_bound, "limit": on.ser_limit}
    return BY_CONTROLS[tracks, close], Finding(
        "controls_alone", tracks=tracks, close=close, unit=on.unit, **figures
    )
