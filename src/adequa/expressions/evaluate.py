"""The one evaluator of expressions: for derived columns, conditions, terms, curves, plots and predictions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from adequa.expressions.syntax import Apply, Name, Node, parse, text_comparison
from adequa.stats.arrays import Mask


def _condition(test: Callable[..., Any]) -> Callable[..., Any]:
    """A condition is 1 or 0, and a gap (NaN) where a value that it needs is one."""

    def apply(left: Any, right: Any) -> Any:
        return np.where(np.isnan(left) | np.isnan(right), np.nan, test(np.real(left), np.real(right)))

    return apply


def _equal(left: Any, right: Any) -> Any:
    # 165 / 300 must equal 0.55, although binary fractions may differ in the last place.
    return np.isclose(left, right, rtol=1e-13, atol=0)


def _not(value: Any) -> Any:
    return np.where(np.isnan(value), np.nan, value == 0)


def _and(left: Any, right: Any) -> Any:
    return np.where((left == 0) | (right == 0), 0.0, np.where(np.isnan(left) | np.isnan(right), np.nan, 1.0))


UNARY: dict[str, Callable[..., Any]] = {
    "-": np.negative,
    "+": np.positive,
    "not": _not,
    "log": np.log,
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": lambda value: value * np.sign(np.real(value)),  # keeps a complex step's derivative
}
BINARY: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "==": _condition(_equal),
    "!=": _condition(lambda left, right: ~_equal(left, right)),
    "<": _condition(lambda left, right: (left < right) & ~_equal(left, right)),
    ">": _condition(lambda left, right: (left > right) & ~_equal(left, right)),
    "<=": _condition(lambda left, right: (left < right) | _equal(left, right)),
    ">=": _condition(lambda left, right: (left > right) | _equal(left, right)),
    "and": _and,
    "or": lambda left, right: _not(_and(_not(left), _not(right))),
}


def evaluate(text: str, size: int, number: Callable[[str], Any], has_text: Callable[[str, str], Mask]) -> Any:
    """One value for each of `size` rows; NaN or infinity where the expression is undefined."""

    def value(node: Node) -> Any:
        if isinstance(node, Name):
            return number(node.name)
        if not isinstance(node, Apply):
            return node
        if comparison := text_comparison(node):
            return (has_text(*comparison) == (node.operation == "==")).astype(float)
        operations = UNARY if len(node.operands) == 1 else BINARY
        return operations[node.operation](*map(value, node.operands))

    if isinstance(tree := parse(text), Name):  # a search asks for plain columns thousands of times
        values = number(tree.name)
    else:
        with np.errstate(all="ignore"):
            values = value(tree)
    return values if np.ndim(values) else np.full(size, values)
