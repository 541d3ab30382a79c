"""Builds a report's document in memory, and reads it as an examiner would."""

import math
import re
from functools import cache

import yaml
from tables import ROOT

from adequa.analysis import analyse, choices_of
from adequa.ingest.extract import extract_file, extract_frame
from adequa.report import maths
from adequa.report.document import HouseStyle
from adequa.report.formats import html
from adequa.report.formats.measure import items_of, plain
from adequa.report.inputs import AnalysedResponse, Provenance, ReportInputs
from adequa.report.sections import build_document
from adequa.study.columns import study_needs
from adequa.study.load import study_from_keys
from adequa.validation.details.model import model_details


def inputs_of(frame, keys, style=None):
    """Without a frame, the study's own file is read."""
    file, outcomes = study_from_keys("case", keys), {}
    for name, study in file.parts.items():
        source, needs = study.data_source, study_needs(study)
        extract = (
            extract_file(ROOT / source.file, source, needs)
            if frame is None
            else extract_frame(frame, source, needs)
        )
        outcomes[name] = analyse("case", extract, study)
    choices, parts = choices_of(file, outcomes), {}
    for name, found in outcomes.items():
        shown = model_details(found.dataset, found.fits, found.results, found.study)
        guides = choices.guides[name], choices.guides[""]
        parts[name] = AnalysedResponse(
            found.study, found.extract, found.dataset, choices.results[name], shown, *guides
        )
    provenance = Provenance(
        "0123456789ab", {}, {}, None, None, 1e-6, file.declared_keys, {"results.json": b"{}"}
    )
    return ReportInputs("case", file.study, parts, style or HouseStyle(paper=file.study.paper), provenance)


def example_keys(name):
    return yaml.safe_load((ROOT / f"config/studies/{name}.yaml").read_text(encoding="utf-8"))


@cache
def example_document(name):
    return build_document(inputs_of(None, example_keys(name)))


def document_of(frame, **keys):
    return build_document(inputs_of(frame, {"response": "y"} | keys))


def words(document):
    page = html.page(document).partition("<body>")[2]
    return " ".join(re.sub("<[^>]*>", "", page).replace("&#39;", "'").split())


def first_page(document):
    return words(document).partition("Contents")[0]


def block(document, label):
    return next((own for own in document.flat_blocks if getattr(own, "label", "") == label), None)


def rows(document, label):
    """A table as printed: for each row, its cells under their headings."""
    table = block(document, label)
    titles = [plain(column.title, document) for column in table.columns]
    return [
        dict(zip(titles, (plain(cell, document).strip() for cell in row), strict=True)) for row in table.rows
    ]


def value(text):
    return float(text.replace("−", "-").replace(",", ""))


def right_side(formula, symbols):
    """What a reader gets from the printed digits, with these values of the symbols, such as x1."""
    items = items_of(formula.body)
    start = items.index(maths.Atom("relation", "=")) + 1
    end = next((at for at, own in enumerate(items) if getattr(own, "text", "").startswith("\u2003")), None)
    return eval(_python(maths.Row(tuple(items[start:end]))), {"ln": math.log}, symbols)


def _python(node):
    match node:
        case maths.Atom(_, text):
            return text.translate(str.maketrans({"−": "-", "×": "*", "\u202f": "*", "\u2009": ""}))
        case maths.Row():
            return "".join(map(_python, items_of(node)))
        case maths.Brackets(body):
            return f"({_python(body)})"
        case maths.Fraction(above, below):
            return f"(({_python(above)})/({_python(below)}))"
        case maths.Scripts(base, sub, sup):
            return _python(base) + (_python(sub) if sub else "") + (f"**({_python(sup)})" if sup else "")
    raise AssertionError(node)
