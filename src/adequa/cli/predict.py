"""`adequa predict`: a table of new mixes with their predictions, as CSV on standard output."""

import contextlib
import csv
import io
import math
import sys
from pathlib import Path

from adequa.analysis import Outcome, analyse
from adequa.errors import InputError, suggestion
from adequa.forecasting import PREDICTED_COLUMNS, forecast, rules_for_new_table
from adequa.ingest.extract import extract_file, read_with_cells
from adequa.pipeline.layout import study_path
from adequa.pipeline.studies import read_study
from adequa.pipeline.tables import read_tables
from adequa.report.formats.csv_tables import as_text
from adequa.report.vocabulary import VERDICTS
from adequa.study.columns import Needs


def predict(study: str, table: Path, model: str | None, directory: Path) -> int:
    with contextlib.chdir(directory):
        outcome = _analysed(study)
    chosen = outcome.models.choose(model)
    _, headers, cells = read_with_cells(table, rules_for_new_table(outcome.study, str(table)), Needs())
    source = rules_for_new_table(outcome.study, str(table), headers)
    found = forecast(chosen, outcome.study, headers, lambda needs: extract_file(table, source, needs))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(as_text, [*headers, *PREDICTED_COLUMNS]))
    columns = (found.predicted.tolist(), found.low.tolist(), found.high.tolist(), found.extrapolated.tolist())
    for row, *values, outside in zip(cells, *columns, strict=True):
        flag = "true" if outside else "false" if math.isfinite(values[0]) else ""
        writer.writerow([*map(as_text, row), *(v if math.isfinite(v) else "" for v in values), flag])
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
