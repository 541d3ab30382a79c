"""Says whether a report is reproduced, partly confirmed, or altered."""

from typing import Literal, NamedTuple

from adequa.audit.record import TOLERANCE
from adequa.errors import counted
from adequa.verification.findings import Findings

MOST_SHOWN = 20
Outcome = Literal["reproduced", "partly", "altered"]


class Statement(NamedTuple):
    """The findings in words."""

    outcome: Outcome
    title: str
    lines: list[str]


def statement(findings: Findings) -> Statement:
    outcome: Outcome = "altered" if findings.altered else "partly" if findings.unchecked else "reproduced"
    lines = {"altered": _altered, "partly": _partly, "reproduced": _reproduced}[outcome](findings)
    lines += [
        f"Other version of {name}: {recorded} in the record, {here} here."
        for name, (recorded, here) in findings.other_versions.items()
    ]
    # The text is a stranger's.
    title, *lines = ("".join(sign if sign.isprintable() else "?" for sign in line) for line in lines)
    return Statement(outcome, title, lines)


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
