"""`adequa predict`: a table of new mixes with their predictions, as CSV on standard output."""

import contextlib
import csv
import io
import math
import sys
from pathlib import Path

from adequa.analysis import Outcome, analyse
from adequa.errors import InputError, counted, suggestion
from adequa.forecasting import PREDICTED_COLUMNS, forecast
from adequa.ingest.new_rows import NewRows, scales_of
from adequa.pipeline.layout import study_path
from adequa.pipeline.studies import read_study
from adequa.pipeline.tables import read_tables
from adequa.report.formats.csv_tables import as_text
from adequa.report.vocabulary import VERDICTS


def predict(study: str, table: Path, model: str | None, directory: Path) -> int:
    with contextlib.chdir(directory):
        outcome = _analysed(study)
    chosen = outcome.models.choose(model)
    new = NewRows.of_file(table, outcome.study, scales_of(outcome.extract, outcome.study))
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


def _analysed(wanted: str) -> Outcome:
    """From the data and the study as they are now, so that no prediction is stale."""
    name, _, part = (wanted.removesuffix(".yaml").removeprefix("config/studies/")).partition("/")
    study = read_study(Path(), study_path(Path(), name))
    parts = study.file.parts
    if part not in parts:
        choices = [f"{name}/{each}" if each else name for each in parts]
        raise InputError(f"'{wanted}' does not name one response. {suggestion('', choices)}")
    return analyse(wanted, read_tables(study.file, study.tables)[part], parts[part])
