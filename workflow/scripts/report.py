"""Makes a study's report in every format, and puts it in place of the last one."""

from adequa.process_settings import settle_environment

settle_environment()

import json
from pathlib import Path

from adequa.audit.environment import git_state
from adequa.audit.hashing import hashes_of_folder
from adequa.audit.record import decode_results
from adequa.pipeline.hashes import analysis_hash, files_hash
from adequa.pipeline.job import Job, require_unchanged, run_stage
from adequa.pipeline.lacking import lacking_results
from adequa.pipeline.published import Headline, Published
from adequa.pipeline.replace import replacing_report
from adequa.pipeline.studies import read_study
from adequa.records import storage
from adequa.records.details import ModelDetail
from adequa.records.files import write_whole
from adequa.records.guide import Guide
from adequa.records.ingested import Ingested
from adequa.records.results import Results
from adequa.records.table import Tidy
from adequa.report.inputs import AnalysedResponse
from adequa.report.vocabulary import verdict_sentence
from adequa.report_folder import fill_folder


def main(
    job: Job, study_file: Path, overrides: str, content: str, ingested: Path, tidy: Path, results: Path,
    details: Path, guides: Path, cores: int, folder: Path, preview: Path, published: Path,
) -> None:  # fmt: skip
    study = read_study(Path(), study_file, json.loads(overrides))
    file, sources = study.file, study.sources()
    require_unchanged(files_hash(study) == content)
    require_unchanged(analysis_hash(study) == storage.load(ingested, Ingested).analysis_hash)
    tidied = storage.load(tidy, dict[str, Tidy])
    shown = storage.load(details, dict[str, dict[str, ModelDetail]])
    guide = storage.load(guides, dict[str, Guide])
    found = decode_results(results.read_bytes(), list(file.parts))
    parts = {
        part: AnalysedResponse(
            keys, tidied[part].extract, tidied[part].dataset, found[part], shown[part], guide[part], guide[""]
        )
        for part, keys in file.parts.items()
    }
    with replacing_report(folder) as staging:
        audit, warnings = fill_folder(staging, sources, parts, git_state(), cores=cores)
        if any("bundle" in keys.wanted_formats for keys in (file.study, *file.parts.values())):
            from adequa.audit.bundle import add_bundle

            warnings += add_bundle(staging, audit, file)
        if lacking := lacking_results(file, {part: own.extract for part, own in tidied.items()}):
            warnings.append(f"{lacking.text} The report is made from the other results.")
        files = hashes_of_folder(staging)
        write_whole(preview, (staging / "report.html").read_bytes())
    listed = Published(
        folder=folder.as_posix(),
        title=file.study.title,
        headlines={part: headline(own, file.titles[part]) for part, own in found.items()},
        inputs={path: sources.inputs[name] for name, path in study.files.items()},
        files=files,
        warnings=warnings,
        lacks_pdf="pdf" in file.study.wanted_formats and "report.pdf" not in files,
    )
    write_whole(published, storage.to_json(listed))


def headline(results: Results, title: str) -> Headline:
    lead = results.selection.lead
    verdict = results.models[lead].verdict if lead else "not_estimable"
    return Headline(results.response.name, results.n, verdict, verdict_sentence(results), title)


run_stage("report", main)
