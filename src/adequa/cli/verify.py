"""`adequa verify`: says whether a report is reproduced, reproduced within tolerance, or altered."""

import sys
from pathlib import Path

from adequa.audit.record import TOLERANCE
from adequa.errors import counted, listing
from adequa.verification.findings import Findings
from adequa.verification.verify import verify_path

ALTERED = 1
MOST_SHOWN = 20


def verify(path: Path) -> int:
    if sys.stderr.isatty():
        print("Checking the hashes, recomputing, and making the report again...", file=sys.stderr)
    findings = verify_path(path)
    for line in _altered(findings) if findings.altered else _reproduced(findings):
        print("".join(sign if sign.isprintable() else "?" for sign in line))  # the text is a stranger's
    return ALTERED if findings.altered else 0


def _altered(findings: Findings) -> list[str]:
    faults = list(dict.fromkeys(findings.altered))
    hidden = [f"... and {len(faults) - MOST_SHOWN:,} more."] if len(faults) > MOST_SHOWN else []
    lines = [*faults[:MOST_SHOWN], *hidden, *_versions(findings)]
    return [f"Altered: {findings.study or 'this report'}", *(f"  {line}" for line in lines)]


def _reproduced(findings: Findings) -> list[str]:
    lines = [f"{counted(findings.files, 'file')} match the record."]
    if findings.exact:
        lines.append("Every number follows from the recorded data and study, to the last digit.")
    else:
        lines.append(f"Every number follows from the recorded data and study, to a relative {TOLERANCE:g}.")
    if not findings.exact and not findings.other_versions:
        lines.append("The versions are the same; another processor can round differently.")
    if not findings.not_rebuilt:
        lines.append("The report, its tables and its figures were made again, and agree.")
    for reason, names in findings.not_rebuilt.items():
        lines.append(f"Checked by hash only, as {reason}: {listing(names, most=4)}.")
    loosely = findings.other_versions or not findings.exact
    status = "Reproduced within tolerance" if loosely else "Reproduced"
    title = f"{status}: {findings.study}, fingerprint {findings.fingerprint}"
    return [title, *(f"  {line}" for line in lines + _versions(findings))]


def _versions(findings: Findings) -> list[str]:
    return [
        f"Other version of {name}: {recorded} in the record, {here} here."
        for name, (recorded, here) in findings.other_versions.items()
    ]
