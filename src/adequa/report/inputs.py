"""Everything that a report is made from."""

from dataclasses import dataclass

from adequa.records.details import ModelDetail
from adequa.records.guide import Guide
from adequa.records.results import Results
from adequa.records.table import Dataset, Extract
from adequa.report.document import HouseStyle
from adequa.study.schema import Study

NO_GUIDE = Guide()


@dataclass(frozen=True)
class AnalysedResponse:
    """One response."""

    study: Study
    extract: Extract
    dataset: Dataset
    results: Results
    details: dict[str, ModelDetail]  # one for each of results.selection.in_full
    guide: Guide = NO_GUIDE
    joint: Guide = NO_GUIDE  # that of all the study's responses together


def study_guide(parts: dict[str, AnalysedResponse]) -> Guide:
    """That of a report with these parts."""
    return parts[""].guide if "" in parts else next(iter(parts.values())).joint


@dataclass(frozen=True)
class Provenance:
    """The audit record as the report sums it up."""

    fingerprint: str  # short
    inputs: dict[str, str]  # each input file, relative to the project, and its SHA-256
    versions: dict[str, str]
    commit: str | None
    dirty: bool | None
    tolerance: float
    declared: dict[str, frozenset[str]]  # by part, the dotted study keys that the user set
    attachments: dict[str, bytes]  # JSON files to embed in the PDF, by name
    overrides: str = ""  # the keys that Snakemake's config set over the study's own, as JSON


@dataclass(frozen=True)
class ReportInputs:
    name: str
    study: Study  # gives the title and the formats
    parts: dict[str, AnalysedResponse]  # the single part "", or one for each of `responses`
    style: HouseStyle
    provenance: Provenance
    part: str | None = None  # in the report on one of several responses, its name
