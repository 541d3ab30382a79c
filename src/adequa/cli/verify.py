"""`adequa verify`: says whether a report is reproduced, partly confirmed, or altered."""

import sys
from pathlib import Path

from adequa.audit.record import TOLERANCE
from adequa.errors import InputError, counted
from adequa.verification.findings import Findings
from adequa.verification.verify import verify_path

ALTERED, PARTLY_CONFIRMED = 1, 4
MOST_SHOWN = 20


def verify(path: Path, rebuild: Path | None = None) -> int:
    """Prints the outcome, and returns the exit status."""
    if rebuild and rebuild.exists():
        raise InputError(f"{rebuild}: this is there already. Name a new folder.", key="--rebuild")
    if sys.stderr.isatty():
        print("Checking the hashes, recomputing, and making the report again...", file=sys.stderr)
    findings = verify_path(path, rebuild)
    status = ALTERED if findings.altered else PARTLY_CONFIRMED if findings.unchecked else 0
    title, *lines = {ALTERED: _altered, PARTLY_CONFIRMED: _partly, 0: _reproduced}[status](findings)
    lines += [
        f"Other version of {name}: {recorded} in the record, {here} here."
        for name, (recorded, here) in findings.other_versions.items()
    ]
    if findings.rebuilt and rebuild:
        lines.append(f"The report as the recorded data gives it: {rebuild / 'report.html'}")
    elif findings.rebuilt and status:
        lines.append("To read the report as the recorded data gives it, add --rebuild FOLDER.")
    for line in (title, *(f"  {line}" for line in lines)):
        print("".join(sign if sign.isprintable() else "?" for sign in line))  # the text is a stranger's
    return status


def _altered(findings: Findings) -> list[str]:
    return [f"Altered: {findings.study or 'this report'}", *_first(findings.altered)]


def _partly(findings: Findings) -> list[str]:
    return [
        f"Partly confirmed: {findings.study}, fingerprint {findings.fingerprint}",
        f"{counted(findings.files, 'file')} match the record's hashes, and no number was found to be wrong.",
        *findings.notes,
        "Not confirmed:",
        *(f"  {line}" for line in _first(findings.unchecked)),
    ]


def _reproduced(findings: Findings) -> list[str]:
    is_same = findings.exact and findings.same_bytes and not findings.other_versions
    closeness = "to the last digit" if findings.exact else f"to a relative {TOLERANCE:g}"
    return [
        f"Reproduced{'' if is_same else ' within tolerance'}: {findings.study}, fingerprint "
        f"{findings.fingerprint}",
        f"{counted(findings.files, 'file')} match the record.",
        f"Every number follows from the recorded data and study, {closeness}.",
        "The report, its tables and its figures were made again, and "
        + ("have the same bytes." if findings.same_bytes else "read and look the same."),
        *findings.notes,
    ]


def _first(found: list[str]) -> list[str]:
    lines = list(dict.fromkeys(found))
    return lines[:MOST_SHOWN] + [f"... and {len(lines) - MOST_SHOWN:,} more."] * (len(lines) > MOST_SHOWN)
