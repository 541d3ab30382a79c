"""tidy.zip and fits.zip -> results.json and details.zip."""

from adequa.audit.sources import part_name
from adequa.fitting.records import Fits
from adequa.pipeline.faults import for_part
from adequa.pipeline.state import Job, write_if_changed
from adequa.records import storage
from adequa.records.results import results_file
from adequa.records.table import Tidy
from adequa.validation.details import model_details
from adequa.validation.study import validate_fits
from adequa.wording import worded


def main(job: Job) -> None:
    file = job.plan.sources.file
    tidied = storage.load(job.folder / "tidy.zip", dict[str, Tidy])
    fits = storage.load(job.folder / "fits.zip", dict[str, Fits])
    results, shown = {}, {}
    for part, study in file.parts.items():
        dataset = tidied[part].dataset
        with for_part(part):
            results[part] = worded(validate_fits(part_name(file.name, part), dataset, fits[part], study))
            shown[part] = model_details(dataset, fits[part], results[part], study)
    storage.save(shown, job.folder / "details.zip")
    write_if_changed(job.folder / "results.json", storage.to_json(results_file(file.name, results)))
