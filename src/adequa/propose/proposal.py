"""Puts a study together for some files, and tries it on them before it is offered."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from adequa.errors import InputError, listing
from adequa.ingest.cells.files import LabFiles
from adequa.ingest.extract import extract_tables
from adequa.ingest.table.table import Tables
from adequa.ingest.tidy import tidy
from adequa.propose.analysis import draft_analysis
from adequa.propose.choices import Choices, Question
from adequa.propose.draft import Draft, combined
from adequa.propose.layout.opening import open_tables
from adequa.propose.layout.reshaping import lay_out
from adequa.propose.layout.targets import Target, find_targets
from adequa.propose.names import words_of
from adequa.study.columns import study_needs
from adequa.study.defaults import FIRST_FORMATS
from adequa.study.load import study_from_keys
from adequa.study.names import usable_name

TITLE = "Regression models of "
# The faults of a trial run that one option settles.
SETTLED_BY = {
    "data.decimal": {".": "1.234 is a little over 1", ",": "1,234 is a little over 1"},
    "data.percentages": {"shown": "10% is 10", "fraction": "10% is 0.1"},
}


@dataclass(frozen=True)
class Proposal:
    """A study with the reason for each part of it, and what is still in doubt."""

    analyses: dict[str, Draft]  # each with its tables and the role of each column; a single one is under ""
    study: Draft  # as it is written
    questions: list[Question]

    @property
    def open_questions(self) -> list[Question]:
        """Those that must be answered before the study can be written."""
        return [question for question in self.questions if question.assumed is None]

    def text(self) -> str:
        """The study file. Raises an InputError with each open question and the option that settles it."""
        if self.open_questions:
            raise InputError(*(question.as_fault() for question in self.open_questions))
        return self.study.text()


@np.errstate(all="ignore")  # an absurd value is refused when the study is tried out
def propose(paths: Mapping[str, Path], choices: Choices, tables: Tables | None = None) -> Proposal:
    """`paths` gives each file under the study's name for it. `tables` are theirs, if already read."""
    tables, questions = tables or Tables(LabFiles(paths)), list[Question]()
    analyses: dict[str, Draft] = {}
    study = Draft()
    try:
        opened = open_tables(tables, choices, questions)
        targets = [
            own for asked in choices.responses for own in find_targets(opened, asked, choices, questions)
        ]
        results = {
            (piece.table, piece.column)
            for target in targets
            for source in target.parts.values()
            for column in source.result.columns
            for piece in column.pieces
        }
        for key, (name, target) in _named(targets).items():
            analyses[key] = draft_analysis(lay_out(target, opened, tables), name, results, tables, choices)
            questions += analyses[key].questions
        study = _whole_study(analyses, choices)
        if all(own.assumed for own in questions):
            _try_out(study, tables)
    except InputError as error:
        if error.key in SETTLED_BY and not getattr(choices, field := error.key.removeprefix("data.")):
            questions.append(
                Question(field, error.faults[0].text.partition(" Set `")[0], SETTLED_BY[error.key])
            )
        elif all(own.assumed for own in questions):
            raise
    distinct = {(own.field, own.subject): own for own in reversed(questions)}
    return Proposal(analyses, study, list(distinct.values())[::-1])


def _named(targets: list[Target]) -> dict[str, tuple[str, Target]]:
    """Each analysis under its key in `responses`, with a name for its response."""
    if len(targets) == 1:
        return {"": (targets[0].asked, targets[0])}
    named: dict[str, tuple[str, Target]] = {}
    for target in targets:
        has_namesakes = sum(own.asked == target.asked for own in targets) > 1
        name = f"{target.asked} {target.detail}".strip() if has_namesakes else target.asked
        is_one_name = all(own.asked == target.asked for own in targets)
        key = (
            re.sub(r"\W+", "-", words_of((is_one_name and target.detail) or name)).strip("-")[:30] or "result"
        )
        while usable_name(key) in named:
            key += "-2"
        named[usable_name(key)] = name, target
    return named


def _whole_study(analyses: dict[str, Draft], choices: Choices) -> Draft:
    study = analyses[""] if "" in analyses else combined(analyses)
    study.choose("title", TITLE + listing(choices.responses))
    study.choose("alpha", 0.05, "The significance level. Settle it before you see any result.")
    study.choose("formats", FIRST_FORMATS)
    return study


def _try_out(draft: Draft, tables: Tables) -> None:
    """Raises what `adequa run` would, before anything is written."""
    for study in study_from_keys("study", yaml.safe_load(draft.text())).parts.values():
        tidy(extract_tables(tables, study.data_source, study_needs(study)), study)
