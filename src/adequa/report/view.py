"""A response, or one of its models, as the sections see it: its records, its names and its labels."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np

from adequa.errors import listing
from adequa.formatting import SUPERSCRIPTS, number, raised, short, titled, with_unit
from adequa.records.details import ModelDetail
from adequa.records.experiment import Experiment
from adequa.records.results import Coefficient, Model, Results, Verdict
from adequa.records.table import FURTHER_ROW, Columns, LeftOut, Observations
from adequa.report.document import Heading, Ref
from adequa.report.fonts import lacking
from adequa.report.inputs import AnalysedResponse
from adequa.report.twins import standing_forms
from adequa.study.columns import derived_name

LEVELS: tuple[Literal[1, 2, 3], ...] = (1, 2, 3)
LONG_NAME, LONG_EQUATION = 30, 600  # characters
# A name that can stand in an equation as it is. y and the capitals are taken, by the response and the coding.
PLAIN_NAME = re.compile(r"[a-xz]|[A-Za-z][0-9]+|[A-Za-z]{2,8}")
SYMBOL = re.compile(r"([A-Za-z])([0-9]+)")
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def lowered(symbol: str) -> str:
    """x1 as x₁. Any other name stays as it is."""
    return symbol.translate(SUBSCRIPTS) if SYMBOL.fullmatch(symbol) else symbol


def cell_text(columns: Columns, name: str, index: int) -> str:
    """One value of a number column or a label column, as it was typed."""
    return (
        columns.labels[name].at(index) if name in columns.labels else short(columns.numbers[name][index], 7)
    )


def product(term: str) -> str:
    """x₁*x₂^2 as x₁x₂², and water*log(age) as water × ln(age)."""
    term = re.sub(r"(?:\^|\*\*) ?(\d+)(?![\d.])", lambda power: power[1].translate(SUPERSCRIPTS), term)
    factors = [own.strip() for own in re.sub(r"\blog\(", "ln(", term).split("*")]
    are_symbols = all(re.fullmatch(r"(?:[A-Z]|[A-Za-z][₀-₉]+)[²³⁴-⁹]*", own) for own in factors)
    return ("" if are_symbols else " × ").join(factors)


def slugs(names: Iterable[str]) -> dict[str, str]:
    """A distinct name for each that is safe in a label and in a file name."""
    found: dict[str, str] = {}
    for name in names:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        slug = first = re.sub("[^a-z0-9]+", "-", plain).strip("-")[:40] or "model"
        count = 1
        while slug in found.values():
            count += 1
            slug = f"{first}-{count}"
        found[name] = slug
    return found


@dataclass(frozen=True)
class View:
    part: AnalysedResponse
    declared: frozenset[str]  # the study keys that the user set
    prefix: str = ""  # of every label, in a report of several responses
    folder: str = ""  # where its tables are, in such a report
    is_first: bool = True  # of its responses

    @property
    def results(self) -> Results:
        return self.part.results

    @property
    def observations(self) -> Observations:
        return self.part.dataset.fitted

    @property
    def response(self) -> str:
        return self.titled(self.results.response.name)

    def titled(self, column: str) -> str:
        """A column's name with its unit, unless the name holds it already."""
        return titled(column, self.part.dataset.units.get(column))

    def meaning(self, column: str) -> str:
        """`titled`, and how a derived column is computed."""
        derived = derived_name(column, self.part.study)
        return self.titled(column) + (f" = {self.part.study.derived[derived]}" if derived else "")

    def value(self, column: str, value: float | None, digits: int = 6, named: bool = False) -> str:
        """A column's value with its unit, unless it is `named` by a name that holds the unit."""
        is_told = named and self.titled(column) == raised(column)
        return with_unit(short(value, digits), None if is_told else self.part.dataset.units.get(column))

    def column_title(self, column: str, whole: bool = False) -> str:
        """For a table. A name too long for a heading gives way to its symbol, unless it is wanted `whole`."""
        if not (self.uses_symbols and column in self.symbols):
            return self.titled(column)
        symbol = lowered(self.symbols[column])
        if whole:
            return f"{symbol} = {self.titled(column)}"
        return symbol if len(column) > LONG_NAME else self.titled(column)

    def plotted(self, column: str) -> str:
        """For a figure. A name that no font here can draw gives way to its symbol."""
        return (
            lowered(self.symbols.get(column, "Level"))
            if lacking(self.titled(column))
            else self.titled(column)
        )

    @property
    def plotted_response(self) -> str:
        return "y" if lacking(self.response) else self.response

    def plotted_axis(self, kind: str) -> str:
        """`axis`, for a figure."""
        return f"{kind} y" if lacking(self.response) else self.axis(kind)

    @cached_property
    def ratio_note(self) -> str:
        """Says what the parts of a mix are ratios to, where one of them, or a binder of two, is always 1."""
        read = {**self.part.extract.columns.numbers, **self.observations.columns.numbers}
        mixtures = [model.spec.components for model in self.results.models.values() if model.spec.is_mixture]
        for parts in [*self.part.study.ratios.values(), *mixtures]:
            parts = [name for name in parts if name in read]
            for base in [*combinations(parts, 1), *combinations(parts, 2)]:
                others = [name for name in parts if name not in base and name in self.results.predictors]
                alike = len({len(read[name]) for name in base}) == 1
                if others and alike and np.allclose(np.nan_to_num(sum(read[own] for own in base), nan=1), 1):
                    are = "are ratios" if others[1:] else "is a ratio"
                    return (
                        f"The amount{'s' * bool(others[1:])} of {listing(others, 30)} {are} to "
                        f"{' plus '.join(base)}."
                    )
        return ""

    @property
    def names(self) -> list[str]:
        """The user's words that a figure may show."""
        levels = [name for factor, own in self.results.factors.items() for name in (factor, *own)]
        control = self.part.dataset.control
        levels += control.ids.present() if control and control.ids else []
        return [self.response, *map(self.titled, self.results.predictors), *levels]

    @property
    def experiment(self) -> Experiment | None:
        lead = self.results.selection.lead
        return self.part.details[lead].experiment if lead else None

    @property
    def rows_left_out(self) -> dict[str, int]:
        """How many rows of data were left out, for each reason. Totals and notes are no rows of data."""
        counts: dict[str, int] = {}
        if own := self.part.extract.filtered:
            removed = {"does not meet": own.unmet, "lacks a value for": own.count - own.unmet}
            counts = {
                f"{why} the condition {own.condition}": count for why, count in removed.items() if count
            }
        for group in self._lost:
            counts[group.reason] = counts.get(group.reason, 0) + len(group.rows)
        return counts

    @cached_property
    def total_left_out(self) -> int:
        """A row that lacks several values counts once."""
        rows = {(group.part, row) for group in self._lost for row in group.rows.tolist()}
        return len(rows) + (filtered.count if (filtered := self.part.extract.filtered) else 0)

    @property
    def _lost(self) -> list[LeftOut]:
        by_the_study = self.part.dataset.left_out[len(self.part.extract.left_out) :]
        return [group for group in by_the_study if group.reason != FURTHER_ROW]

    @cached_property
    def standing(self) -> dict[str, str]:
        return standing_forms(self.results)

    @cached_property
    def symbols(self) -> dict[str, str]:
        """x1, x2, ... for the number columns."""
        names = self.results.predictors
        letter = next(
            (each for each in "xvwq" if not any(re.fullmatch(rf"{each}\d+", name) for name in names)), "x"
        )
        return {name: f"{letter}{index + 1}" for index, name in enumerate(names)}

    @property
    def uses_symbols(self) -> bool:
        """Whether the columns' names are unfit for an equation."""
        given = {model.spec.column for model in self.results.models.values()}
        return not all(PLAIN_NAME.fullmatch(name) for name in self.results.predictors if name not in given)

    def axis(self, kind: str) -> str:
        """'Predicted Strength (MPa)', but not 'Measured Measured (MPa)'."""
        bare = re.sub(r"(?i)^(measured|observed)\b\s*", "", self.response)
        return f"{kind} {bare}".strip()

    def amount(self, value: float | None, digits: int = 3) -> str:
        """A value of the response, with its unit."""
        return with_unit(number(value, digits), self.results.response.unit)

    def label(self, name: str) -> str:
        return self.prefix + name

    def ref(self, name: str) -> Ref:
        return Ref(self.label(name))

    def heading(self, level: int, text: str, name: str) -> Heading:
        return Heading(LEVELS[level - 1 + bool(self.prefix)], text, self.label(name))

    def csv(self, name: str) -> str:
        return f"{self.folder}tables/{name}.csv"

    def model(self, name: str) -> "ModelView":
        return ModelView(self, name, slugs(self.results.models)[name])


@dataclass(frozen=True)
class ModelView:
    view: View
    name: str
    slug: str

    @property
    def model(self) -> Model:
        return self.view.results.models[self.name]

    @property
    def detail(self) -> ModelDetail:
        return self.view.part.details[self.name]

    @property
    def scale(self) -> str:
        """The response as the model was fitted to it."""
        spec = self.model.spec
        return f"{spec.scale.words} of {self.view.response}" if spec.transform else self.view.response

    @property
    def standing(self) -> str:
        """The candidate that speaks for all the forms of this model."""
        return self.view.standing[self.name]

    @property
    def verdict(self) -> Verdict:
        """The one verdict that the reader is given for this model, in whatever form."""
        return self.view.results.models[self.standing].verdict

    @cached_property
    def share_symbols(self) -> list[str]:
        """Of a mixture: X1, X2, ... for pseudo components, and z1, z2, ... for shares."""
        spec = self.model.spec
        names = [f"X{index + 1}" for index in range(len(spec.components))] if spec.is_mixture else []
        return names if spec.vertices or spec.components == names else [f"z{name[1:]}" for name in names]

    @cached_property
    def symbols(self) -> dict[str, str]:
        """The symbols that stand for columns and shares in this model's equation, if any do."""
        formula = self.model.formula
        if formula is None or self.model.spec.column:
            return {}
        is_long = len(formula.printed) > LONG_EQUATION and not formula.helpers
        is_long &= not all(SYMBOL.fullmatch(name) for name in formula.columns)
        shares = list(formula.helpers)[-len(self.share_symbols) :] if self.share_symbols else []
        columns = self.view.symbols if self.view.uses_symbols or is_long else {}
        return columns | dict(zip(shares, self.share_symbols, strict=True))

    @cached_property
    def coefficients(self) -> dict[str, Coefficient]:
        """As the tables test them, in coded units if there are any, and under their printed names."""
        if coded := self.detail.coded:
            return {product(name): each for name, each in coded.coefficients.items()}
        named = {self.term(name): each for name, each in self.model.coefficients.items()}
        return named if len(named) == len(self.model.coefficients) else self.model.coefficients

    def term(self, name: str) -> str:
        """A term's name in the symbols of the equation."""
        spec, own = self.model.spec, {name: name for name in self.view.results.predictors}
        names = spec.components if spec.is_mixture and not spec.vertices else self.share_symbols
        symbols = own | self.symbols | dict(zip(names, self.share_symbols, strict=True))
        return product(_replaced(name, {name: lowered(symbol) for name, symbol in symbols.items()}))

    def sentence(self, text: str) -> str:
        """A sentence about terms, with products written out, and symbols only for the longest names."""
        long_names = {name: lowered(own) for name, own in self.symbols.items() if len(name) > LONG_NAME}
        long_names |= {own: lowered(own) for own in self.share_symbols}
        phrases = {
            f"{name}^": f"({name})^" for name in self.view.results.predictors if not name.isidentifier()
        }
        terms = [name for name in [*self.model.terms, *self.model.factor_tests] if name in text]
        products = {
            name: product(_replaced(name, phrases)) for name in terms if re.search(r"[*^]|\blog\(", name)
        }
        return raised(_replaced(_replaced(text, products), long_names))

    def amount(self, value: float | None, digits: int = 4) -> str:
        """A value on the scale of the fit."""
        return number(value, digits) if self.model.spec.transform else self.view.amount(value, digits)

    def label(self, name: str) -> str:
        # Two hyphens, which no slug holds, keep one model's labels apart from another's.
        return self.view.label(f"{self.slug}--{name}")

    def ref(self, name: str) -> Ref:
        return Ref(self.label(name))

    def heading(self, text: str, name: str) -> Heading:
        return self.view.heading(2, text, f"{self.slug}--{name}")

    def csv(self, name: str) -> str:
        return self.view.csv(f"{self.slug}--{name}")


def _replaced(text: str, names: dict[str, str]) -> str:
    """With each of these names replaced, where it stands whole."""
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    whole = rf"`?(?<![\w.\[])({pattern})(?:(?<=\^)|(?![A-Za-z0-9_(\[]))`?"
    return re.sub(whole, lambda found: names[found[1]], text) if names else text
