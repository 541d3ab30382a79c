"""The strength laws, with starting values from the data, and the user's own curve."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from adequa.expressions.syntax import quoted, substituted
from adequa.families.family import Family
from adequa.families.forms import CurveForm
from adequa.stats.arrays import Floats

if TYPE_CHECKING:
    from adequa.study.schema import ModelSpec


def _law(
    description: str, parameters: list[str], expression: str, start: Callable[[Floats, Floats], list[float]]
) -> Family:
    """`expression` is in x. `start` takes x and y, and makes a fit in which the law is linear."""
    return Family(
        "curve",
        description,
        build=lambda _, columns: _form(parameters, expression, {"x": quoted(columns[0])}),
        size=lambda *_: len(parameters),
        optional_keys=("predictors",),
        start=start,
    )


def _own_curve(spec: "ModelSpec", _: list[str]) -> CurveForm:
    return _form(list(spec.start or {}), spec.expression or "", {})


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


def _aci209(t: Floats, y: Floats) -> list[float]:
    return list(_regress(np.ones_like(t), y / t, y))


def _fib(t: Floats, y: Floats) -> list[float]:
    return _exponential(1 - np.sqrt(28 / t), y)


FAMILIES = {
    "abrams": _law("Abrams' law", ["A", "B"], "A / B^x", _abrams),
    "bolomey": _law("Bolomey's law", ["K", "k"], "K * (1 / x - k)", _bolomey),
    "feret": _law("Féret's law", ["K"], "K * x^2", lambda x, y: list(_regress(y, x**2))),
    "aci209": _law("the ACI 209 strength-gain curve", ["a", "b"], "x / (a + b * x)", _aci209),
    "fib": _law("the fib strength-gain curve", ["f28", "s"], "f28 * exp(s * (1 - sqrt(28 / x)))", _fib),
    "nonlinear": Family(
        "curve",
        "a curve that the study defines",
        _own_curve,
        size=lambda spec, _: len(spec.start or {}),
        required_keys=("expression", "start"),
        optional_keys=("predictors", "transform"),
    ),
}
