"""The registry of model families. A family only says what its terms are, or what its curve is."""

from collections.abc import Callable

from adequa.fitting.families import curves, mixtures, polynomials
from adequa.fitting.forms import CurveForm, LinearForm
from adequa.records.table import Observations
from adequa.stats.arrays import Floats
from adequa.study.schema import ModelSpec

# Each takes the model, the number columns that it reads, and the observations.
LINEAR_FAMILIES: dict[str, Callable[[ModelSpec, list[str], Observations], LinearForm]] = {
    "linear": polynomials.polynomial,
    "interactions": polynomials.polynomial,
    "quadratic": polynomials.polynomial,
    "polynomial": polynomials.polynomial,
    "terms": polynomials.listed_terms,
    "scheffe": mixtures.mixture,
    "osadebe": mixtures.mixture,
}
# These give starting values as well.
CURVE_FAMILIES: dict[str, Callable[[ModelSpec, list[str], Observations], tuple[CurveForm, Floats]]] = {
    **dict.fromkeys(curves.LAWS, curves.law),
    "nonlinear": curves.own_curve,
}
