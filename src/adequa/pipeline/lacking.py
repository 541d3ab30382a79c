"""Finds the results that a lab sheet from `adequa design` lacks."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from adequa.errors import listing
from adequa.ingest.derived import Names
from adequa.ingest.mixes import further_rows
from adequa.ingest.row_use import select_rows
from adequa.pipeline.faults import for_part
from adequa.records.table import Extract
from adequa.study.columns import study_needs
from adequa.study.sampling import sampling_of
from adequa.study.schema import Study, StudyFile

MOST_LOST = 0.2  # of a sheet's results for one response: with more lacking, its study waits
MOST_NAMED = 60
ESCAPE = "If they will never come, leave them out with `exclude` or `where`."


class Lacking(NamedTuple):
    waits: bool  # else so few are lacking that the report is built without them
    text: str


def lacking_results(file: StudyFile, extracts: Mapping[str, Extract]) -> Lacking | None:
    """None if no lab sheet lacks any."""
    sheets: dict[str, list[tuple[float, str]]] = {}
    for part, study in file.parts.items():
        with for_part(part):
            for sheet, share, mixes in _gaps(extracts[part], study):
                sheets.setdefault(sheet, []).append((share, f"{sheet} has no {study.response} for {mixes}."))
    sentences, waits = [], False
    for sheet, gaps in sheets.items():
        shares = [share for share, _ in gaps]
        waits |= max(shares) > MOST_LOST
        if min(shares) == 1:
            sentences.append(f"{sheet} has no results yet.")
        else:
            sentences += [text for share, text in gaps if share] + [ESCAPE] * (max(shares) > MOST_LOST)
    return Lacking(waits, " ".join(sentences)) if sentences else None


def _gaps(extract: Extract, study: Study) -> Iterator[tuple[str, float, str]]:
    """For each lab sheet: its name, the share of its rows that have no result, and those rows in words."""
    more = study.data_source.more_parts
    if not (study.plan or more):
        return
    columns, measured = extract.columns, study_needs(study).measured
    is_blank = np.all([np.isnan(columns.numbers[name]) for name in measured], axis=0)
    filled = replace(columns, numbers=columns.numbers | {name: np.ones(columns.size) for name in measured})
    # All but those that the study leaves out.
    due = select_rows(replace(extract, columns=filled), replace(study, once_per_mix=False))
    rows, names = np.union1d(due.fitted, due.control), Names(columns, study)
    mixes = np.array(names.labels(study.id).texts() if study.id else [f"row {row}" for row in extract.rows])
    ages = np.full(columns.size, "")
    sampling = sampling_of(study, extract.units)
    for name in (name for name in [*study.predictors, *study.factors] if name in sampling.ages):
        ages = (
            np.array(names.labels(name).texts())
            if name in study.factors
            else np.char.mod("%g", names.numbers(name))
        )
    is_blank &= ~further_rows(names, sampling, is_blank, np.ones_like(is_blank))
    parts = extract.parts.texts() if extract.parts else [""] * columns.size
    sheets = np.array([more.get(part, extract.source if study.plan else "") for part in parts])
    for sheet in filter(None, dict.fromkeys(sheets[rows].tolist())):
        own = rows[sheets[rows] == sheet]
        blank, begun = own[is_blank[own]], own[~is_blank[own]]
        # A mix with no result at any age is named once.
        places = np.where(np.isin(mixes[blank], mixes[begun]), ages[blank], "")
        told = [
            (
                listing(list(dict.fromkeys(mixes[blank][places == age])), MOST_NAMED)
                if not age or age in ages[begun]
                else "any mix"
            )
            + f" at age {age}" * bool(age)
            for age in sorted(set(places.tolist()), key=lambda age: (len(age), age))
        ]
        yield sheet, len(blank) / len(own), "; nor for ".join(told) if len(begun) else "any mix"
