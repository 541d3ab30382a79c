"""Scheffé's mixture polynomials, in real shares or pseudo components. Osadebe's is the real quadratic."""

from itertools import combinations

import numpy as np

from adequa.errors import InputError, listing
from adequa.expressions.syntax import quoted
from adequa.fitting.forms import LinearForm, Variable
from adequa.records.table import Observations
from adequa.stats.least_squares import dependent_columns
from adequa.stats.monomials import Monomial
from adequa.study.schema import ModelSpec


def mixture(spec: ModelSpec, components: list[str], _: Observations) -> LinearForm:
    q = len(components)
    if spec.vertices:
        names = symbols = [f"X{index + 1}" for index in range(q)]
        helpers = _pseudo_components(spec.vertices, components, symbols)
    else:
        prefix = _unused("z_", components)
        names, symbols = components, [prefix + name for name in components]
        helpers = _shares(symbols, components)
    variables = [Variable(name, quoted(symbol)) for name, symbol in zip(names, symbols, strict=True)]
    highest = {"linear": 1, "special_cubic": 3, "cubic": 3, "centroid": q}.get(spec.order or "", 2)
    monomials: list[Monomial] = [
        each for order in range(1, highest + 1) for each in combinations(range(q), order)
    ]
    if spec.order == "cubic":
        for i, j in combinations(range(q), 2):
            monomials.append((i, j, len(variables)))
            variables.append(
                Variable(f"({names[i]}-{names[j]})", f"{quoted(symbols[i])} - {quoted(symbols[j])}")
            )
    return LinearForm(variables, monomials, components=q, helpers=helpers)


def refuse_negative_components(components: list[str], observations: Observations) -> None:
    for name in components:
        if len(negative := np.flatnonzero(observations.columns.numbers[name] < 0)):
            rows = observations.listing(negative)
            raise InputError(
                f"the mixture component '{name}' is negative in {rows}. Correct or exclude the row."
            )


def _shares(symbols: list[str], amounts: list[str]) -> dict[str, str]:
    total = " + ".join(map(quoted, amounts))
    return {symbol: f"{quoted(amount)} / ({total})" for symbol, amount in zip(symbols, amounts, strict=True)}


def _pseudo_components(
    vertices: list[list[float]], components: list[str], symbols: list[str]
) -> dict[str, str]:
    matrix = np.array(vertices).T
    if matrix.min() < 0:
        raise InputError("a vertex has a negative component. Write each of the `vertices` as a real mix.")
    if len(dependent := dependent_columns(matrix)):
        raise InputError(
            f"the `vertices` are singular: of numbers {listing(list(dependent + 1))}, one is a blend or a "
            "multiple of the others. Give mixes that no blend of the others can make."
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
