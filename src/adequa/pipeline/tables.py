"""Reads the tables that a study names."""

from collections.abc import Mapping
from pathlib import Path

from adequa.audit.extracts import SUFFIX, read_extract
from adequa.ingest.extract import extract_each
from adequa.records.table import Extract
from adequa.study.columns import study_needs
from adequa.study.schema import StudyFile


def read_tables(file: StudyFile, paths: Mapping[str, str]) -> dict[str, Extract]:
    """An extract for each response. Responses that share a sheet share one reading of it."""
    extracts: dict[str, Extract] = {}
    for first, study in file.parts.items():
        if first in extracts:
            continue
        source, path = study.data_source, Path(paths[study.data_source.file])
        needs = {part: study_needs(own) for part, own in file.parts.items() if own.data_source == source}
        if path.name.endswith(SUFFIX):
            extracts.update({part: read_extract(path, own) for part, own in needs.items()})
        else:
            extracts.update(zip(needs, extract_each(path, source, list(needs.values())), strict=True))
    return extracts
