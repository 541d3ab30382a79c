"""Plans studies, fills in their lab sheets as a student would, and analyses them in memory."""

import random

import openpyxl

from adequa.analysis import analyse, choices_of
from adequa.pipeline.studies import read_study
from adequa.pipeline.tables import read_tables
from adequa.planning.design import plan
from adequa.planning.request import Request, Vary
from adequa.study.load import study_from_keys

CUBE = tuple(Vary(name, "-1", "1") for name in "abcdefgh")
PLANT = (Vary("cement", "300", "420", "5"), Vary("water", "150", "210"))
CORNERS = ("0.45:1:1.5", "0.6:1:1.5", "0.5:1:3")
LATTICE = {"parts": "water,cement,sand", "vertices": CORNERS}


def planned(project, **fields):
    """Writes the sheet and the study alone: a protocol takes a second."""
    design = plan(Request(**{"name": "trial", "responses": ("y",)} | fields), project)
    return saved(design, project)


def saved(design, project):
    name = design.file.name
    for path, content in (
        (project / f"data/{name}.xlsx", design.sheet.workbook()),
        (project / f"config/studies/{name}.yaml", design.text.encode()),
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return design


def peak(mix):
    """Highest, at 50, for cement 380 and water 170."""
    u, v = (mix["cement"] - 380) / 60, (mix["water"] - 170) / 30
    return 50 - 6 * u**2 - 4 * v**2 + 2 * u * v


def rows_of(path):
    headings, *rows = openpyxl.load_workbook(path).worksheets[0].values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def fill(path, surface, batch=0.05, specimen=0.0, seed=0, only=lambda mix: True):
    """Each empty, unshaded cell gets the surface's value, with the errors of its batch and its specimen."""
    book, draw, errors = openpyxl.load_workbook(path), random.Random(seed), {}
    for mix, cells in zip(rows_of(path), book.worksheets[0].iter_rows(min_row=2), strict=True):
        error = errors.setdefault(cells[0].value, draw.gauss(0, batch))
        for cell in cells:
            if cell.value is None and not cell.fill.fill_type and only(mix):
                cell.value = round(surface(mix) + error + draw.gauss(0, specimen), 4)
    book.save(path)


def type_in(path, mix, heading, value):
    book = openpyxl.load_workbook(path)
    headings, *rows = book.worksheets[0].iter_rows()
    for row in rows:
        if row[0].value == mix:
            row[[cell.value for cell in headings].index(heading)].value = value
    book.save(path)


def analysed(project, name="trial", **keys):
    """The outcome of each response, and the choices. `keys` take the place of the study's own."""
    study = read_study(project, project.joinpath(f"config/studies/{name}.yaml").relative_to(project))
    file = study_from_keys(name, study.file.declared | keys, study.file.defaults)
    extracts = read_tables(file, {own: str(project / path) for own, path in study.tables.items()})
    outcomes = {part: analyse(name, extracts[part], own) for part, own in file.parts.items()}
    return outcomes, choices_of(file, outcomes)
