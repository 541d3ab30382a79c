"""tidy.zip -> fits.zip."""

from adequa.fitting.candidates import fit_candidates
from adequa.pipeline.faults import for_part
from adequa.pipeline.state import Job
from adequa.records import storage
from adequa.records.table import Tidy


def main(job: Job) -> None:
    tidied = storage.load(job.folder / "tidy.zip", dict[str, Tidy])
    fits = {}
    for part, study in job.plan.sources.file.parts.items():
        with for_part(part):
            fits[part] = fit_candidates(tidied[part].dataset, study)
    storage.save(fits, job.folder / "fits.zip")
