"""Which columns a study reads, and what each name in it stands for."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from adequa.errors import InputError
from adequa.expressions.syntax import columns_in
from adequa.study.schema import ModelSpec, Study


@dataclass
class Needs:
    """Columns of the lab file, as the study spells them, each with the study key that asks for it."""

    numbers: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    ratios: dict[str, list[str]] = field(default_factory=dict)  # a column and the names of its parts
    measured: set[str] = field(default_factory=set)  # those of `numbers` that the response comes from


@lru_cache(maxsize=8192)
def folded(name: str) -> str:
    """Names match regardless of letter case, spacing and how a sign such as ³ or µ is encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def match_name(name: str, known: Iterable[str]) -> str | None:
    alike = [other for other in known if folded(other) == folded(name)]
    return name if name in alike else alike[0] if len(alike) == 1 else None


def model_columns(spec: ModelSpec, study: Study) -> tuple[list[str], list[str]]:
    """The number columns and the label columns that one candidate reads."""
    if spec.column:
        return [spec.column], []
    numbers = list(study.predictors if spec.predictors is None else spec.predictors)
    numbers += spec.process or []
    labels = list(study.factors) if spec.definition.is_linear else []
    if texts := spec.terms or ([spec.expression] if spec.expression else []):
        numbers = [name for text in texts for name in columns_in(text)[0] if name not in (spec.start or {})]
        labels += [name for text in texts for name in columns_in(text)[1]]
    return list(dict.fromkeys(numbers)), list(dict.fromkeys(labels))


def weight_columns(spec: ModelSpec) -> tuple[list[str], list[str]]:
    """The number columns and the label columns that a candidate's weights read."""
    return columns_in(spec.weights) if spec.weights else ([], [])


def candidate_columns(study: Study) -> tuple[list[str], list[str]]:
    """The number columns and the label columns that any candidate reads."""
    each = [model_columns(spec, study) for spec in study.models.values() or [ModelSpec("linear")]]
    each += map(weight_columns, study.models.values())
    numbers = dict.fromkeys(name for columns in each for name in columns[0])
    return list(numbers), list(dict.fromkeys(name for columns in each for name in columns[1]))


def derived_name(name: str, study: Study, within: tuple[str, ...] = ()) -> str | None:
    """The derived column that `name` means, if any. In `Age: log(age)`, age is the file's column."""
    if name in within:
        raise InputError(f"'{name}' is defined by itself. Give the derived column a name of its own.")
    return match_name(name, [other for other in study.derived if other not in within])


def ratio_part(name: str, study: Study) -> tuple[str, str] | None:
    """The ratio column and the part of it that `name` means, if any."""
    columns = {part: column for column, parts in study.ratios.items() for part in parts}
    return None if (part := match_name(name, columns)) is None else (columns[part], part)


def file_columns(study: Study, key: str, numbers: Iterable[str], labels: Iterable[str] = ()) -> Needs:
    """Follows derived columns and ratio parts back to the file."""
    needs = Needs()
    _follow(needs, study, key, numbers, labels, ())
    return needs


def study_needs(study: Study) -> Needs:
    """The columns that must be read for a study."""
    needs = Needs(measured=set(file_columns(study, "", study.measured).numbers))
    asked: list[tuple[str, list[str], list[str]]] = [
        ("specimens" if study.specimens else "response", study.measured, []),
        ("load", study.areas, []),
        ("predictors", study.predictors, []),
        ("factors", [], study.factors),
        ("id", [], [study.id] if study.id else []),
        ("group", [], [study.group] if study.group else []),
        *((key, *columns_in(text)) for key, text in study.conditions.items()),
        *(
            (f"models.{name}" + ".expression" * bool(spec.expression), *model_columns(spec, study))
            for name, spec in study.models.items()
        ),
        *((f"models.{name}.weights", *weight_columns(spec)) for name, spec in study.models.items()),
    ]
    for key, numbers, labels in asked:
        _follow(needs, study, key, numbers, labels, ())
    return needs


def _follow(
    needs: Needs,
    study: Study,
    key: str,
    numbers: Iterable[str],
    labels: Iterable[str],
    within: tuple[str, ...],
) -> None:
    for wanted, names in ((needs.numbers, numbers), (needs.labels, labels)):
        for name in names:
            if derived := derived_name(name, study, within):
                inner = columns_in(study.derived[derived])
                _follow(needs, study, f"derived.{derived}", *inner, (*within, derived))
            elif part := ratio_part(name, study):
                needs.ratios[part[0]] = study.ratios[part[0]]
            else:
                wanted.setdefault(name, key)
