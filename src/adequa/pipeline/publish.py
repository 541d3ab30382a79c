"""Replaces a report folder whole or not at all, and saves whatever the user changed in it."""

import itertools
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from msgspec import Struct

from adequa.audit.hashing import hashes_of_folder
from adequa.audit.litter import is_litter
from adequa.pipeline import layout, state
from adequa.study.schema import StudyFile


class _Outputs(Struct, frozen=True):
    outputs: dict[str, str]


def study_lock(name: str) -> FileLock:
    """Keeps a job apart from one that outlived a killed run."""
    return FileLock(layout.work_folder(name).absolute() / ".lock")


def publish(file: StudyFile, fill: Callable[[Path], list[str]]) -> None:
    """Has `fill` make the report in an empty folder, which then becomes reports/NAME."""
    name, staging = file.name, _yard(file.name) / ".next"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        warnings = fill(staging)
        files = hashes_of_folder(staging)
        # Snakemake's own report can show only a declared output, and reports/NAME must not be one.
        shutil.copyfile(staging / "report.html", layout.work_folder(name) / "preview.html")
        kept = _swap_in(name, staging, files)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    lacks_pdf = "pdf" in file.study.wanted_formats and "report.pdf" not in files
    state.write(name, state.Published(files, warnings, lacks_pdf, kept))


def _swap_in(name: str, staging: Path, files: dict[str, str]) -> str | None:
    """Returns the folder that the user's own changes were moved to, if there were any."""
    target, previous = layout.report_folder(name), _yard(name) / ".previous"
    _settle(name, files)
    if target.exists():
        target.rename(previous)
    try:
        staging.rename(target)
    finally:
        kept = _settle(name, files)
    return kept


def restore_interrupted_swap(name: str) -> None:
    if (_yard(name) / ".previous").exists():
        with study_lock(name):
            _settle(name, {})


def _settle(name: str, new_files: dict[str, str]) -> str | None:
    """Finishes a swap: the previous report goes back if nothing took its place, and otherwise goes."""
    target, previous, trash = layout.report_folder(name), _yard(name) / ".previous", _yard(name) / ".trash"
    if not previous.exists():
        return None
    if not target.exists():
        previous.rename(target)
        return None
    kept = _keep_edits(name, previous, new_files)
    # Half deleted, it must not be taken for a report again.
    shutil.rmtree(trash, ignore_errors=True)
    if previous.is_symlink():
        previous.unlink()
    else:
        shutil.rmtree(previous.rename(trash), ignore_errors=True)
    return kept


def _keep_edits(name: str, previous: Path, new_files: dict[str, str]) -> str | None:
    record = state.read_record(previous / "audit.json", _Outputs)
    as_built = record.outputs if record else new_files
    edited = [
        file
        for file, sha in hashes_of_folder(previous).items()
        if as_built.get(file) != sha and file != "audit.json" and not is_litter(file)
    ]
    if not edited:
        return None
    folder = next(path for n in itertools.count(1) if not (path := layout.EDITED / name / str(n)).exists())
    for file in edited:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (previous / file).rename(folder / file)
    return folder.as_posix()


def _yard(name: str) -> Path:
    """A folder can be renamed only within one file system."""
    layout.REPORTS.mkdir(exist_ok=True)
    if layout.REPORTS.stat().st_dev == layout.RESULTS.stat().st_dev:
        return layout.work_folder(name)
    return layout.REPORTS / ".building" / name
