"""Checks a report folder: its hashes, its record, its numbers, and then its files."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from adequa.audit import record
from adequa.audit.environment import CODE, library_versions, system
from adequa.audit.hashing import sha256
from adequa.audit.record import Audit
from adequa.audit.sources import file_keys, part_name
from adequa.errors import InputError
from adequa.records.results import results_file
from adequa.records.storage import to_json
from adequa.report.inputs import AnalysedResponse
from adequa.study.load import study_from_keys
from adequa.study.schema import StudyFile
from adequa.verification import compare
from adequa.verification.findings import Findings
from adequa.verification.rebuild import check_by_rebuilding
from adequa.verification.recompute import recompute
from adequa.verification.unpacking import NOT_A_FILE


def verify_folder(folder: Path, found: Mapping[str, str], findings: Findings) -> Audit | None:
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
        parts = recompute(audit, file)
    except record.NewerFormat:
        raise
    except (ValueError, KeyError, RecursionError) as error:
        findings.altered.append(f"audit.json: is no sound record ({type(error).__name__}: {error})")
        return None
    for name, own in _results_files(audit, parts).items():
        _check_results(folder, name, found, own, audit, file, findings)
    if not findings.altered:
        check_by_rebuilding(folder, found, audit, file, parts, findings)
    return audit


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
            CODE in findings.other_versions
            or _plain(audit.resolved) == _plain(record.resolved_settings(file, audit.part))
        ),
    }
    findings.altered += [f"audit.json: {fault}" for fault, holds in checks.items() if not holds]


def _results_files(audit: Audit, parts: dict[str, AnalysedResponse]) -> dict[str, bytes]:
    each = {name: part.results for name, part in parts.items()}
    if audit.part is not None:
        return {"results.json": to_json(each[audit.part])}
    below = {f"{name}/results.json": to_json(results) for name, results in each.items() if name}
    return {"results.json": to_json(results_file(audit.study, each)), **below}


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
    # Another adequa may word its sentences differently.
    reworded = CODE in findings.other_versions
    findings.altered += [f"{name}: {gap}" for gap in gaps if not (reworded and _is_prose(gap))]


def _is_prose(gap: compare.Difference) -> bool:
    texts = (gap.recorded, gap.recomputed)
    return all(isinstance(text, str) and " " in text for text in texts) and not gap.place.endswith(
        ("equation", "printed", "expression")
    )


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))
