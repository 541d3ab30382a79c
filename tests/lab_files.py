"""Writes small lab files and reads them back, for the tests of the reader and of `init`."""

import math

import openpyxl
import pytest
import yaml

from adequa.ingest.extract import extract_file, extract_files
from adequa.ingest.tidy import tidy
from adequa.propose.choices import Choices, Unsettled
from adequa.propose.proposal import propose
from adequa.study.columns import Needs, study_needs
from adequa.study.data_source import DataSource
from adequa.study.load import study_from_keys
from adequa.study.roles import Role


def needs(response="y", predictors=("x",), labels=(), ratios=None):
    measured = [response] if isinstance(response, str) else list(response)
    key = "response" if isinstance(response, str) else "specimens"
    numbers = dict.fromkeys(measured, key) | dict.fromkeys(predictors, "predictors")
    return Needs(numbers, dict.fromkeys(labels, "factors"), ratios or {}, set(measured))


def text_file(folder, content, name="t.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def table(folder, columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return text_file(folder, "\n".join(",".join(map(str, row)) for row in rows))


def workbook(folder, rows, merges=(), change=None, **other_sheets):
    book = openpyxl.Workbook()
    book.active.title = "Cubes"
    for name, content in {"Cubes": rows, **other_sheets}.items():
        sheet = book[name] if name in book else book.create_sheet(name)
        for row in content:
            sheet.append(row)
    for cells in merges:
        book["Cubes"].merge_cells(cells)
    if change:
        change(book)
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


def read(path, wanted=None, **rules):
    return extract_file(path, DataSource(path.name, **rules), wanted or needs())


def values(extract, name="y"):
    """A column's numbers, with None for a gap."""
    return [None if math.isnan(value) else value for value in extract.columns.numbers[name].tolist()]


def left_out(extract):
    return sorted(row for each in extract.left_out for row in each.rows.tolist())


def said(extract):
    return " ".join([*extract.notes, *(fault.message for fault in extract.faults)])


def by_name(paths):
    return {path.name: path for path in (paths if isinstance(paths, list) else [paths])}


def chosen(responses, predictors=None, factors=None, group=None, **others):
    named = {predictors: Role.PREDICTOR, factors: Role.FACTOR, group: Role.GROUP}
    return Choices(
        list(responses or ["Strength"]), {names: role for names, role in named.items() if names}, **others
    )


def proposed(paths, *responses, **choices):
    """The keys of the study that `init` writes."""
    return yaml.safe_load(propose(by_name(paths), chosen(responses, **choices)))


def asked(paths, *responses, **choices):
    """What `init` asks first: for each question, the subjects that are open."""
    with pytest.raises(Unsettled) as doubt:
        propose(by_name(paths), chosen(responses, **choices))
    return {
        each.field: [item.subject for item in each.items if not item.is_settled]
        for each in doubt.value.questions
    }


def extracted(paths, **keys):
    study = study_from_keys("lab", keys).study
    return extract_files(by_name(paths), [(study.data_source, study_needs(study))])[0], study


def observed(paths, *responses, **choices):
    """The dataset that the proposed study comes to."""
    return tidy(*extracted(paths, **proposed(paths, *responses, **choices)))
