"""The words that the report uses for verdicts, families and tests."""

from adequa.errors import listing
from adequa.formatting import BLANK, degrees, number, p_clause
from adequa.records.results import Model, Results, Test
from adequa.records.table import GroupKind
from adequa.report.twins import standing_forms
from adequa.study.schema import ModelSpec

VERDICTS = {
    "forecast": "fit for forecasts",
    "decision": "not fit for forecasts",
    "inadequate": "inadequate",
    "untestable": "untestable",
    "not_estimable": "not estimable",
}
TESTS = {
    "reproducibility": "Reproducibility",
    "lack_of_fit": "Lack of fit",
    "curvature": "Curvature",
    "reset": "RESET",
    "factor_slopes": "Equal slopes",
    "outlier": "Outlier",
    "leverage": "Leverage",
    "cook": "Cook's distance",
    "shapiro_wilk": "Normality (Shapiro–Wilk)",
    "breusch_pagan": "Constant variance (Breusch–Pagan)",
    "durbin_watson": "Durbin–Watson",
    "robust_errors": "Robust errors",
    "joint_f": "Joint F",
    "equivalence": "Equivalence",
    "tracking": "Trend",
    "paired_t": "Paired t (customary)",
    "variance_ratio": "Fisher's variance ratio (customary)",
}


def verdict_word(verdict: str | None) -> str:
    return verdict.replace("_", " ") if verdict else BLANK


def verdict_sentence(results: Results) -> str:
    """A report's outcome in one line, for the index and the command line."""
    lead, recommended = results.selection.lead, results.recommended
    choice = f"The recommended model is '{recommended}'." if recommended else "No model is recommended."
    if lead is None:
        return choice
    verdict = VERDICTS[results.models[standing_forms(results)[lead]].verdict]
    if lead == recommended:
        return f"The recommended model, '{lead}', is {verdict}."
    return f"The model '{lead}' is {verdict}. {choice}"


def described(spec: ModelSpec) -> str:
    order = (spec.order or "").replace("_", " ")
    family = spec.definition.description.format(degree=spec.degree, k=spec.k, order=order)
    if spec.grow:
        family = "a linear model grown by products and squares"
    elif spec.prune and family.startswith("a "):
        family = family.replace("a ", "a pruned ", 1)
    additions = {
        " in pseudo components": spec.vertices,
        f" crossed with {listing(spec.process or [])}": spec.process,
        f" that takes the logarithm of {listing(spec.log or [])}": spec.log,
        " with its own coefficients for each level": spec.by_factor,
        " without an intercept": not spec.intercept,
        f"{',' * bool(spec.log)} for the {spec.scale.words} of the response": spec.transform,
        " after pruning": spec.prune and not family.startswith("a "),
        f", weighted by {spec.weights}": spec.weights,
    }
    return family + "".join(words for words, applies in additions.items() if applies)


def in_words(condition: str) -> str:
    """A study's condition without the marks of its syntax."""
    return (
        condition.replace("`", "").replace("==", "=").replace("!=", "≠").replace("<=", "≤").replace(">=", "≥")
    )


def yes_no(answer: bool | None) -> str:
    return BLANK if answer is None else "yes" if answer else "no"


def f_clause(test: Test) -> str:
    """'F(3, 26) = 41.2, p < 0.001'."""
    df = ", ".join(map(degrees, test.df))
    return f"F({df}) = {number(test.statistic, 3)}, {p_clause(test.p, test.level)}"


def why_tests_differ(model: Model, kind: GroupKind) -> str:
    """Why the deciding F is not that of the analysis of variance. Empty if it is."""
    overall = model.tests["overall_f"]
    if not model.textbook:
        return ""
    assumed = ["equally precise"] * bool(model.spec.weights) + [
        f"independent of the others from its {kind.noun}"
    ] * bool(model.batch)
    allowed = ["the weights"] * bool(model.spec.weights) + ["the batch effect"] * bool(model.batch)
    deciding = f"gives {f_clause(overall)}" if overall.p is not None else "cannot be made"
    return (
        f"These textbook figures take every observation to be {listing(assumed)}. The test that decides "
        f"allows for {listing(allowed)}, and {deciding}."
    )


def why_errors_differ(model: Model, kind: GroupKind) -> str:
    """Why each term's deciding test is not the textbook's."""
    why = [
        f"Several results of one {kind.noun} are not several {kind.plural}: the textbook formula overrates "
        f"what they say about the {kind.noun}, and underrates what they say about age or whatever else "
        "varies within it."
    ] * bool(model.batch)
    why += ["The textbook formula lets the least precise observations count as much as the best."] * bool(
        model.spec.weights
    )
    return " ".join(why)
