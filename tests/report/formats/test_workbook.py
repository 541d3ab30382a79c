"""The workbook against LibreOffice Calc, which recalculates copies that hold no stored values."""

import time
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from openxml_audit import OpenXmlValidator

from adequa.analysis import analyse
from adequa.expressions.evaluate import evaluate
from adequa.ingest.extract import extract_frame
from adequa.report.document import Column, Table
from adequa.report.excel_formulas import translate
from adequa.report.formats import workbook
from adequa.report.formats.workbook import rows
from adequa.report.formats.workbook.tables import read_number
from adequa.report.inputs import AnalysedResponse, Provenance, ReportInputs
from adequa.study.columns import study_needs
from adequa.study.load import study_from_keys
from adequa.validation.details.model import model_details

LEVELS = ["=1+1", 'it\'s "odd"', "<r>x</r>", "SORT(a)"]
MODELS = {
    "plane": {"family": "linear"},
    "surface": {"family": "quadratic", "prune": True},
    "origin": {"family": "linear", "intercept": False},
    "log": {"family": "linear", "transform": "log"},
    "sqrt": {"family": "interactions", "transform": "sqrt"},
    "inverse": {"family": "linear", "transform": "inverse"},
    "listed": {"family": "terms", "terms": ["-a^2", "2^-b^2", "log(a) / b", "a > 0.5 and not b > 1.5"]},
    "scheffe": {"family": "scheffe", "order": "cubic"},
    "pseudo": {"family": "scheffe", "order": "linear", "vertices": [[3, 1, 1], [0, 3, 1], [0, 1, 4]]},
    "osadebe": {"family": "osadebe"},
    **{law: {"family": law, "predictors": ["a"]} for law in ("abrams", "bolomey", "feret")},
    **{law: {"family": law, "predictors": ["c"]} for law in ("aci209", "fib")},
    "own": {"family": "nonlinear", "expression": "k * exp(-m * a) + b", "start": {"k": 50, "m": 1}},
    "paper": {"family": "predictions", "column": "quoted", "k": 2},
    "worse": {"family": "predictions", "column": "b", "k": 1},
    "=SUM(A1) [odd]: a name too long for a sheet's tab": {"family": "polynomial", "degree": 2},
}
STEPS = {
    "Total sum of squares": "ss_total",
    "Residual sum of squares": "ss_residual",
    "Regression sum of squares": "ss_regression",
    "R²": "r2",
    "Adjusted R²": "r2_adjusted",
    "Uncentred R²": "r2_uncentred",
    "Standard error of regression, SER": "ser",
}


def part(columns, **keys):
    study = study_from_keys("made-up", {"response": "y", "detail": list(keys["models"]), **keys}).study
    extract = extract_frame(pd.DataFrame(columns), study.data_source, study_needs(study))
    found = analyse("made-up", extract, study)
    shown = model_details(found.dataset, found.fits, found.results, study)
    assert set(shown) == set(keys["models"])
    return AnalysedResponse(study, extract, found.dataset, found.results, shown)


def families():
    random = np.random.default_rng(1)
    a, b, c = random.uniform(0.35, 0.8, 40), random.uniform(1, 2, 40), random.uniform(3, 30, 40)
    y = 90 / 6**a + 3 * b + 6 * np.log(c) + random.normal(0, 1, 40)
    columns = {"a": a, "b": b, "c": c, "y": y, "quoted": y + random.normal(0, 2, 40), "kind": LEVELS * 10}
    columns |= {"Mix": [f"=A{n}" for n in range(40)], "held": [0] * 35 + [1] * 5}
    return part(
        columns, predictors=["a", "b", "c"], factors=["kind"], id="Mix", control="held == 1", models=MODELS
    )


def line(x, y, **spec):
    return part({"x": x, "y": y}, predictors=["x"], models={"m": {"family": "linear", **spec}})


def many_terms():
    random = np.random.default_rng(2)
    columns = {f"x{n}": random.normal(size=140) for n in range(14)}
    return part(
        columns | {"y": random.normal(size=140)},
        predictors=list(columns),
        models={"m": {"family": "quadratic"}},
    )


def write(parts, document, folder):
    provenance = Provenance("ab12cd34", {}, {}, None, None, 1e-9, frozenset(), {})
    folder.mkdir(exist_ok=True)
    study = next(iter(parts.values())).study
    workbook.write(ReportInputs("made-up", study, parts, document.style, provenance), document, folder)
    return folder / "workings.xlsx"


def recalculated(path, convert, edit=lambda book: None):
    book = openpyxl.load_workbook(path)
    edit(book)
    book.save(bare := path.with_name("bare.xlsx"))
    return openpyxl.load_workbook(convert("xlsx", bare)[0], data_only=True)


def steps(sheet):
    return {row[0]: row[2] for row in sheet.iter_rows(min_row=5, values_only=True)}


@pytest.fixture(scope="module")
def parts():
    return {
        "": families(),
        "saturated": line([1, 2, 4], [3, 1, 8], family="quadratic"),
        "exact": line([1, 2, 3, 4, 5], [0.3, 0.5, 0.7, 0.9, 1.1]),
        "tiny": line([1, 2, 3, 4, 5], [1e-9, 3e-9, 2e-9, 5e-9, 6e-9]),
        "many terms, under a very long name": many_terms(),
    }


@pytest.fixture(scope="module")
def path(parts, document, tmp_path_factory):
    return write(parts, document, tmp_path_factory.mktemp("workbook"))


@pytest.fixture(scope="module")
def fresh(path, convert):
    return recalculated(path, convert)


def test_every_family_recalculates_to_its_results(parts, fresh):
    models = [each.results.models[name] for each in parts.values() for name in each.details]
    sheets = [sheet for sheet in fresh if sheet.title.endswith("checks")]
    for model, sheet in zip(models, sheets, strict=True):
        found, test = steps(sheet), model.tests["overall_f"]
        wanted = {title: getattr(model, key) for title, key in STEPS.items()}
        wanted |= {"F": test.statistic, "Critical F": test.critical, "p": test.p}
        if model.control:
            wanted |= {"Root mean square error": model.control.rmse}
        for title, value in wanted.items():
            near = None if value is None else pytest.approx(value, rel=1e-8, abs=0 if value else 1e-12)
            assert found.get(title) == near, (sheet.title, title)
        assert (
            found.get("Decision") == {None: None, True: "significant", False: "not significant"}[test.reject]
        )
        assert {cell.value for cell in sheet["E"][4:]} == {"yes", None}, sheet.title


def test_t_tests_recalculate_to_the_results(parts, fresh):
    model = parts[""].results.models["plane"]
    found = {row[0]: row for row in fresh["plane terms"].iter_rows(min_row=5, values_only=True)}
    for name, term in model.coefficients.items():
        assert [found[name][index] for index in (3, 4, 6)] == pytest.approx(
            [term.se, term.t, term.p], rel=1e-8
        )


def test_every_stored_value_is_what_its_formula_gives(path, fresh):
    stored, formulas, count = openpyxl.load_workbook(path, data_only=True), openpyxl.load_workbook(path), 0
    for sheet in formulas:
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            shown, value = (book[sheet.title][cell.coordinate].value for book in (stored, fresh))
            near = value if isinstance(value, str) else pytest.approx(value, rel=1e-7, abs=1e-11)
            assert shown == near, (sheet.title, cell.coordinate)
            assert not str(value).startswith("#")
            assert len(cell.value) <= 8192
            count += 1
    assert count > 5000


def test_a_changed_measurement_reaches_r_squared(document, tmp_path, convert):
    x, y = np.arange(1.0, 7), np.array([2.1, 3.9, 6.2, 7.8, 10.1, 12.2])
    path = write({"": line(x, y)}, document, tmp_path)
    sheet = recalculated(path, convert, lambda book: book["Data"].cell(5, 3, 5.0))["m checks"]
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    y[0] = 5.0
    assert steps(sheet)["R²"] == pytest.approx(1 - np.sum((y - fitted) ** 2) / np.sum((y - y.mean()) ** 2))
    assert "NO" in [cell.value for cell in sheet["E"]]


def test_past_the_cap_the_sums_cover_all_rows(document, tmp_path, convert, monkeypatch):
    monkeypatch.setattr(rows, "MOST_ROWS", 4)
    capped = line(np.arange(1.0, 10), [2, 3, 7, 8, 9, 13, 14, 17, 17], transform="log")
    book = recalculated(write({"": capped}, document, tmp_path), convert)
    model = capped.results.models["m"]
    assert "Only the first 4 of 9 rows" in book["m rows"]["A2"].value
    assert steps(book["m checks"])["F"] == pytest.approx(model.tests["overall_f"].statistic)
    assert steps(book["m checks"])["Observations, n"] == 9


def test_terms_that_cancel_are_not_said_to_agree(document, tmp_path):
    x = 1e6 + np.arange(12.0)
    y = np.random.default_rng(3).normal(size=12) + (x - 1e6 - 5) ** 3
    path = write({"": line(x, y, family="polynomial", degree=3)}, document, tmp_path)
    sheet = openpyxl.load_workbook(path, data_only=True)["m checks"]
    assert "NO" in [cell.value for cell in sheet["E"]]
    assert any("cancel" in (title or "") for title in steps(sheet))


def test_users_text_stays_text(path, awkward):
    book = openpyxl.load_workbook(path)
    cells = [
        cell for name in ("Data", "As read", "Table B.5") for row in book[name].iter_rows() for cell in row
    ]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {*awkward, *LEVELS, "=A0"} <= {cell.value for cell in cells}


def test_rows_are_high_enough_for_their_wrapped_text(document, tmp_path):
    table = Table("notes", "Notes", [Column("Finding", numeric=False)], [["short"], ["a long finding " * 12]])
    path = write({"": line([1, 2, 3, 4], [1, 3, 2, 5])}, replace(document, blocks=[table]), tmp_path)
    heights = openpyxl.load_workbook(path)["Table B.1"].row_dimensions
    assert heights[5].height is None
    assert heights[6].height >= 45


def test_tables_hold_numbers_as_numbers(path):
    sheet = openpyxl.load_workbook(path)["Table B.1"]
    assert list(sheet.iter_rows(min_row=4, max_col=3, values_only=True)) == [
        ("Mix", "R²", "y − ŷ"),
        ("N1", 0.9842, -1.5),
        ("007", "< 0.001", 12345.6),
    ]
    assert sheet["C6"].number_format == "#,##0.00"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("−1.23×10⁻⁵", -1.23e-5),
        ("12.5%", 0.125),
        ("3, 26", "3, 26"),
        ("1,23", "1,23"),
        ("007", "007"),
        ("–", "–"),
    ],
)
def test_reads_printed_numbers(text, value):
    assert read_number(text)[0] == value


def test_random_expressions_mean_the_same_in_a_spreadsheet(tmp_path, convert):
    random = np.random.default_rng(4)

    def expression(depth):
        if depth == 0:
            return random.choice(["a", "b", "2", "0.5", "3e-1"])
        shapes = ["{} + {}", "{} - {}", "{} * {}", "{} / {}", "{}^{}", "-{}", "({})", "({} < {})", "abs({})"]
        shapes += ["({} and {})", "(not {})", "sqrt({})", "log({})", "({} != {})"]
        return random.choice(shapes).format(expression(depth - 1), expression(depth - 1))

    values = {"a": np.array([1.7]), "b": np.array([0.6])}
    cases = {text: evaluate(text, 1, values.get, None)[0] for text in (expression(3) for _ in range(400))}
    with xlsxwriter.Workbook(tmp_path / "cases.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B1", [1.7, 0.6])
        sheet.write_column("A1", ["=" + translate(text, {"a": "B1", "b": "C1"}.get, None) for text in cases])
    found = [cell.value for cell in recalculated(tmp_path / "cases.xlsx", convert).active["A"]]
    pairs = [(text, value) for text, value in zip(cases, found, strict=True) if not isinstance(value, str)]
    defined = {text: value for text, value in pairs if np.isfinite(cases[text])}
    assert len(defined) > 200
    assert defined == pytest.approx({text: cases[text] for text in defined})


def test_is_valid_and_repeats_byte_for_byte(document, tmp_path):
    parts = {"history": line([1, 2, 3, 4], [1, 3, 2, 5]), "HISTORY?": line([1, 2, 3, 4], [2, 3, 2, 7])}
    document = replace(document, title="bell\x07 & <b>")
    first = write(parts, document, tmp_path / "first")
    time.sleep(2)  # the resolution of a zip file's dates
    assert write(parts, document, tmp_path / "second").read_bytes() == first.read_bytes()
    assert OpenXmlValidator().validate(first).errors == []
    with zipfile.ZipFile(first) as archive:
        assert not any(str(tmp_path).encode() in archive.read(name) for name in archive.namelist())
