"""Tells whether a study is waiting for the results of its lab sheet."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from adequa.pipeline import layout

MAY_WAIT = re.compile(rb"\b(plan|more)\W?\s*:")  # any other study is spared a reading, and its imports


def awaited(project: Path, name: str, overrides: Mapping[str, object] = {}) -> str | None:
    """What a study lacks, if it is waiting. One with a fault is not: its build tells of that."""
    with suppress(Exception):
        path = layout.study_path(project, name)
        if MAY_WAIT.search((project / path).read_bytes()):
            from adequa.pipeline.lacking import lacking_results
            from adequa.pipeline.studies import read_study
            from adequa.pipeline.tables import read_tables

            study = read_study(project, path, overrides)
            tables = read_tables(study.file, {own: str(project / at) for own, at in study.tables.items()})
            lacking = lacking_results(study.file, tables)
            return lacking.text if lacking and lacking.waits else None
    return None
