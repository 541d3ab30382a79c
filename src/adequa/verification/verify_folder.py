"""Checks a report folder: its hashes, its record, its numbers, and then its files."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from adequa.audit import record
from adequa.audit.environment import CODE, library_versions, system
from adequa.audit.extracts import decode_extract
from adequa.audit.hashing import sha256
from adequa.audit.record import Audit
from adequa.audit.sources import file_keys, part_name
from adequa.errors import InputError
from adequa.records.results import RULES, Results, results_file
from adequa.records.storage import to_json
from adequa.report.inputs import AnalysedResponse, study_guide
from adequa.report.vocabulary import verdict_sentence
from adequa.study.load import study_from_keys
from adequa.study.schema import StudyFile
from adequa.verification import compare
from adequa.verification.earlier_rules import check_fits
from adequa.verification.findings import Findings, Mismatch
from adequa.verification.rebuild import Comparison, rebuild, with_printed_versions, with_recorded_results
from adequa.verification.recompute import recompute
from adequa.verification.unpacking import NOT_A_FILE


def verify_folder(folder: Path, found: Mapping[str, str], rebuilt: Path, findings: Findings) -> Audit | None:
    """`found` has the hashes of the folder's files. Returns the record, if it could be read."""
    if found.get("audit.json", NOT_A_FILE) == NOT_A_FILE:
        findings.altered.append("audit.json: is missing")
        return None
    try:
        audit = record.read_audit(folder / "audit.json")
        findings.study = part_name(audit.study, audit.part)
        findings.fingerprint, findings.files = audit.fingerprint, len(found)
        findings.compare_hashes(audit.outputs | {"audit.json": found["audit.json"]}, found, "audit.json")
        findings.compare_versions(audit.versions, library_versions())
        findings.compare_versions({CODE: audit.system[CODE]}, system())
        file = study_from_keys(audit.study, audit.declared, audit.defaults)
        _check_record(audit, file, findings)
        if earlier := _under_earlier_rules(folder, found, audit):
            _check_earlier(earlier, audit, file, rebuilt, findings)
            return audit
        parts = recompute(audit, file)
    except record.NewerFormat:
        raise
    except (ValueError, KeyError, RecursionError) as error:
        findings.altered.append(f"audit.json: is no sound record ({type(error).__name__}: {error})")
        return None
    for name, own in _results_files(audit, parts).items():
        _check_results(folder, name, found, own, audit, file, findings)
    try:
        is_sound = not findings.altered
        if is_sound and not findings.exact and not findings.unchecked:
            parts = with_recorded_results(parts, folder, audit)
        printed = (
            with_printed_versions(audit, folder / "report.html")
            if is_sound and "report.html" in found
            else audit
        )
        findings.compare_versions(audit.system, rebuild(rebuilt, printed, file, parts).system)
        if is_sound:
            Comparison(folder, rebuilt, audit, file, findings).check(found)
    except (ValueError, KeyError) as error:
        findings.add("report.html", Mismatch(f"cannot be made again ({error})"))
    return audit


def _under_earlier_rules(folder: Path, found: Mapping[str, str], audit: Audit) -> dict[str, Results]:
    """Each response's recorded results, if an earlier edition of the rules gave them."""
    names = list(audit.data)
    try:
        text = (
            b""
            if found.get("results.json", NOT_A_FILE) == NOT_A_FILE
            else (folder / "results.json").read_bytes()
        )
        recorded = record.decode_results(text, names if audit.part is None else [""])
    except (ValueError, RecursionError):
        return {}
    editions = {own.rules for own in recorded.values()}
    if max(editions) > RULES:
        raise record.NewerFormat(
            "results.json follows the rules of a newer adequa. Verify it with that version."
        )
    return dict(zip(names, recorded.values(), strict=True)) if min(editions) < RULES else {}


def _check_earlier(
    recorded: dict[str, Results], audit: Audit, file: StudyFile, rebuilt: Path, findings: Findings
) -> None:
    for part, results in recorded.items():
        check_fits("results.json", results, decode_extract(audit.data[part]), file.parts[part], findings)
    findings.unchecked.append(
        f"Its tests, verdicts and pages come from edition {results.rules} of the rules, and this is edition "
        f"{RULES}. adequa {audit.versions['adequa']} confirms them."
    )
    findings.notes.append(
        "Its models were fitted again, and their coefficients and sums of squares compared."
    )
    try:
        today = recompute(audit, file)
        rebuild(rebuilt, replace(audit, versions=library_versions()), file, today)
    except InputError as error:
        findings.notes.append(f"Today's rules refuse the study: {error}")
        return
    for part, results in recorded.items():
        findings.notes.append(f"{results.study}, as recorded: {verdict_sentence(results)}")
        findings.notes.append(f"{results.study}, by today's rules: {verdict_sentence(today[part].results)}")


def _check_record(audit: Audit, file: StudyFile, findings: Findings) -> None:
    names = list(file.parts) if audit.part is None else [audit.part]
    checks = {
        "its data is not the data that was hashed": (
            audit.data_sha256 == {name: sha256(audit.data[name]) for name in names}
            and list(audit.data) == names
        ),
        "its fingerprint does not follow from its inputs, study, data and results": (
            audit.fingerprint == record.fingerprint(audit, audit.outputs.get("results.json", ""))
        ),
        "it lacks the hash or the text of an input": all(
            path in (audit.inputs if key == "data" else audit.texts) for path, key in file_keys(file).items()
        ),
        "it lacks the version of adequa or Python": {"adequa", "python"} <= set(audit.versions),
        "its format or tolerance is not adequa's": (
            (audit.format, audit.tolerance) == (record.FORMAT, record.TOLERANCE)
        ),
        "its resolved study does not follow from the declared keys": (
            findings.other_code
            or _plain(audit.resolved) == _plain(record.resolved_settings(file, audit.part))
        ),
    }
    findings.altered += [f"audit.json: {fault}" for fault, holds in checks.items() if not holds]


def _results_files(audit: Audit, parts: dict[str, AnalysedResponse]) -> dict[str, bytes]:
    each = {name: part.results for name, part in parts.items()}
    if audit.part is not None:
        return {"results.json": to_json(each[audit.part])}
    below = {f"{name}/results.json": to_json(results) for name, results in each.items() if name}
    return {"results.json": to_json(results_file(audit.study, each, study_guide(parts).goals)), **below}


def _check_results(
    folder: Path,
    name: str,
    found: Mapping[str, str],
    again: bytes,
    audit: Audit,
    file: StudyFile,
    findings: Findings,
) -> None:
    if found.get(name) == sha256(again):
        return
    findings.exact = False
    try:
        if found.get(name, NOT_A_FILE) == NOT_A_FILE:
            raise ValueError("it is missing")
        recorded, recomputed = msgspec.json.decode((folder / name).read_bytes()), msgspec.json.decode(again)
    except (ValueError, RecursionError) as error:
        findings.altered.append(f"{name}: cannot be read ({error})")
        return
    gaps = list(compare.differences(recorded, recomputed, recomputed))
    if gaps:
        with suppress(InputError):
            jittered = msgspec.json.decode(_results_files(audit, recompute(audit, file, jitter=True))[name])
            gaps = list(compare.differences(recorded, recomputed, jittered))
    for gap in gaps:
        # Another adequa may word its sentences differently, and have other fields.
        excused = findings.other_code and (_is_prose(gap) or compare.ABSENT in (gap.recorded, gap.recomputed))
        (findings.unchecked if excused else findings.altered).append(f"{name}: {gap}")


def _is_prose(gap: compare.Difference) -> bool:
    texts = (gap.recorded, gap.recomputed)
    return all(isinstance(text, str) and " " in text for text in texts) and not gap.place.endswith(
        ("equation", "printed", "expression")
    )


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))
