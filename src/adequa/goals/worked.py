"""One prediction in numbers alone, with as many digits as a pocket calculator needs to arrive at it."""

import numpy as np

from adequa.expressions.evaluate import evaluate
from adequa.expressions.syntax import Apply, Name, Node, parse, text_comparison
from adequa.expressions.trees import rewritten, written
from adequa.goals.responses import Modelled
from adequa.records.goals import Mix
from adequa.records.guide import Worked
from adequa.study.columns import folded

MOST_TERMS = 45
AGREEMENT = 2e-4  # of the prediction, where the equation as printed does not give four digits


def worked(response: Modelled, mix: Mix) -> Worked | None:
    """None for an equation that nobody would work through by hand."""
    model = response.results.models[response.model.name]
    if model.formula is None or len(model.terms) > MOST_TERMS:
        return None
    formula = model.formula

    def with_digits(digits: int) -> Worked:
        values, helpers = dict(mix.setting), []
        for name, text in formula.helpers.items():
            tree = _in_numbers(parse(text), values, digits + 1)
            values[name] = value = (
                _rounded(_value(tree), digits) if abs(_value(tree)) > 10.0**-digits else 0.0
            )
            helpers.append((name, written(tree), written(_number(value))))
        tree = _in_numbers(parse(formula.printed), values, 17)
        terms = (
            []
            if model.spec.definition.kind == "curve"
            else [_rounded(own, digits + 1) for own in _terms(tree)]
        )
        products = " + ".join(map(repr, terms)).replace("+ -", "- ") if len(terms) > 1 else ""
        return Worked(mix, helpers, written(tree), products, sum(terms) if terms else _value(tree))

    wanted = response.model.spec.scale.forward(np.array([mix.predicted[response.name].value], float))[0]
    attempts = [with_digits(digits) for digits in range(4, 10)]
    agreeing = [own for own in attempts if f"{own.total:.4g}" == f"{wanted:.4g}"]
    near = [own for own in attempts if abs(own.total - wanted) <= AGREEMENT * abs(wanted)]
    return (agreeing or near or attempts[-1:])[0]


def _in_numbers(tree: Node, values: dict[str, float | str], digits: int) -> Node:
    def put(node: Node) -> Node | None:
        if comparison := text_comparison(node):
            assert isinstance(node, Apply)
            return float(
                (folded(str(values[comparison[0]])) == folded(comparison[1])) == (node.operation == "==")
            )
        if isinstance(node, Name):
            return _number(_rounded(float(values[node.name]), 8))
        return _rounded(node, digits) if isinstance(node, float) else None

    return rewritten(tree, put)


def _terms(tree: Node) -> list[float]:
    if isinstance(tree, Apply) and tree.operation in ("+", "-") and len(tree.operands) == 2:
        left, right = tree.operands
        return [*_terms(left), _value(right) * (1 if tree.operation == "+" else -1)]
    return [_value(tree)]


def _number(value: float) -> Node:
    return Apply("-", (-value,)) if value < 0 else value


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:z.{digits}g}")


def _value(tree: Node) -> float:
    return float(evaluate(written(tree), 1, lambda _: np.nan, lambda *_: np.zeros(1, bool))[0])
