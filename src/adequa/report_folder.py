"""Fills a report folder: the results, the report in each format, and the record of them all."""

import json
from pathlib import Path

from msgspec import Raw
from msgspec.structs import replace

from adequa.audit import record
from adequa.audit.environment import Git, system
from adequa.audit.extracts import encode_extract
from adequa.audit.hashing import hashes_of_folder, sha256
from adequa.audit.record import Audit
from adequa.audit.sources import Sources, part_name
from adequa.records.files import GIT_ATTRIBUTES, KEEP_BYTES
from adequa.records.results import results_file
from adequa.records.storage import to_json
from adequa.report.document import HouseStyle
from adequa.report.inputs import AnalysedResponse, Provenance, ReportInputs, study_guide
from adequa.report.render import render
from adequa.report.style_sheet import only_styles
from adequa.study.schema import Study


def fill_folder(
    folder: Path,
    sources: Sources,
    parts: dict[str, AnalysedResponse],
    git: Git | None,
    only: str | None = None,
    trusted: bool = True,
    cores: int = 1,
) -> tuple[Audit, list[str]]:
    """Returns the record, and warnings for the user. With `only`, it is the folder of that one response.

    Unless the study is `trusted`, it gets no template and no style sheet that could change what it says.
    """
    warnings = []
    if only is None and "" not in parts:
        for name, part in parts.items():
            (folder / name).mkdir()
            warnings += fill_folder(folder / name, sources, {name: part}, git, name, trusted, cores)[1]
    study = sources.file.study if only is None else parts[only].study
    shown = parts if only is None else {"": parts[only]}
    name = part_name(sources.file.name, only)
    results = to_json(
        results_file(name, {key: part.results for key, part in shown.items()}, study_guide(shown).goals)
    )
    audit = _record(sources, parts, git, only, results)
    style = _house_style(study, sources, trusted)
    declared = sources.file.declared_keys
    provenance = _provenance(audit, results, declared if only is None else {"": declared[only]})
    warnings += render(ReportInputs(name, study, shown, style, provenance, only), folder, cores)
    (folder / "results.json").write_bytes(results)
    outputs = {
        name: sha for name, sha in hashes_of_folder(folder).items() if Path(name).name != GIT_ATTRIBUTES
    }
    with_pdf = any("pdf" in own.wanted_formats for own in (study, *(part.study for part in parts.values())))
    audit = replace(audit, outputs=outputs, system=system(with_pdf))
    (folder / GIT_ATTRIBUTES).write_bytes(KEEP_BYTES)
    (folder / "audit.json").write_bytes(record.encode_audit(audit))
    return audit, list(dict.fromkeys(warnings))


def _record(
    sources: Sources, parts: dict[str, AnalysedResponse], git: Git | None, only: str | None, results: bytes
) -> Audit:
    data = {name: encode_extract(part.extract) for name, part in parts.items()}
    audit = Audit(
        format=record.FORMAT,
        study=sources.file.name,
        part=only,
        fingerprint="",
        inputs=sources.inputs,
        outputs={"results.json": sha256(results)},
        versions=sources.versions,
        system={},
        git=git,
        date=sources.date,
        tolerance=record.TOLERANCE,
        declared=sources.file.declared,
        defaults=sources.file.defaults,
        overrides=sources.overrides,
        resolved=record.resolved_settings(sources.file, only),
        texts=sources.texts,
        data_sha256={name: sha256(text) for name, text in data.items()},
        data={name: Raw(text) for name, text in data.items()},
    )
    return replace(audit, fingerprint=record.fingerprint(audit, sha256(results)))


def _provenance(audit: Audit, results: bytes, declared: dict[str, frozenset[str]]) -> Provenance:
    attached = record.encode_audit(replace(audit, data={}))
    return Provenance(
        fingerprint=audit.fingerprint,
        inputs=audit.inputs,
        versions=audit.versions,
        commit=audit.git.commit if audit.git else None,
        dirty=audit.git.dirty if audit.git else None,
        tolerance=audit.tolerance,
        declared=declared,
        attachments={"results.json": results, "audit.json": attached},
        overrides=json.dumps(audit.overrides, ensure_ascii=False) if audit.overrides else "",
    )


def _house_style(study: Study, sources: Sources, trusted: bool) -> HouseStyle:
    css = sources.texts[study.css] if study.css else ""
    return HouseStyle(
        author=study.author,
        institution=study.institution,
        date=study.date or sources.date,
        paper=study.paper,
        appendix=study.appendix,
        first_page=study.first_page,
        css=css if trusted or only_styles(css) else "",
        template=sources.texts[study.template] if study.template and trusted else None,
    )
