"""A response, or one of its models, as the sections see it: its records, its names and its labels."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from adequa.formatting import number, with_unit
from adequa.records.details import ModelDetail
from adequa.records.results import Model, Results
from adequa.records.table import Observations
from adequa.report.document import Heading, Ref
from adequa.report.inputs import AnalysedResponse

LEVELS: tuple[Literal[1, 2, 3], ...] = (1, 2, 3)
LONG_NAME, LONG_EQUATION = 30, 600  # characters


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
        unit = self.part.dataset.units.get(column)
        return column if not unit or f"({unit})" in column or f"[{unit}]" in column else f"{column} ({unit})"

    @property
    def symbols(self) -> dict[str, str]:
        """x1, x2, ... for the number columns, where their names would be too long."""
        names = self.results.predictors
        letter = next(
            (each for each in "xvwq" if not any(re.fullmatch(rf"{each}\d+", name) for name in names)), "x"
        )
        return {name: f"{letter}{index + 1}" for index, name in enumerate(names)}

    @property
    def has_long_names(self) -> bool:
        return any(len(name) > LONG_NAME for name in self.results.predictors)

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
    def symbols(self) -> dict[str, str]:
        """The symbols that stand for columns in this model's equation, if any do."""
        formula = self.model.formula
        if formula is None or formula.helpers or self.model.spec.column:
            return {}
        return self.view.symbols if self.view.has_long_names or len(formula.printed) > LONG_EQUATION else {}

    def term(self, name: str) -> str:
        """A term's name, or a sentence about terms, with symbols in place of long names."""
        if not (self.symbols and self.view.has_long_names):
            return name
        long_names = sorted((each for each in self.symbols if len(each) > LONG_NAME), key=len, reverse=True)
        columns = "|".join(map(re.escape, long_names))
        return re.sub(rf"`?(?<![\w.])({columns})(?![\w(])`?", lambda found: self.symbols[found[1]], name)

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
