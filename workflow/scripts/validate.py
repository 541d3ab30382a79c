"""Tests a study's candidates and gives the verdicts."""

from adequa.process_settings import settle_environment

settle_environment()

from pathlib import Path

from adequa.audit.sources import part_name
from adequa.fitting.records import Fits
from adequa.pipeline.faults import for_part
from adequa.pipeline.job import Job, run_stage
from adequa.records import storage
from adequa.records.files import write_whole
from adequa.records.ingested import Ingested
from adequa.records.results import results_file
from adequa.records.table import Tidy
from adequa.validation.details import model_details
from adequa.validation.study import validate_fits
from adequa.wording import worded


def main(job: Job, ingested: Path, tidy: Path, fits: Path, results: Path, details: Path) -> None:
    tidied = storage.load(tidy, dict[str, Tidy])
    fitted = storage.load(fits, dict[str, Fits])
    found, shown = {}, {}
    for part, study in storage.load(ingested, Ingested).file.parts.items():
        dataset = tidied[part].dataset
        with for_part(part):
            found[part] = worded(validate_fits(part_name(job.study, part), dataset, fitted[part], study))
            shown[part] = model_details(dataset, fitted[part], found[part], study)
    storage.save(shown, details)
    write_whole(results, storage.to_json(results_file(job.study, found)))


run_stage("validate", main)
