"""Reads a study's lab tables into tidy observations."""

from adequa.process_settings import settle_environment

settle_environment()

import json
from pathlib import Path

from adequa.errors import InputError
from adequa.ingest.filtering import filtered
from adequa.ingest.new_rows import scales_of
from adequa.ingest.tidy import tidy as tidy_extract
from adequa.pipeline.faults import for_part
from adequa.pipeline.hashes import analysis_hash
from adequa.pipeline.job import Job, require_unchanged, run_stage
from adequa.pipeline.lacking import lacking_results
from adequa.pipeline.replace import rescue_from_results
from adequa.pipeline.studies import read_study
from adequa.pipeline.tables import read_tables
from adequa.records import storage
from adequa.records.ingested import Ingested
from adequa.records.table import Tidy


def main(
    job: Job, study_file: Path, overrides: str, tables: str, content: str, tidy: Path, ingested: Path
) -> None:
    rescue_from_results(job.study)  # in a module, Snakemake does not call `onstart`
    study, paths = read_study(Path(), study_file, json.loads(overrides)), json.loads(tables)
    require_unchanged(study.tables == paths)
    extracts = read_tables(study.file, paths)
    require_unchanged(analysis_hash(study) == content)
    if (lacking := lacking_results(study.file, extracts)) and lacking.waits:
        raise InputError(f"it is waiting for results. {lacking.text}", key="data")
    tidied, scales = {}, {}
    for part, keys in study.file.parts.items():
        with for_part(part):
            extract = filtered(extracts[part], keys)
            tidied[part], scales[part] = Tidy(extract, tidy_extract(extract, keys)), scales_of(extract, keys)
    storage.save(tidied, tidy)
    storage.save(Ingested(study.file, content, scales), ingested)


run_stage("ingest", main)
