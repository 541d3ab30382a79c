"""Tests a study's candidates and gives the verdicts."""

from adequa.process_settings import settle_environment

settle_environment()

from pathlib import Path

from adequa.audit.sources import part_name
from adequa.fitting.records import Fits
from adequa.goals.responses import Modelled
from adequa.mix_choices import MixChoices
from adequa.pipeline.faults import for_part
from adequa.pipeline.hashes import code_hash
from adequa.pipeline.job import Job, run_stage
from adequa.prediction.stored import StoredModels
from adequa.records import storage
from adequa.records.files import write_whole
from adequa.records.ingested import Ingested
from adequa.records.results import results_file
from adequa.records.table import Tidy
from adequa.study.goal_rules import response_name
from adequa.validation.details.model import model_details
from adequa.validation.fitted_models import fitted_models
from adequa.validation.study import validate_fits
from adequa.wording import worded


def main(
    job: Job, ingested: Path, tidy: Path, fits: Path, results: Path, details: Path, models: Path, guides: Path
) -> None:
    read = storage.load(ingested, Ingested)
    tidied = storage.load(tidy, dict[str, Tidy])
    fitted = storage.load(fits, dict[str, Fits])
    responses, shown, predicting = {}, {}, {}
    for part, study in read.file.parts.items():
        name, dataset = part_name(job.study, part), tidied[part].dataset
        with for_part(part):
            found = worded(validate_fits(name, dataset, fitted[part], study, job.progress))
            predicting[part] = fitted_models(dataset, fitted[part], found, study)
            shown[part] = model_details(dataset, fitted[part], found, study)
        model = predicting[part].models.get(found.recommended or "")
        responses[part] = Modelled(
            response_name(part, study), study, tidied[part].extract, dataset, found, model
        )
    choices = MixChoices(read.file, responses)
    storage.save(choices.guides, guides)
    storage.save(shown, details)
    storage.save(StoredModels(read, code_hash("validate"), predicting), models)
    write_whole(results, storage.to_json(results_file(job.study, choices.results, choices.goals)))


run_stage("validate", main)
