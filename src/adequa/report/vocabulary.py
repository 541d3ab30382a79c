"""The words that the report uses for verdicts, families and tests."""

from adequa.formatting import BLANK, number, p_clause
from adequa.records.results import Test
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
    "outlier": "Outlier",
    "leverage": "Leverage",
    "cook": "Cook's distance",
    "shapiro_wilk": "Normality (Shapiro–Wilk)",
    "breusch_pagan": "Constant variance (Breusch–Pagan)",
    "durbin_watson": "Durbin–Watson",
    "robust_errors": "Robust errors",
    "joint_f": "Joint F",
    "equivalence": "Equivalence",
    "tracking": "Tracking",
    "paired_t": "Paired t (customary)",
    "variance_ratio": "Fisher's variance ratio (customary)",
}


def verdict_word(verdict: str | None) -> str:
    return verdict.replace("_", " ") if verdict else BLANK


def described(spec: ModelSpec) -> str:
    order = (spec.order or "").replace("_", " ")
    family = spec.definition.description.format(degree=spec.degree, k=spec.k, order=order)
    return "".join(
        [
            family.replace("a ", "a pruned ", 1) if spec.prune and family.startswith("a ") else family,
            " in pseudo components" if spec.vertices else "",
            "" if spec.intercept else " without an intercept",
            f" for the {spec.scale.words} of the response" if spec.transform else "",
            " after pruning" if spec.prune and not family.startswith("a ") else "",
        ]
    )


def yes_no(answer: bool | None) -> str:
    return BLANK if answer is None else "yes" if answer else "no"


def f_clause(test: Test) -> str:
    """'F(3, 26) = 41.2, p < 0.001'."""
    return f"F({test.df[0]}, {test.df[1]}) = {number(test.statistic, 3)}, {p_clause(test.p, test.level)}"
