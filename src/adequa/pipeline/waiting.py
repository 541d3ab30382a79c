"""Finds the results that a lab sheet from `adequa design` still lacks."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from adequa.errors import listing
from adequa.pipeline import layout
from adequa.pipeline.studies import read_study
from adequa.study.schema import Study, StudyFile

if TYPE_CHECKING:
    from adequa.records.table import Extract

MOST_LOST = 0.2  # of a sheet's results for one response: with more lacking, its study waits
ESCAPE = "To go on without them, list them under `exclude`."


class Lacking(Struct, frozen=True):
    waits: bool  # else so few are lacking that the report is built without them
    text: str


def awaited(project: Path, name: str, overrides: Mapping[str, object] = {}) -> str | None:
    """What a study lacks, if it is waiting for results. One with a fault is not: its build tells of that."""
    with suppress(Exception):
        study = read_study(project, layout.study_path(project, name), overrides)
        if any(own.plan or own.data_source.more for own in study.file.parts.values()):
            from adequa.pipeline.tables import read_tables

            paths = {name: str(project / path) for name, path in study.tables.items()}
            lacking = lacking_results(study.file, read_tables(study.file, paths))
            return lacking.text if lacking and lacking.waits else None
    return None


def lacking_results(file: StudyFile, extracts: Mapping[str, "Extract"]) -> Lacking | None:
    """None if no lab sheet lacks any."""
    found = [
        (study.response, *own)
        for part, study in file.parts.items()
        for own in _lacking(extracts[part], study)
    ]
    sentences = [
        f"{sheet} has no results yet."
        if all(share == 1 for _, other, share, _ in found if other == sheet) and len(found) >= len(file.parts)
        else f"{sheet} has no {response} " + ("yet." if share == 1 else f"for {mixes}.")
        for response, sheet, share, mixes in found
    ]
    waits = any(share > MOST_LOST for _, _, share, _ in found)
    sentences += [ESCAPE] * (waits and all(share < 1 for _, _, share, _ in found))
    return Lacking(waits, " ".join(dict.fromkeys(sentences))) if found else None


def _lacking(extract: "Extract", study: Study) -> list[tuple[str, float, str]]:
    """For each lab sheet with gaps: its name, the share of its rows that have no result, and those rows."""
    if not (study.plan or study.data_source.more):
        return []
    import numpy as np

    from adequa.ingest.derived import Names
    from adequa.ingest.selection import select_rows
    from adequa.study.columns import is_age, study_needs

    columns, names = extract.columns, Names(extract.columns, study)
    measured = study_needs(study).measured
    is_blank = np.all([np.isnan(columns.numbers[name]) for name in measured], axis=0)
    filled = replace(columns, numbers=columns.numbers | {name: np.ones(columns.size) for name in measured})
    due = select_rows(replace(extract, columns=filled), study)  # all but those that the study leaves out
    rows = np.union1d(due.fitted, due.control)
    labels = names.labels(study.id).texts() if study.id else [f"row {row}" for row in extract.rows]
    age = next((name for name in [*study.predictors, *study.factors] if is_age(name)), None)
    ages = [f"{own:g}" for own in names.numbers(age)] if age in study.predictors else []
    ages = names.labels(age).texts() if age in study.factors else ages
    more = study.data_source.more_parts
    parts = extract.parts.texts() if extract.parts else [""] * columns.size
    sheets = np.array([more.get(part, extract.source if study.plan else "") for part in parts])
    found = []
    for sheet in filter(None, dict.fromkeys(sheets[rows].tolist())):
        own = rows[sheets[rows] == sheet]
        blank = own[is_blank[own]].tolist()
        by_age: dict[str, list[str]] = {}
        for row in blank:
            whole = all(is_blank[other] for other in own if labels[other] == labels[row])
            by_age.setdefault(f" at age {ages[row]}" if ages and not whole else "", []).append(labels[row])
        told = "; nor for ".join(listing(list(dict.fromkeys(each)), 40) + at for at, each in by_age.items())
        found += [(sheet, len(blank) / len(own), told)] * bool(blank)
    return found
