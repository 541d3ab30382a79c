"""What must be chosen to describe a mix, and which of the models' columns then follow from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adequa.errors import InputError, listing
from adequa.expressions.evaluate import evaluate
from adequa.expressions.syntax import columns_in, parse, quoted, substituted
from adequa.expressions.trees import conjuncts, written
from adequa.goals.responses import Modelled
from adequa.records.table import Columns
from adequa.stats.arrays import Floats
from adequa.study.columns import derived_name, folded, match_name
from adequa.study.schema import Study


@dataclass(frozen=True)
class Recipe:
    """Predictors that are derived from one another, as w/c is from water and cement, never move apart."""

    responses: Sequence[Modelled]
    numbers: list[str]
    labels: list[str]
    derived: dict[str, str]  # in the order in which they can be worked out
    shown: list[str]  # the numbers of a setting

    @cached_property
    def tested(self) -> dict[Modelled, Columns]:
        return {own: own.tested([*self.numbers, *self.derived], self.labels) for own in self.responses}

    def values(self, name: str, among: Iterable[Modelled] = ()) -> list[Floats]:
        """A number's tested values for each of these responses, or else for any, that has it."""
        for responses in (among, self.responses):
            tables = [self.tested[own].numbers for own in responses if name in self.tested[own].numbers]
            if tables:
                return [table[name][np.isfinite(table[name])] for table in tables]
        return []

    def levels(self, name: str, among: Iterable[Modelled] = ()) -> list[str]:
        """The levels that were tested for all of these responses, or else for all, that have the factor."""
        for responses in (among, self.responses):
            tables = [self.tested[own].labels for own in responses if name in self.tested[own].labels]
            if each := [table[name].present() for table in tables]:
                return [level for level in each[0] if all(match_name(level, own) for own in each[1:])]
        return []

    def unit(self, name: str) -> str:
        return next(filter(None, (own.unit(name) for own in self.responses)), "")

    def inputs_of(self, names: Iterable[str]) -> set[str]:
        """What has to be chosen for these names to have a value."""
        found: set[str] = set()
        for name in names:
            is_derived = name in self.derived
            found |= self.inputs_of(_read(self.derived[name])) if is_derived else {name}
        return found

    def conditions(self, response: Modelled) -> list[str]:
        """The parts of the study's `where` that a setting can break, in this recipe's spelling."""
        known, found = [*self.numbers, *self.derived], []
        for part in conjuncts(parse(response.study.where)) if response.study.where else ():
            numbers, labels = columns_in(text := written(part))
            spelt = {name: match_name(name, known) for name in numbers}
            spelt |= {name: match_name(name, self.labels) for name in labels}
            if spelt and all(spelt.values()):
                found.append(substituted(text, {name: quoted(own or "") for name, own in spelt.items()}))
        return found


def with_derived(columns: Columns, derived: dict[str, str]) -> Columns:
    numbers = dict(columns.numbers)
    for name, text in derived.items():
        numbers[name] = evaluate(text, columns.size, numbers.__getitem__, columns.has_text)
    return Columns(columns.size, numbers, columns.labels)


def recipe_for(
    responses: Sequence[Modelled],
    used: Sequence[Modelled],
    numbers: Iterable[str] = (),
    labels: Iterable[str] = (),
) -> Recipe:
    """For the models of `used`, and these further names."""
    book = _Definitions()
    for own in used:
        book.add_model(own)
    for name in (*numbers, *labels):
        book.add_name(name, responses, is_label=name in labels)
    inputs = book.inputs()
    wanted = [*book.names, *(name for own in used for name in book.optional_names(own))]
    derived = dict(pair for name in wanted for pair in book.steps(name, inputs))
    shown = [name for name in dict.fromkeys([*inputs, *book.names]) if name not in book.aliases]
    return Recipe(responses, inputs, book.labels, derived, shown)


class _Definitions:
    """The names in play, and each derived one's expression in those names."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.labels: list[str] = []
        self.expressions: dict[str, str] = {}
        self.aliases: set[str] = set()  # another response's spelling of a column
        self._seen: list[str] = []
        self._behind_components: dict[str, str] = {}
        self._components: set[str] = set()

    def add_model(self, response: Modelled) -> None:
        model, study = response.model, response.study
        numbers, labels = model.needed_columns()
        if not model.spec.column:
            listed = [name for name in study.predictors if name in response.dataset.fitted.columns.numbers]
            numbers = list(dict.fromkeys([*listed, *(model.spec.predictors or []), *numbers]))
            labels = [
                *(name for name in study.factors if name in response.dataset.fitted.columns.labels),
                *labels,
            ]
        for name in numbers:
            other = match_name(name, [each for each in self._seen if each not in numbers])
            if other and name not in self._seen:
                self.expressions[name] = quoted(other)
                self.aliases.add(name)
        self._seen += [name for name in numbers if name not in self._seen]
        self.names += [name for name in numbers if name not in self.names]
        self.labels += [name for name in dict.fromkeys(labels) if name not in self.labels]
        for name in numbers:
            self._learn(name, study)
        if model.spec.is_mixture:
            for name in model.spec.components:
                self._behind_components |= dict.fromkeys(self._leaves(name) - {name}, name)
            self._components |= set(model.spec.components) - self.aliases

    def add_name(self, name: str, responses: Sequence[Modelled], is_label: bool) -> None:
        names = self.labels if is_label else self.names
        if name in names:
            return
        if name in self._behind_components:
            raise InputError(
                f"'{name}' cannot be worked out from a mixture whose component is "
                f"'{self._behind_components[name]}'. Write the goal in {listing(sorted(self._components))}."
            )
        names.append(name)
        if not is_label:
            if (other := match_name(name, self._seen)) and other != name:
                self.expressions[name] = quoted(other)
                self.aliases.add(name)
            self._seen += [] if other else [name]
            for own in responses:
                self._learn(name, own.study)

    def optional_names(self, response: Modelled) -> list[str]:
        """Those that `predict` would also use if they can be worked out."""
        where = columns_in(response.study.where)[0] if response.study.where else []
        names = [*response.model.useful_columns()[0], *where]
        for name in names:
            self._learn(name, response.study)
        return names

    def inputs(self) -> list[str]:
        """The models' own columns, or the table's behind them where those are fewer or only one."""
        for name in self._components:
            self.expressions.pop(name, None)
        free = [name for name in self.names if not self._follows(name, set(self.names) - {name})]
        inputs: list[str] = []
        for name in free:
            group, leaves = {name}, self._leaves(name)
            while joining := [each for each in free if each not in group and self._leaves(each) & leaves]:
                group.update(joining)
                leaves = leaves.union(*map(self._leaves, joining))
            is_expanded = len(leaves) < max(len(group), 2)
            inputs += [own for own in self._seen if own in self._leaves(name)] if is_expanded else [name]
        return list(dict.fromkeys(inputs))

    def steps(self, name: str, inputs: list[str]) -> Iterator[tuple[str, str]]:
        if name not in inputs and self._follows(name, set(inputs)):
            for inner in columns_in(self.expressions[name])[0]:
                yield from self.steps(inner, inputs)
            yield name, self.expressions[name]

    def _learn(self, name: str, study: Study) -> None:
        if name in self.aliases or not (derived := derived_name(name, study)):
            return
        numbers, labels = columns_in(study.derived[derived])
        spelt = {label: match_name(label, self.labels) for label in labels}
        # In `Age: log(age)` the table's own column has no name left to go by.
        if folded(name) in map(folded, numbers) or not all(spelt.values()):
            return
        for inner in numbers:
            spelt[inner] = known = match_name(inner, self._seen) or inner
            self._seen += [known] * (known not in self._seen)
            self._learn(known, study)
        text = substituted(study.derived[derived], {old: quoted(new or old) for old, new in spelt.items()})
        if parse(self.expressions.setdefault(name, text)) != parse(text):
            raise InputError(f"the responses derive '{name}' in different ways. Give each way its own name.")

    def _follows(self, name: str, given: set[str]) -> bool:
        return name in self.expressions and all(
            inner in given or self._follows(inner, given) for inner in columns_in(self.expressions[name])[0]
        )

    def _leaves(self, name: str) -> set[str]:
        if name not in self.expressions:
            return {name}
        return set().union(*map(self._leaves, columns_in(self.expressions[name])[0]))


def _read(text: str) -> list[str]:
    return [name for kind in columns_in(text) for name in kind]
