"""Reads the tables that a plan names."""

from pathlib import Path

from adequa.audit.extracts import SUFFIX, read_extract
from adequa.audit.hashing import sha256_of_file
from adequa.errors import InputError
from adequa.ingest.extract import extract_each
from adequa.pipeline.state import Plan
from adequa.records.table import Extract
from adequa.study.columns import study_needs


def read_tables(plan: Plan) -> dict[str, Extract]:
    """An extract for each response. Responses that share a sheet share one reading of it."""
    parts = plan.sources.file.parts
    extracts: dict[str, Extract] = {}
    for first, study in parts.items():
        if first in extracts:
            continue
        source, path = study.data_source, Path(plan.tables[study.data_source.file])
        needs = {part: study_needs(own) for part, own in parts.items() if own.data_source == source}
        if path.name.endswith(SUFFIX):
            extracts.update({part: read_extract(path, own) for part, own in needs.items()})
        else:
            extracts.update(zip(needs, extract_each(path, source, list(needs.values())), strict=True))
        if sha256_of_file(path) != plan.sources.inputs[source.file]:
            raise InputError(f"{source.file} changed during the run. Run again.")
    return extracts
