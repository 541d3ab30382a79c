"""The three shapes that a model can have. The fit, the plots and `predict` all evaluate them here."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from adequa.expressions.evaluate import evaluate
from adequa.expressions.syntax import FUNCTIONS, Name, columns_in, is_level, parse, quoted
from adequa.stats.arrays import Floats, row_blocks
from adequa.stats.curve_fit import Curve, jacobian
from adequa.stats.monomials import Design, Monomial, containment, product_text
from adequa.stats.pruning import Terms

if TYPE_CHECKING:
    from adequa.records.table import Columns

MOST_TERMS = 2000

# A block of rows, the model's values there, and their derivatives (one line for each coefficient).
Block = tuple[slice, Floats, Floats]


class Variable(Struct, frozen=True):
    """One of the quantities that terms are products of. The fit sets its centre and scale."""

    name: str
    expression: str
    centre: float = 0.0
    scale: float = 1.0
    factor: str | None = None  # the factor that it marks one level of


class LinearForm(Struct, frozen=True, tag=True):
    """A sum of coefficients times products of variables."""

    variables: list[Variable]
    monomials: list[Monomial]
    polynomial: bool = False  # a polynomial in the predictors themselves, tested in coded units
    components: int = 0  # this many leading variables are the shares of a mixture
    helpers: dict[str, str] = {}

    @property
    def names(self) -> list[str]:
        names = [variable.name for variable in self.variables]
        return [product_text(monomial, names, "*") or "intercept" for monomial in self.monomials]

    @property
    def expression(self) -> str:
        bracketed = [_operand(variable.expression) for variable in self.variables]
        products = [product_text(monomial, bracketed, " * ") for monomial in self.monomials]
        return " + ".join(
            f"`#{index}` * {text}" if text else f"`#{index}`" for index, text in enumerate(products)
        )

    def values(self, columns: "Columns") -> dict[int, Floats]:
        """The variables in use, in natural units."""
        numbers = dict(columns.numbers)
        for name, text in self.helpers.items():
            numbers[name] = _evaluate(text, columns, numbers)
        used = sorted({v for monomial in self.monomials for v in monomial})
        return {v: _evaluate(self.variables[v].expression, columns, numbers) for v in used}

    def design(self, columns: "Columns") -> Design:
        centres, scales = [v.centre for v in self.variables], [v.scale for v in self.variables]
        return Design(columns.size, self.values(columns), centres, scales, self.monomials)

    def blocks(self, columns: "Columns", coefficients: Floats) -> Iterator[Block]:
        design = self.design(columns)
        for rows in row_blocks(columns.size, len(coefficients)):
            block = design.block(rows)
            yield rows, coefficients @ block, block

    def terms(self) -> tuple[list[str], Terms]:
        """Each term's name, and how the terms relate."""
        grouped: dict[object, tuple[str, list[int]]] = {}
        for column, (monomial, name) in enumerate(zip(self.monomials, self.names, strict=True)):
            factor = self.variables[monomial[0]].factor if monomial else None
            grouped.setdefault(factor or column, (factor or name, []))[1].append(column)
        leading = [self.monomials[columns[0]] for _, columns in grouped.values()]
        testable = [
            len(monomial) > 1 or (bool(monomial) and monomial[0] >= self.components) for monomial in leading
        ]
        terms = Terms([columns for _, columns in grouped.values()], np.array(testable), containment(leading))
        return [name for name, _ in grouped.values()], terms

    def with_factors(self, levels: Mapping[str, Sequence[str]]) -> "LinearForm":
        """With a term for each factor. Its first level is the reference."""
        dummies = [
            Variable(f"{factor}[{level}]", is_level(factor, level), factor=factor)
            for factor, own in levels.items()
            for level in own[1:]
        ]
        added = [(len(self.variables) + index,) for index in range(len(dummies))]
        return replace(self, variables=self.variables + dummies, monomials=self.monomials + added)

    def keeping(self, columns: list[int]) -> "LinearForm":
        return replace(self, monomials=[self.monomials[column] for column in columns])


class CurveForm(Struct, frozen=True, tag=True):
    """An expression that is not linear in its parameters, which it calls `#0`, `#1`, ..."""

    names: list[str]
    expression: str
    helpers: dict[str, str] = {}

    def curve(self, columns: "Columns") -> Curve:
        def values(parameters: Any) -> Any:
            named = {f"#{index}": value for index, value in enumerate(parameters)}
            return _evaluate(self.expression, columns, ChainMap(named, columns.numbers))

        return values

    def blocks(self, columns: "Columns", coefficients: Floats) -> Iterator[Block]:
        curve = self.curve(columns)
        yield slice(0, columns.size), curve(coefficients), jacobian(curve, coefficients)

    def terms(self) -> tuple[list[str], Terms]:
        p = len(self.names)
        return self.names, Terms([[column] for column in range(p)], np.ones(p, bool), np.zeros((p, p), bool))


class GivenForm(Struct, frozen=True, tag=True):
    """Values predicted elsewhere. It has no coefficients that we know."""

    column: str
    names: list[str] = []
    helpers: dict[str, str] = {}

    @property
    def expression(self) -> str:
        return quoted(self.column)

    def blocks(self, columns: "Columns", coefficients: Floats) -> Iterator[Block]:
        yield slice(0, columns.size), columns.numbers[self.column], np.empty((0, columns.size))

    def terms(self) -> tuple[list[str], Terms]:
        return [], Terms([], np.zeros(0, bool), np.zeros((0, 0), bool))


Form = LinearForm | CurveForm | GivenForm


def columns_read(form: Form) -> tuple[list[str], list[str]]:
    """The number columns and the label columns that a form needs; pruning may have freed some."""
    numbers: dict[str, None] = {}
    labels: dict[str, None] = {}
    made = {f"#{index}" for index in range(len(form.names))}
    if isinstance(form, LinearForm):
        used = sorted({v for monomial in form.monomials for v in monomial})
        texts = [*form.helpers.items(), *(("", form.variables[v].expression) for v in used)]
    else:
        texts = [("", form.expression)]
    for name, text in texts:
        numbers |= {column: None for column in columns_in(text)[0] if column not in made}
        labels |= dict.fromkeys(columns_in(text)[1])
        made.add(name)
    return list(numbers), list(labels)


def coordinates(form: Form, predictors: list[str], columns: "Columns") -> dict[str, Floats]:
    """What the data's range is measured in: a mixture's shares, or else the columns that are there."""
    if isinstance(form, LinearForm) and form.components:
        values = form.values(columns)
        return {form.variables[v].name: values[v] for v in range(form.components)}
    names = [*columns_read(form)[0], *predictors]
    return {name: columns.numbers[name] for name in names if name in columns.numbers}


def _evaluate(text: str, columns: "Columns", numbers: Mapping[str, Any]) -> Any:
    return evaluate(text, columns.size, numbers.__getitem__, columns.has_text)


def _operand(text: str) -> str:
    tree = parse(text)
    return text if isinstance(tree, Name) or getattr(tree, "operation", "") in FUNCTIONS else f"({text})"
