"""A list of steps, each one number worked out from those before it."""

from collections.abc import Mapping, Sequence

import numpy as np

from adequa.expressions.evaluate import evaluate
from adequa.expressions.syntax import Apply, Name, Node, parse, text_comparison
from adequa.expressions.trees import rewritten, written
from adequa.records.guide import Field, Step
from adequa.stats.arrays import Floats, Mask
from adequa.stats.distributions import t_critical
from adequa.study.columns import folded

TERMS_A_STEP = 30  # a spreadsheet's formula may only be so long


class Arithmetic:
    """Each method adds a step, unless an equal one is there, and returns its name."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self.steps = [Step(own.title, "input") for own in fields]
        self.matrices: list[list[list[float]]] = []
        self.scope = {own.name: f"s{index}" for index, own in enumerate(fields) if not own.levels}
        self._factors = {
            own.name: (f"s{index}", own.levels) for index, own in enumerate(fields) if own.levels
        }
        self._known: dict[str, str] = {}

    def has(self, numbers: Sequence[str], labels: Sequence[str]) -> bool:
        return set(numbers) <= set(self.scope) and set(labels) <= set(self._factors)

    def add(self, what: str, expression: str, anew: bool = False) -> str:
        """`expression` is in the names of steps."""
        tree = parse(expression)
        if isinstance(tree, Name) and not anew:
            return tree.name
        if anew or expression not in self._known:
            self._known[expression] = self._append(Step(what, "expression", written(tree)))
        return self._known[expression]

    def translated(self, text: str, names: Mapping[str, str] = {}) -> str:
        """An expression of the study, in steps. `names` gives expressions for names beyond the fields."""

        def put(node: Node) -> Node | None:
            if comparison := text_comparison(node):
                assert isinstance(node, Apply)
                step, levels = self._factors[comparison[0]]
                place = next(
                    (i for i, own in enumerate(levels) if folded(own) == folded(comparison[1])), len(levels)
                )
                return Apply(node.operation, (Name(step), float(place)))
            return parse(names.get(node.name) or self.scope[node.name]) if isinstance(node, Name) else None

        return written(rewritten(parse(text), put))

    def total(self, what: str, terms: Sequence[str]) -> str:
        found = ""
        for start in range(0, len(terms), TERMS_A_STEP):
            found = self.add(what, " + ".join(filter(None, [found, *terms[start : start + TERMS_A_STEP]])))
        return found or self.add(what, "0")

    def larger(self, what: str, one: str, other: str) -> str:
        return self._append(Step(what, "larger", operands=self._places(what, one, other)))

    def otherwise(self, what: str, one: str, other: str) -> str:
        return self._append(Step(what, "otherwise", operands=self._places(what, one, other)))

    def t(self, what: str, tail: float, df: str) -> str:
        return self._append(Step(what, "t", operands=self._places(what, repr(tail), df)))

    def product(self, what: str, run: Sequence[str], one: Floats, other: Floats) -> str:
        """(xA)·(xB) for a run of steps x that follow each other."""
        if not run:
            return self.add(what, "0")
        matrices = [self._matrix(own) for own in (one, other)]
        return self._append(
            Step(what, "product", operands=[place(run[0]), place(run[-1])], matrices=matrices)
        )

    @np.errstate(all="ignore")
    def carried_out(self, inputs: Sequence[float]) -> list[float | None]:
        """Every step's value, which a workbook shows until it is recalculated."""
        values = np.full(len(self.steps), np.nan)
        values[: len(inputs)] = inputs
        for index, step in enumerate(self.steps[len(inputs) :], len(inputs)):
            one, other = values[step.operands or [0, 0]]
            if step.operation == "expression":
                value = evaluate(step.expression, 1, lambda name: values[place(name)], _no_text)[0]
            elif step.operation == "product":
                run = values[step.operands[0] : step.operands[1] + 1]
                value = np.dot(*(np.array(self.matrices[own]) @ run for own in step.matrices))
            elif step.operation == "t":
                value = t_critical(one, other)
            else:
                value = np.fmax(one, other) if step.operation == "larger" else other if np.isnan(one) else one
            values[index] = value if np.isfinite(value) else np.nan
        return [float(f"{own:.10g}") if np.isfinite(own) else None for own in values.round(12) + 0.0]

    def _matrix(self, matrix: Floats) -> int:
        # What rounding leaves of a zero differs between machines.
        floor = 1e-13 * abs(matrix).max()
        rows = [
            [float(f"{own:.13g}") if abs(own) > floor else 0.0 for own in row] for row in matrix.T.tolist()
        ]
        if rows not in self.matrices:
            self.matrices.append(rows)
        return self.matrices.index(rows)

    def _places(self, what: str, *expressions: str) -> list[int]:
        return [place(self.add(what, own)) for own in expressions]

    def _append(self, step: Step) -> str:
        self.steps.append(step)
        return f"s{len(self.steps) - 1}"


def place(step: str) -> int:
    return int(step[1:])


def literal(value: float) -> str:
    """A number as an operand."""
    return f"({float(value):.15g})"


def _no_text(*_: str) -> Mask:
    raise AssertionError("a level enters a step as a number")
