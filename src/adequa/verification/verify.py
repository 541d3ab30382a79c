"""Verifies a report folder, a bundle, or an unpacked bundle. It runs nothing that it finds there."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from adequa.audit import crate
from adequa.audit.bundle import BUNDLE, PUBLISHED, project_files
from adequa.audit.hashing import sha256
from adequa.audit.record import Audit, read_audit
from adequa.errors import InputError
from adequa.study.load import study_from_keys
from adequa.verification.findings import Findings, Mismatch
from adequa.verification.unpacking import NOT_A_FILE, Damaged, plain_hashes, unpacked
from adequa.verification.verify_folder import verify_folder

REPORT_FILES = ("audit.json", "results.json", "report.html", "report.pdf")
FROM_A_REBUILD = ("reports", "results", ".snakemake")


def verify_path(path: Path, keep_rebuild: Path | None = None) -> Findings:
    """The report is made again along the way, and put in the new folder `keep_rebuild` if one is named."""
    with TemporaryDirectory() as scratch:
        findings = _verify(path, Path(scratch))
        findings.rebuilt = Path(scratch, "audit.json").exists()
        if findings.rebuilt and keep_rebuild:
            shutil.copytree(scratch, keep_rebuild)
    return findings


def _verify(path: Path, rebuilt: Path) -> Findings:
    findings = Findings()
    if not path.exists():
        raise InputError(f"{path}: there is no such folder or file. Name a report folder or a bundle.")
    if path.is_dir() or path.name in REPORT_FILES:
        _verify_tree(path if path.is_dir() else path.parent, path, rebuilt, findings, FROM_A_REBUILD)
    elif path.is_file() and (path.suffix.lower() == ".zip" or _starts_like_a_zip(path)):
        try:
            with unpacked(path) as folder:
                _verify_tree(folder, path, rebuilt, findings)
        except Damaged as error:
            findings.altered.append(f"{path.name}: {error}")
    else:
        raise InputError(f"{path}: this is no zip. Name a report folder or a bundle.")
    return findings


def _starts_like_a_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _verify_tree(
    folder: Path, shown_as: Path, rebuilt: Path, findings: Findings, skipped: tuple[str, ...] = ()
) -> None:
    names = {path.name for path in folder.iterdir()}
    if names & {crate.METADATA, PUBLISHED} and not names & set(REPORT_FILES):
        found = plain_hashes(folder, skipped)
        if "reports" in names and skipped:
            findings.notes.append("reports/ is no part of the bundle, and was not checked. Read published/.")
        audit = verify_folder(folder / PUBLISHED, _published(found), rebuilt, findings)
        findings.files = len(found)
        if audit:
            _check_wrapping(folder, found, audit, findings)
    elif names & set(REPORT_FILES):
        found = plain_hashes(folder)
        audit = verify_folder(folder, found, rebuilt, findings)
        if audit and BUNDLE in audit.outputs and not findings.altered:
            _check_enclosed_bundle(folder, audit, findings)
    else:
        raise InputError(
            f"{shown_as}: this holds no report. Name a folder such as reports/NAME, or a bundle."
        )


def _check_enclosed_bundle(folder: Path, audit: Audit, findings: Findings) -> None:
    """The bundle in a sound folder must hold that very folder."""
    own = Findings(other_versions=findings.other_versions)
    audit = replace(audit, outputs={name: sha for name, sha in audit.outputs.items() if name != BUNDLE})
    try:
        with unpacked(folder / BUNDLE) as bundle:
            found = plain_hashes(bundle)
            inside = _published(found)
            if (
                inside.pop("audit.json", None) is None
                or read_audit(bundle / PUBLISHED / "audit.json") != audit
            ):
                own.altered.append("audit.json: is not the folder's record")
            own.compare_hashes(audit.outputs, inside, "audit.json")
            _check_wrapping(bundle, found, audit, own)
    except (Damaged, ValueError) as error:
        own.altered.append(str(error))
    findings.altered += [f"{BUNDLE}: {fault}" for fault in own.altered]
    findings.unchecked += [f"{BUNDLE}: {doubt}" for doubt in own.unchecked]


def _check_wrapping(folder: Path, found: dict[str, str], audit: Audit, findings: Findings) -> None:
    """The crate must list every file, and the study and data must be those of the audit record."""
    try:
        if found.get(crate.METADATA, NOT_A_FILE) == NOT_A_FILE:
            raise ValueError("it is missing")
        listed = crate.listed_hashes((folder / crate.METADATA).read_bytes())
    except ValueError as error:
        findings.altered.append(f"{crate.METADATA}: cannot be read ({error})")
        return
    members = {name: sha for name, sha in found.items() if name != crate.METADATA}
    findings.compare_hashes(listed, members, crate.METADATA)
    if findings.altered:
        return
    expected = {name: sha256(content) for name, content in project_files(audit).items()}
    study = study_from_keys(audit.study, audit.declared, audit.defaults).study
    sizes = {name: (sha, (folder / name).stat().st_size) for name, sha in listed.items()}
    expected[crate.METADATA] = sha256(crate.describe(audit, study, sizes))
    for name in sorted({*expected, *listed}):
        if not name.startswith(f"{PUBLISHED}/") and found.get(name) != expected.get(name):
            findings.add(name, Mismatch("does not follow from audit.json"))


def _published(found: dict[str, str]) -> dict[str, str]:
    prefix = f"{PUBLISHED}/"
    return {name.removeprefix(prefix): sha for name, sha in found.items() if name.startswith(prefix)}
