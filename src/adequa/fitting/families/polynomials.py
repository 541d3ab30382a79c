"""Polynomials in the predictors, and sums of terms that the study lists."""

from itertools import combinations, combinations_with_replacement

from adequa.expressions.syntax import quoted
from adequa.fitting.forms import LinearForm, Variable
from adequa.records.table import Observations
from adequa.stats.monomials import Monomial
from adequa.study.schema import ModelSpec


def polynomial(spec: ModelSpec, predictors: list[str], _: Observations) -> LinearForm:
    degree = spec.degree or (1 if spec.family == "linear" else 2)
    choose = combinations if spec.family == "interactions" else combinations_with_replacement
    monomials: list[Monomial] = [
        monomial
        for order in range(0 if spec.intercept else 1, degree + 1)
        for monomial in sorted(choose(range(len(predictors)), order), key=lambda each: -len(set(each)))
    ]
    return LinearForm([Variable(name, quoted(name)) for name in predictors], monomials, polynomial=True)


def listed_terms(spec: ModelSpec, _: list[str], __: Observations) -> LinearForm:
    variables = [Variable(text, text) for text in spec.terms or []]
    intercept: list[Monomial] = [()] if spec.intercept else []
    return LinearForm(variables, intercept + [(index,) for index in range(len(variables))])
