"""Scheffé's mixture polynomials, in real shares or pseudo components. Osadebe's is the real quadratic."""

from itertools import combinations
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from adequa.errors import InputError, listing
from adequa.expressions.syntax import quoted
from adequa.families.family import Family
from adequa.families.forms import LinearForm, Variable, predictor_variable
from adequa.stats.arrays import Floats
from adequa.stats.least_squares import dependent_columns
from adequa.stats.monomials import Monomial

if TYPE_CHECKING:
    from adequa.study.schema import ModelSpec

KEYS = ("predictors", "prune", "transform", "by_factor", "process", "log")
# For each order, the most components in one product.
ORDERS = {"linear": 1, "quadratic": 2, "special_cubic": 3, "cubic": 3, "centroid": None}


def _mixture(spec: "ModelSpec", columns: list[str]) -> LinearForm:
    components = [name for name in columns if name not in (spec.process or [])]
    q = len(components)
    if spec.vertices:
        names = symbols = [f"X{index + 1}" for index in range(q)]
        helpers = _pseudo_components(spec.vertices, components, symbols)
    else:
        prefix = _unused("z_", components)
        names, symbols = components, [prefix + name for name in components]
        helpers = _shares(symbols, components)
    variables = [Variable(name, quoted(symbol)) for name, symbol in zip(names, symbols, strict=True)]
    monomials: list[Monomial] = [each for order in _orders(spec, q) for each in combinations(range(q), order)]
    if spec.order == "cubic":
        for i, j in combinations(range(q), 2):
            monomials.append((i, j, len(variables)))
            variables.append(
                Variable(f"({names[i]}-{names[j]})", f"{quoted(symbols[i])} - {quoted(symbols[j])}")
            )
    blend = list(monomials)
    for name in spec.process or []:
        monomials += [(*monomial, len(variables)) for monomial in blend]
        variables.append(predictor_variable(name, spec, centred=True))
    return LinearForm(variables, monomials, components=q, helpers=helpers)


def rounding_slack(vertices: list[list[float]], decimals: int) -> Floats:
    """How far each pseudo component can move when a mix is typed to so many decimals."""
    matrix = np.array(vertices).T
    varies = np.ptp(matrix, axis=1) > 0  # a part that is always 1 is exact
    return np.abs(np.linalg.inv(matrix)) @ varies * (0.5 * 10.0**-decimals)


def _orders(spec: "ModelSpec", q: int) -> range:
    return range(1, (ORDERS[spec.order or "quadratic"] or q) + 1)


def _size(spec: "ModelSpec", k: int) -> int:
    process = len(spec.process or [])
    q = max(k - process, 0)
    blend = sum(comb(q, order) for order in _orders(spec, q)) + comb(q, 2) * (spec.order == "cubic")
    return blend * (1 + process)


def _shares(symbols: list[str], amounts: list[str]) -> dict[str, str]:
    total = " + ".join(map(quoted, amounts))
    return {symbol: f"{quoted(amount)} / ({total})" for symbol, amount in zip(symbols, amounts, strict=True)}


def _pseudo_components(
    vertices: list[list[float]], components: list[str], symbols: list[str]
) -> dict[str, str]:
    matrix = np.array(vertices).T
    if matrix.min() < 0:
        raise InputError(
            "a vertex has a negative component. Write each of the `vertices` as a real mix.", key="vertices"
        )
    if len(dependent := dependent_columns(matrix)):
        raise InputError(
            f"the `vertices` are singular: of numbers {listing(list(dependent + 1))}, one is a blend or a "
            "multiple of the others, as when two components always keep one proportion. If the table has the "
            "pseudo components, list those as `predictors` and drop `vertices`. Else add such components "
            "together under `derived`, and give one vertex fewer.",
            key="vertices",
        )
    prefix = _unused("u", components)
    amounts = {
        f"{prefix}{index + 1}": " + ".join(
            f"{weight:.13g} * {quoted(name)}"
            for weight, name in zip(weights, components, strict=True)
            if abs(weight) > 1e-12 * np.abs(weights).max()
        ).replace("+ -", "- ")
        for index, weights in enumerate(np.linalg.inv(matrix))
    }
    return amounts | _shares(symbols, list(amounts))


def _unused(prefix: str, names: list[str]) -> str:
    while any(
        name.startswith(prefix) and (name[len(prefix) :] in names or name[len(prefix) :].isdigit())
        for name in names
    ):
        prefix = prefix[0] + prefix
    return prefix


FAMILIES = {
    "scheffe": Family(
        "mixture", "Scheffé's {order} mixture polynomial", _mixture, _size, ("order",), (*KEYS, "vertices")
    ),
    "osadebe": Family("mixture", "Osadebe's mixture model", _mixture, _size, (), KEYS),
}
