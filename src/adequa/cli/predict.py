"""`adequa predict`: a table of new mixes with their predictions, as CSV on standard output."""

import contextlib
import csv
import io
import math
import sys
from pathlib import Path
from zipfile import BadZipFile

from adequa.errors import InputError, counted, suggestion
from adequa.forecasting import PREDICTED_COLUMNS, forecast
from adequa.ingest.new_rows import NewRows
from adequa.pipeline import layout
from adequa.pipeline.build import build
from adequa.pipeline.hashes import analysis_hash, code_hash
from adequa.pipeline.studies import ProjectStudy, read_study
from adequa.prediction.stored import StoredModels
from adequa.records import storage
from adequa.report.formats.csv_tables import as_text
from adequa.report.vocabulary import VERDICTS


def predict(study: str, table: Path, model: str | None, directory: Path) -> int:
    name, _, part = (study.removesuffix(".yaml").removeprefix("config/studies/")).partition("/")
    with contextlib.chdir(directory):
        own = read_study(Path(), layout.study_path(Path(), name))
        if part not in own.file.parts:
            choices = [f"{name}/{each}" if each else name for each in own.file.parts]
            raise InputError(f"'{study}' does not name one response. {suggestion('', choices)}", key="STUDY")
        stored = _current_models(own)
    chosen = stored.parts[part].choose(model)
    new = NewRows.of_file(table, own.file.parts[part], stored.ingested.scales[part])
    found = forecast(chosen, new)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(as_text, [*new.names, *PREDICTED_COLUMNS]))
    numbers = list(zip(found.predicted.tolist(), found.low.tolist(), found.high.tolist(), strict=True))
    for place, row in new.text_rows():
        values = (math.nan,) * 3 if place is None else numbers[place]
        is_outside = place is not None and found.extrapolated[place]
        flag = "true" if is_outside else "false" if math.isfinite(values[0]) else ""
        writer.writerow([*map(as_text, row), *(v if math.isfinite(v) else "" for v in values), flag])
    if others := int(new.fails_where().sum()):
        rows = counted(others, "row")
        print(
            f"Note: no prediction for {rows} outside the study's `where`: {new.study.where}", file=sys.stderr
        )
    if chosen.verdict != "forecast":
        print(
            f"Note: the model {chosen.name} is {VERDICTS[chosen.verdict]}. See its report first.",
            file=sys.stderr,
        )
    return 0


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
