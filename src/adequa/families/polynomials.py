"""Polynomials in the predictors, and sums of terms that the study lists."""

from itertools import combinations, combinations_with_replacement
from math import comb
from typing import TYPE_CHECKING

from adequa.families.family import Family
from adequa.families.forms import MOST_TERMS, LinearForm, Variable, predictor_variable
from adequa.stats.monomials import Monomial

if TYPE_CHECKING:
    from adequa.study.schema import ModelSpec

KEYS = ("predictors", "prune", "intercept", "transform", "by_factor")


def _polynomial(description: str, degree: int | None, powers: bool = True) -> Family:
    """Every product up to a degree, by default the model's own. Without `powers` there are no squares."""
    choose = combinations_with_replacement if powers else combinations

    def build(spec: "ModelSpec", predictors: list[str]) -> LinearForm:
        monomials: list[Monomial] = [
            monomial
            for order in range(0 if spec.intercept else 1, (degree or spec.degree or 1) + 1)
            for monomial in sorted(choose(range(len(predictors)), order), key=lambda each: -len(set(each)))
        ]
        variables = [predictor_variable(name, spec, spec.intercept) for name in predictors]
        return LinearForm(variables, monomials, polynomial=True)

    def size(spec: "ModelSpec", k: int) -> int:
        return comb(k + min(degree or spec.degree or 1, MOST_TERMS), k) - (0 if powers else k)

    keys = (*KEYS, "log", "grow") if degree == 2 else (*KEYS, "log")
    return Family("polynomial", description, build, size, () if degree else ("degree",), keys)


def _listed_terms(spec: "ModelSpec", _: list[str]) -> LinearForm:
    variables = [Variable(text, text, spec.intercept) for text in spec.terms or []]
    intercept: list[Monomial] = [()] if spec.intercept else []
    return LinearForm(variables, intercept + [(index,) for index in range(len(variables))])


FAMILIES = {
    "linear": _polynomial("a linear model", 1),
    "interactions": _polynomial("a linear model with two-factor interactions", 2, powers=False),
    "quadratic": _polynomial("a quadratic response surface", 2),
    "polynomial": _polynomial("a polynomial of degree {degree}", None),
    "terms": Family(
        "terms",
        "a sum of listed terms",
        _listed_terms,
        size=lambda spec, _: 1 + len(spec.terms or []),
        required_keys=("terms",),
        optional_keys=KEYS,
    ),
}
