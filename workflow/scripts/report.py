"""tidy.zip, results.json and details.zip -> reports/NAME."""

from pathlib import Path

from adequa.audit.environment import git_state
from adequa.audit.folder import fill_folder
from adequa.audit.record import decode_results
from adequa.pipeline.publish import publish
from adequa.pipeline.state import Job
from adequa.records import storage
from adequa.records.details import ModelDetail
from adequa.records.table import Tidy
from adequa.report.inputs import AnalysedResponse


def main(job: Job) -> None:
    file = job.plan.sources.file
    tidied = storage.load(job.folder / "tidy.zip", dict[str, Tidy])
    shown = storage.load(job.folder / "details.zip", dict[str, dict[str, ModelDetail]])
    results = decode_results((job.folder / "results.json").read_bytes(), list(file.parts))
    parts = {
        part: AnalysedResponse(study, tidied[part].extract, tidied[part].dataset, results[part], shown[part])
        for part, study in file.parts.items()
    }

    def fill(staging: Path) -> list[str]:
        audit, warnings = fill_folder(staging, job.plan.sources, parts, git_state(), cores=job.cores)
        if any("bundle" in study.wanted_formats for study in (file.study, *file.parts.values())):
            from adequa.audit.bundle import add_bundle

            warnings += add_bundle(staging, audit, file)
        return warnings

    publish(file, fill)
