"""The strength laws, with starting values from the data, and the user's own curve."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from adequa.expressions.syntax import quoted, substituted
from adequa.fitting.forms import CurveForm
from adequa.records.table import Observations
from adequa.stats.arrays import Floats
from adequa.study.schema import ModelSpec


@dataclass(frozen=True)
class Law:
    parameters: list[str]
    expression: str  # in x
    start: Callable[[Floats, Floats], list[float]]  # from x and y, by a fit that makes the law linear


def law(spec: ModelSpec, predictors: list[str], observations: Observations) -> tuple[CurveForm, Floats]:
    chosen = LAWS[spec.family]
    with np.errstate(all="ignore"):
        start = np.array(chosen.start(observations.columns.numbers[predictors[0]], observations.response))
    return _form(chosen.parameters, chosen.expression, {"x": quoted(predictors[0])}), start


def own_curve(spec: ModelSpec, _: list[str], __: Observations) -> tuple[CurveForm, Floats]:
    start = spec.start or {}
    return _form(list(start), spec.expression or "", {}), np.array(list(start.values()))


def _form(parameters: list[str], expression: str, columns: dict[str, str]) -> CurveForm:
    numbered = {name: f"`#{index}`" for index, name in enumerate(parameters)}
    return CurveForm(parameters, substituted(expression, numbered | columns))


def _regress(target: Floats, *columns: Floats) -> Floats:
    """Least squares on the rows where all is defined."""
    table = np.column_stack([*columns, target])
    table = table[np.isfinite(table).all(1)]
    lengths = np.linalg.norm(table[:, :-1], axis=0) + 1e-300
    return np.linalg.lstsq(table[:, :-1] / lengths, table[:, -1])[0] / lengths


def _exponential(x: Floats, y: Floats) -> list[float]:
    """c and r of y = c · exp(r x)."""
    sign = np.sign(y.mean())
    log_size, rate = _regress(np.log(sign * y), np.ones_like(x), x)
    return [sign * np.exp(log_size), rate]


def _abrams(x: Floats, y: Floats) -> list[float]:
    size, rate = _exponential(x, y)
    return [size, np.exp(-rate)]


def _bolomey(x: Floats, y: Floats) -> list[float]:
    intercept, slope = _regress(y, np.ones_like(x), 1 / x)
    return [slope, -intercept / slope]


LAWS = {
    "abrams": Law(["A", "B"], "A / B^x", _abrams),
    "bolomey": Law(["K", "k"], "K * (1 / x - k)", _bolomey),
    "feret": Law(["K"], "K * x^2", lambda x, y: list(_regress(y, x**2))),
    "aci209": Law(["a", "b"], "x / (a + b * x)", lambda t, y: list(_regress(np.ones_like(t), y / t, y))),
    "fib": Law(
        ["f28", "s"], "f28 * exp(s * (1 - sqrt(28 / x)))", lambda t, y: _exponential(1 - np.sqrt(28 / t), y)
    ),
}
