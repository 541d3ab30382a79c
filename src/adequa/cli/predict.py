"""`adequa predict`: a table of new mixes with their predictions, as CSV on standard output."""

import contextlib
import csv
import io
import math
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile

import numpy as np
from msgspec.structs import astuple

from adequa.errors import InputError, counted, suggestion
from adequa.forecasting import Forecasts, forecasts
from adequa.ingest.new_rows import NewRows
from adequa.pipeline import layout
from adequa.pipeline.build import build
from adequa.pipeline.hashes import analysis_hash, code_hash
from adequa.pipeline.studies import ProjectStudy, read_study
from adequa.prediction.stored import StoredModels
from adequa.records import storage
from adequa.report.formats.csv_tables import as_text
from adequa.report.vocabulary import VERDICTS
from adequa.stats.arrays import Floats


def predict(study: str, table: Path, model: str | None, directory: Path) -> int:
    name, _, part = _name(study).partition("/")
    with contextlib.chdir(directory):
        own = read_study(Path(), layout.study_path(Path(), name))
        if part and part not in own.file.parts:
            choices = [f"{name}/{each}" if each else name for each in own.file.parts]
            raise InputError(f"'{study}' does not name a response. {suggestion('', choices)}", key="STUDY")
        stored = _current_models(own)
    studies, scales = {part: own.file.parts[part]} if part else own.file.parts, stored.ingested.scales
    new = NewRows.of_file(table, studies[first := next(iter(studies))], scales[first])
    found = forecasts(
        {
            each: (stored.parts[each], replace(new, study=keys, scales=scales[each]))
            for each, keys in studies.items()
        },
        model,
    )
    _write(new, found)
    for note in dict.fromkeys(_notes(found)):
        print(f"Note: {note}", file=sys.stderr)
    return 0


def _name(study: str) -> str:
    """NAME or NAME/RESPONSE. A study may also be given by its file's path, with either kind of slash."""
    path = PureWindowsPath(study)
    is_file = path.suffix.lower() in (".yaml", ".yml")
    return path.stem if is_file else path.as_posix().removeprefix("config/studies/")


def _encoding() -> str:
    """Excel needs the mark in a file, and PowerShell in the pipe behind its `>`. Other programs want none."""
    is_file = stat.S_ISREG(os.fstat(1).st_mode)
    return "utf-8-sig" if is_file or (sys.platform == "win32" and not sys.stdout.isatty()) else "utf-8"


def _write(new: NewRows, found: Forecasts) -> None:
    titles = list(found.amounts)
    columns: list[Sequence[object]] = list(map(_cells, found.amounts.values()))
    for part, own in found.parts.items():
        predicted, low, high, outside = astuple(own.predictions)
        flags = np.where(outside, "true", np.where(np.isfinite(predicted), "false", ""))
        titles += found.titles(part)
        columns += [*map(_cells, (predicted, low, high)), flags.tolist()]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=_encoding(), newline="")
    writer, added = csv.writer(sys.stdout, lineterminator="\n"), list(zip(*columns, strict=True))
    writer.writerow(map(as_text, [*new.names, *titles]))
    for place, row in new.text_rows():
        writer.writerow([*map(as_text, row), *([""] * len(titles) if place is None else added[place])])
    sys.stdout.flush()  # here a closed pipe is still caught


def _cells(values: Floats) -> list[float | str]:
    return [value if math.isfinite(value) else "" for value in values.tolist()]


def _notes(found: Forecasts) -> Iterator[str]:
    yield from found.passed_over
    for part, own in found.parts.items():
        if others := int(own.new.fails_where().sum()):
            rows = counted(others, "row")
            yield f"no prediction for {rows} outside the study's `where`: {own.new.study.where}"
        if own.model.verdict != "forecast":
            of = f" of {part}" * bool(part)
            yield f"the model {own.model.name}{of} is {VERDICTS[own.model.verdict]}. See its report first."


def _current_models(study: ProjectStudy) -> StoredModels:
    """Those of the study and its tables as they are now, built first if need be."""
    name = study.file.name
    path = layout.RESULTS / name / layout.MODELS
    with contextlib.suppress(OSError, ValueError, KeyError, BadZipFile):
        stored = storage.load(path, StoredModels)
        if (stored.ingested.analysis_hash, stored.code_hash) == (analysis_hash(study), code_hash("validate")):
            return stored
    path.unlink(missing_ok=True)  # so that Snakemake makes a damaged one again too
    outcome = build(Path(), [name], until="validate").outcomes[name]
    if outcome.failure:
        raise InputError(*outcome.failure.faults)
    if not outcome.ready:
        raise InputError(f"{name} could not be fitted. See {layout.SNAKEMAKE_LOG}.")
    return storage.load(path, StoredModels)
