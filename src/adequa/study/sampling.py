"""What a study's rows are, from `replicates`, `specimens`, `group`, `age` and `once_per_mix`.

A *batch* is the values that may be averaged into one observation. A *mix* is the rows that share an error.
"""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from adequa.headings.meaning import Meaning, ages_among, meaning_of
from adequa.study.columns import candidate_columns, file_columns, match_name
from adequa.study.schema import Study

NO_AGE = "none"


class Sampling(Struct, frozen=True):
    """How the rows hang together."""

    batch_by: Literal["group", "row", "setting"]  # what the values of one batch share
    mix_by: Literal["group", "all but age", "batch"]  # what the rows of one mix share
    averages: bool  # an observation is the mean of a batch
    is_declared: bool  # the study says what repeated rows are
    once_per_mix: bool | None  # None where only the rows can show it
    mix_label: str | None  # the column that names the mixes, if any does
    ages: list[str]  # the columns that are an age
    aged: list[str]  # those, and the columns that are derived from them


def sampling_of(study: Study, units: Mapping[str, str] = {}) -> Sampling:
    """`units` are those that the table gives."""
    ages, aged = _ages(study, units)
    is_independent = study.replicates == "independent"
    is_declared = bool(study.replicates or study.specimens or study.group)
    once_per_mix = study.once_per_mix
    if once_per_mix is None and study.plan and not ages:
        once_per_mix = True  # a lab sheet gives such a result one cell among its mix's rows
    return Sampling(
        batch_by="group" if study.group else "row" if study.specimens else "setting",
        mix_by="group" if study.group else "all but age" if aged and not is_independent else "batch",
        averages=is_declared and not is_independent,
        is_declared=is_declared,
        once_per_mix=once_per_mix,
        mix_label=study.group or study.id,
        ages=ages,
        aged=aged,
    )


def settings_read(study: Study) -> dict[str, list[str]]:
    """Each setting, and each column that one is made from, with the file's columns behind it."""
    numbers, labels = candidate_columns(study)
    behind = {}
    for name in [*study.predictors, *study.factors, *numbers, *labels]:
        needs = file_columns(study, "", [name])
        behind[name] = [*needs.numbers, *needs.labels]
    return behind | {column: [column] for columns in behind.values() for column in columns}


def _ages(study: Study, units: Mapping[str, str]) -> tuple[list[str], list[str]]:
    behind = settings_read(study)

    def meaning(name: str) -> Meaning:
        return meaning_of(name, study.units.get(match_name(name, study.units) or "") or units.get(name, ""))

    if study.age is None:
        ages = ages_among({name: meaning(name) for name in behind})
    else:
        spellings = {name: [name, *_alias(name, behind, study)] for name in behind}
        ages = [name for name in behind if any(match_name(each, study.age) for each in spellings[name])]
    return ages, [name for name, columns in behind.items() if name in ages or set(columns) & set(ages)]


def _alias(name: str, behind: dict[str, list[str]], study: Study) -> list[str]:
    """A factor that is made from one column has that column's levels."""
    return behind[name] if name in study.factors and len(behind[name]) == 1 else []
