"""The tables as CSV files: whole, and at full precision."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from msgspec.json import encode
from msgspec.structs import asdict

from adequa.records.experiment import Experiment
from adequa.records.results import Coefficient, Test
from adequa.records.table import Observations
from adequa.report.view import ModelView, View
from adequa.stats.arrays import Floats

ENCODING = "utf-8-sig"  # without the mark, Excel garbles all but ASCII
ROWS_AT_ONCE = 20_000
LIKE_A_FORMULA = re.compile(r"\s*[=@]|\s*[-+](?![\d.]+$)")
COMPARED = ("percent", "difference", "model_difference", "model_low", "model_high", "dunnett_t", "dunnett_p")
MEASURES = (
    "verdict",
    "adequacy",
    "df_model",
    "df_residual",
    "ss_regression",
    "ss_residual",
    "ss_total",
    "ms_regression",
    "ms_residual",
    "r2",
    "r2_adjusted",
    "multiple_r",
    "ser",
    "press",
    "r2_predicted",
    "r2_cv",
    "cv_rmse",
    "aicc",
    "alpha",
    "equation",
)


def as_text(value: object) -> object:
    """A spreadsheet must not run a user's text as a formula."""
    return f"'{value}" if isinstance(value, str) and LIKE_A_FORMULA.match(value) else value


def write(view: View, folder: Path) -> None:
    models, dataset = view.results.models, view.part.dataset
    (folder / "tables").mkdir(exist_ok=True)
    _small(
        folder / view.csv("candidates"),
        ["model", *MEASURES],
        ([name, *(getattr(model, key) for key in MEASURES)] for name, model in models.items()),
    )
    _small(
        folder / view.csv("coefficients"),
        ["model", "term", *Coefficient.__struct_fields__],
        (
            [name, term, *asdict(each).values()]
            for name, m in models.items()
            for term, each in m.coefficients.items()
        ),
    )
    _small(
        folder / view.csv("tests"),
        ["model", "test", *Test.__struct_fields__],
        (
            [name, key, *(asdict(test) | {"df": " ".join(map(str, test.df))}).values()]
            for name, model in models.items()
            for key, test in [
                *model.tests.items(),
                *model.factor_tests.items(),
                *(asdict(model.control) if model.control else {}).items(),
            ]
            if isinstance(test, Test)
        ),
    )
    if dataset.left_out:
        rows = ([row, group.reason_and_part] for group in dataset.left_out for row in group.rows.tolist())
        _small(folder / view.csv("left-out"), ["row", "reason"], rows)
    for name, observations in (("observations", dataset.fitted), ("control-observations", dataset.control)):
        if observations:
            numbers = [
                *observations.columns.numbers.items(),
                (view.results.response.name, observations.response),
            ]
            _by_row(folder / view.csv(name), observations, numbers, with_labels=True)
    if dataset.fitted.loads:
        _loads_table(view, dataset.fitted.loads.unit, folder)
    if view.experiment:
        _experiment_tables(view, view.experiment, folder)
    for name in view.results.selection.in_full:
        _model_tables(view.model(name), folder)


def _loads_table(view: View, unit: str, folder: Path) -> None:
    dataset, lines = view.part.dataset, list[Iterable[object]]()
    for observations in (dataset.fitted, dataset.control):
        if observations and (loads := observations.loads):
            lines += zip(loads.rows.tolist(), loads.values.tolist(), loads.strengths.tolist(), strict=True)
    _small(folder / view.csv("loads"), ["row", f"load ({unit})", "strength (MPa)"], lines)


def _experiment_tables(view: View, found: Experiment, folder: Path) -> None:
    dataset, start = view.part.dataset, 0
    for name, observations in (("batches", dataset.fitted), ("control-batches", dataset.control)):
        if observations and found.batches.count.max() > 1:
            rows, start = slice(start, start + observations.n), start + observations.n
            numbers = [(key, values[rows]) for key, values in asdict(found.batches).items()]
            _by_row(
                folder / view.csv(name), observations, [*observations.columns.numbers.items(), *numbers], True
            )
    if compared := found.comparison:
        columns = {name: labels.texts() for name, labels in found.settings.labels.items()}
        figures = [*found.settings.numbers.items(), ("mean", found.cells.mean)]
        figures += [(key, getattr(compared, key)) for key in COMPARED]
        cells = [np.where(np.isnan(values), np.array(None), values).tolist() for _, values in figures]
        _small(
            folder / view.csv("baseline"),
            [*columns, *(name for name, _ in figures)],
            zip(*columns.values(), *cells, strict=True),
        )


def _model_tables(shown: ModelView, folder: Path) -> None:
    dataset, rows, table, shares = (
        shown.view.part.dataset,
        shown.detail.rows,
        shown.detail.control,
        shown.detail.shares,
    )
    keys = ("measured", "fitted", "residuals", "deviations", "leverage", "studentised", "cook")
    numbers = [(key, getattr(rows, key)) for key in keys if getattr(rows, key) is not None]
    numbers += zip(shares.names, shares.fitted, strict=True) if shares else []
    _by_row(folder / shown.csv("residuals"), dataset.fitted, numbers)
    if dataset.control and table:
        numbers = [("observed", dataset.control.response), *asdict(table.predictions).items()]
        numbers += [("difference", table.difference), ("percent", table.percent)]
        numbers += (
            zip(shares.names, shares.control, strict=True) if shares and shares.control is not None else []
        )
        _by_row(folder / shown.csv("control"), dataset.control, numbers)


def _small(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding=ENCODING, newline="") as file:
        csv.writer(file).writerows(map(as_text, row) for row in [header, *rows])


def _by_row(
    path: Path, observations: Observations, numbers: list[tuple[str, Floats]], with_labels: bool = False
) -> None:
    labels = [(title.lower(), own) for title, own in observations.naming.items()]
    labels += observations.columns.labels.items() if with_labels else []
    _small(path, ["row", *(name for name, _ in labels), *(name for name, _ in numbers)], [])
    quoted = [
        [f'"{str(as_text(level)).replace(chr(34), 2 * chr(34))}"' for level in each.levels]
        for _, each in labels
    ]
    with path.open("a", encoding="utf-8", newline="") as file:
        for start in range(0, observations.n, ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            # The JSON encoder writes floats exactly, and many times faster than the csv module.
            block = np.column_stack([values[rows] for _, values in numbers]).tolist()
            lines = encode(block)[2:-2].decode().replace("null", "").split("],[")
            texts = [
                map(levels.__getitem__, each.codes[rows].tolist())
                for levels, (_, each) in zip(quoted, labels, strict=True)
            ]
            file.write(
                "\r\n".join(
                    map(",".join, zip(map(str, observations.rows[rows].tolist()), *texts, lines, strict=True))
                )
                + "\r\n"
            )
