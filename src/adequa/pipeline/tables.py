"""Reads the tables that a study names."""

from collections.abc import Mapping
from pathlib import Path

from adequa.audit.extracts import read_extract
from adequa.ingest.cells.files import LabFiles
from adequa.ingest.extract import extract_tables
from adequa.ingest.table.table import Tables
from adequa.records.table import Extract
from adequa.study.columns import study_needs
from adequa.study.data_source import EXTRACT_SUFFIX
from adequa.study.schema import StudyFile


def read_tables(file: StudyFile, paths: Mapping[str, str]) -> dict[str, Extract]:
    """An extract for each response, from one reading of each file."""
    tables = Tables(LabFiles({name: Path(path) for name, path in paths.items()}))
    return {
        part: read_extract(Path(paths[study.data_source.file]), study_needs(study))
        if study.data_source.file.endswith(EXTRACT_SUFFIX)
        else extract_tables(tables, study.data_source, study_needs(study))
        for part, study in file.parts.items()
    }
