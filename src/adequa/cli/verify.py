"""`adequa verify`: checks a report, and prints what was found."""

import sys
from pathlib import Path

from adequa.errors import InputError
from adequa.verification.statement import statement
from adequa.verification.verify import verify_path

STATUS = {"reproduced": 0, "altered": 1, "partly": 4}


def verify(path: Path, rebuild: Path | None = None) -> int:
    """Prints the outcome, and returns the exit status."""
    if rebuild and rebuild.exists():
        raise InputError(f"{rebuild}: this is there already. Name a new folder.", key="--rebuild")
    if sys.stderr.isatty():
        print("Checking the hashes, recomputing, and making the report again...", file=sys.stderr)
    findings = verify_path(path, rebuild)
    outcome, title, lines = statement(findings)
    if findings.rebuilt and rebuild:
        lines.append(f"The report as the recorded data gives it: {rebuild / 'report.html'}")
    elif findings.rebuilt and STATUS[outcome]:
        lines.append("To read the report as the recorded data gives it, add --rebuild FOLDER.")
    print(title, *lines, sep="\n  ")
    return STATUS[outcome]
