"""The three shapes that a model can have. The fit, the plots and `predict` all evaluate them here."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from adequa.expressions.evaluate import evaluate
from adequa.expressions.syntax import FUNCTIONS, Name, columns_in, is_level, parse, quoted
from adequa.stats.arrays import Floats, Mask, row_blocks
from adequa.stats.curve_fit import Curve, jacobian
from adequa.stats.monomials import Design, Monomial, containment, product_text
from adequa.stats.terms import Terms

if TYPE_CHECKING:
    from adequa.records.table import Columns
    from adequa.study.schema import ModelSpec

MOST_TERMS = 2000

# A block of rows, the model's values there, and their derivatives (one line for each coefficient).
Block = tuple[slice, Floats, Floats]


class Variable(Struct, frozen=True):
    """One of the quantities that terms are products of. The fit sets its centre and scale."""

    name: str
    expression: str
    centred: bool = False  # shifting it leaves the span of the model as it is
    centre: float = 0.0
    scale: float = 1.0
    factor: str | None = None  # the factor that it marks one level of


def predictor_variable(name: str, spec: "ModelSpec", centred: bool) -> Variable:
    """A column as it is, or its logarithm if the model asks for that."""
    if name in (spec.log or []):
        return Variable(f"log({name})", f"log({quoted(name)})", centred)
    return Variable(name, quoted(name), centred)


class LinearForm(Struct, frozen=True, tag=True, dict=True):
    """A sum of coefficients times products of variables."""

    variables: list[Variable]
    monomials: list[Monomial]
    polynomial: bool = False  # a polynomial in the predictors themselves, tested in coded units
    components: int = 0  # this many leading variables are the shares of a mixture
    helpers: dict[str, str] = {}

    @cached_property
    def names(self) -> list[str]:
        names = [variable.name for variable in self.variables]
        return [product_text(monomial, names, "*") or "intercept" for monomial in self.monomials]

    @cached_property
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
        has_text = _has_text(columns)
        return {
            v: evaluate(self.variables[v].expression, columns.size, numbers.__getitem__, has_text)
            for v in used
        }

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
        symbols = [variable.name for variable in self.variables]
        grouped: dict[object, tuple[str, list[int]]] = {}
        for column, (monomial, name) in enumerate(zip(self.monomials, self.names, strict=True)):
            if factor := self.variables[monomial[-1]].factor if monomial else None:
                name = "*".join(filter(None, [product_text(monomial[:-1], symbols, "*"), factor]))
            grouped.setdefault((monomial[:-1], factor) if factor else column, (name, []))[1].append(column)
        leading = [self.monomials[columns[0]] for _, columns in grouped.values()]
        testable = [
            len(monomial) > 1 or (bool(monomial) and monomial[0] >= self.components) for monomial in leading
        ]
        terms = Terms([columns for _, columns in grouped.values()], np.array(testable), containment(leading))
        return [name for name, _ in grouped.values()], terms

    def with_factors(self, levels: Mapping[str, Sequence[str]], crossed: bool) -> "LinearForm":
        """With a term for each factor, from its first level; and if `crossed`, its product with each term."""
        dummies = [
            Variable(f"{factor}[{level}]", is_level(factor, level), factor=factor)
            for factor, own in levels.items()
            for level in own[1:]
        ]
        # A mixture's shares sum to 1, so their products with a factor hold the factor's own term already.
        partners: list[Monomial] = [] if crossed and self.components else [()]
        partners += filter(None, self.monomials) if crossed else []
        added = [(*own, len(self.variables) + index) for own in partners for index in range(len(dummies))]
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
    if isinstance(form, LinearForm):
        made = set()
        used = sorted({v for monomial in form.monomials for v in monomial})
        texts = [*form.helpers.items(), *(("", form.variables[v].expression) for v in used)]
    else:
        made, texts = {f"#{index}" for index in range(len(form.names))}, [("", form.expression)]
    for name, text in texts:
        numbers |= {column: None for column in columns_in(text)[0] if column not in made}
        labels |= dict.fromkeys(columns_in(text)[1])
        made.add(name)
    return list(numbers), list(labels)


def coordinates(form: Form, spec: "ModelSpec", columns: "Columns") -> dict[str, Floats]:
    """What the data's range is measured in: a mixture's shares, and the other columns that are there."""
    found: dict[str, Floats] = {}
    names = [*columns_read(form)[0], *(spec.predictors or [])]
    if isinstance(form, LinearForm) and form.components:
        values = form.values(columns)
        found = {form.variables[v].name: values[v] for v in range(form.components)}
        names = spec.process or []
    return found | {name: columns.numbers[name] for name in names if name in columns.numbers}


def _has_text(columns: "Columns") -> Callable[[str, str], Mask]:
    """As `Columns.has_text`, but in one pass over a factor's levels however many of them are asked for."""
    matchers = {name: labels.matcher() for name, labels in columns.labels.items()}
    return lambda name, text: matchers[name](text)


def _evaluate(text: str, columns: "Columns", numbers: Mapping[str, Any]) -> Any:
    return evaluate(text, columns.size, numbers.__getitem__, columns.has_text)


def _operand(text: str) -> str:
    tree = parse(text)
    return text if isinstance(tree, Name) or getattr(tree, "operation", "") in FUNCTIONS else f"({text})"
