"""Fits every candidate model of a study."""

from adequa.process_settings import settle_environment

settle_environment()

from pathlib import Path

from adequa.fitting.candidates import fit_candidates
from adequa.pipeline.faults import for_part
from adequa.pipeline.job import Job, run_stage
from adequa.records import storage
from adequa.records.ingested import Ingested
from adequa.records.table import Tidy


def main(job: Job, ingested: Path, tidy: Path, fits: Path) -> None:
    tidied = storage.load(tidy, dict[str, Tidy])
    fitted = {}
    for part, study in storage.load(ingested, Ingested).file.parts.items():
        with for_part(part):
            fitted[part] = fit_candidates(tidied[part].dataset, study, job.progress)
    storage.save(fitted, fits)


run_stage("fit", main)
