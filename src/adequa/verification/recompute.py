"""Repeats the analysis that an audit record describes."""

import numpy as np
from msgspec.structs import replace

from adequa.analysis import analyse, choices_of
from adequa.audit.extracts import decode_extract
from adequa.audit.record import Audit
from adequa.audit.sources import part_name
from adequa.records.table import Extract
from adequa.report.inputs import AnalysedResponse
from adequa.study.columns import file_columns
from adequa.study.schema import Study, StudyFile
from adequa.validation.details.model import model_details

JITTER = 1e-14  # a few dozen rounding errors


def recompute(audit: Audit, file: StudyFile, jitter: bool = False) -> dict[str, AnalysedResponse]:
    """With `jitter`, from a response that is moved by a rounding error."""
    outcomes, parts = {}, {}
    for name in file.parts if audit.part is None else [audit.part]:
        study, extract = file.parts[name], decode_extract(audit.data[name])
        outcomes[name] = analyse(
            part_name(file.name, name), jittered(extract, study) if jitter else extract, study
        )
    choices = choices_of(file, outcomes)
    for name, done in outcomes.items():
        shown = {} if jitter else model_details(done.dataset, done.fits, done.results, done.study)
        guides = choices.guides[name], choices.guides[""]
        parts[name] = AnalysedResponse(
            done.study, done.extract, done.dataset, choices.results[name], shown, *guides
        )
    return parts


def jittered(extract: Extract, study: Study) -> Extract:
    """With the response moved by a rounding error."""
    random = np.random.default_rng(0)
    numbers = dict(extract.columns.numbers)
    for name in file_columns(study, "", study.measured).numbers:
        numbers[name] = numbers[name] * (1 + JITTER * random.uniform(-1, 1, extract.columns.size))
    return replace(extract, columns=replace(extract.columns, numbers=numbers))
