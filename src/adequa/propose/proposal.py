"""Puts a study together for some files, and tries it on them before it is offered."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import yaml

from adequa.errors import InputError, listing
from adequa.ingest.cells.files import LabFiles
from adequa.ingest.extract import extract_tables
from adequa.ingest.table.table import Tables
from adequa.ingest.tidy import tidy
from adequa.propose.analysis import Workbook, draft_analysis
from adequa.propose.choices import ANSWERS, Choices, Question, Unsettled
from adequa.propose.draft import Draft, combined
from adequa.propose.layout.opening import open_tables
from adequa.propose.layout.reshaping import lay_out
from adequa.propose.layout.targets import find_targets
from adequa.study.columns import study_needs
from adequa.study.defaults import FIRST_FORMATS
from adequa.study.load import study_from_keys
from adequa.study.names import part_names

TITLE = "Regression models of "


@np.errstate(all="ignore")  # an absurd value is refused when the study is tried out
def propose(paths: Mapping[str, Path], choices: Choices, tables: Tables | None = None) -> str:
    """The study file's text. Raises `Unsettled` while there are questions.

    `paths` gives each file under the study's name for it. `tables` are theirs, if already read.
    """
    tables = tables or Tables(LabFiles(paths))
    opened = open_tables(tables, choices)
    targets = [
        target for asked in choices.responses for target in find_targets(opened, asked, choices, tables)
    ]
    results = [source.result for target in targets for source in target.parts.values()]
    columns = [column for result in results for column in result.columns]
    book = Workbook(tables, opened, {cell for column in columns for cell in column.cells})
    drafts: list[Draft] = []
    questions: list[Question] = []
    for target in targets:
        try:
            drafts.append(draft_analysis(lay_out(target, opened, tables, choices), book, choices))
        except Unsettled as doubt:
            questions += doubt.questions
    if questions:
        raise Unsettled(*questions)
    study = drafts[0]
    if len(drafts) > 1:
        names = [(len(choices.responses) == 1 and target.detail) or target.name for target in targets]
        study = combined(dict(zip(part_names(names), drafts, strict=True)))
    study.choose("title", TITLE + listing(choices.responses))
    study.choose("alpha", 0.05, "The significance level. Settle it before you see any result.")
    study.choose("formats", FIRST_FORMATS)
    _try_out(text := study.text(), tables, choices)
    return text


def _try_out(text: str, tables: Tables, choices: Choices) -> None:
    """Raises what `adequa run` would, before anything is written."""
    try:
        for study in study_from_keys("study", yaml.safe_load(text)).parts.values():
            tidy(extract_tables(tables, study.data_source, study_needs(study)), study)
    except InputError as error:
        if error.key in ANSWERS and not getattr(choices, error.key.removeprefix("data.")):
            raise Unsettled(Question.of_key(error.key, error.faults[0].text.partition(" Set `")[0])) from None
        raise
