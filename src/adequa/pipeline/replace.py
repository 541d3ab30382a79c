"""Replaces a report folder whole or not at all, and rescues every file that adequa did not write."""

import itertools
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from adequa.audit.hashing import hashes_of_files, sha256
from adequa.pipeline import layout
from adequa.pipeline.events import Event, emit
from adequa.records.files import GIT_ATTRIBUTES, KEEP_BYTES, patiently, read_record

THUMBNAIL_CACHES = (".DS_Store", "Thumbs.db")
KEEPS_BYTES = GIT_ATTRIBUTES, sha256(KEEP_BYTES)  # which the record does not list


class _Record(Struct, frozen=True):
    fingerprint: str
    outputs: dict[str, str]


@contextmanager
def replacing_report(folder: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `folder` once it is filled."""
    staging = folder.with_name(f".{folder.name}.next")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        yield staging
        finish_swap(folder)
        if folder.exists():
            patiently(folder.rename, staging.with_suffix(".previous"))
        patiently(staging.rename, folder)
    finally:
        finish_swap(folder)
        shutil.rmtree(staging, ignore_errors=True)


def finish_swap(folder: Path) -> None:
    """The previous report goes back if nothing took its place. Else only what the user changed is kept."""
    previous = folder.with_name(f".{folder.name}.previous")
    if previous.exists() and not folder.exists():
        patiently(previous.rename, folder)
    if previous.is_dir() and not previous.is_symlink():
        _delete_what_was_built(previous)
    if previous.exists() or previous.is_symlink():
        rescue(previous, folder.name)


def _delete_what_was_built(folder: Path) -> None:
    record = read_record(folder / "audit.json", _Record)
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    for file, sha in hashes_of_files(folder, files).items():
        is_ours = record and (record.outputs.get(file) == sha or (files[file].name, sha) == KEEPS_BYTES)
        if sha and (is_ours or files[file].name in THUMBNAIL_CACHES):
            patiently(files[file].unlink)
    if record:  # last, so that the work can go on after a kill
        patiently((folder / "audit.json").unlink)
    for path in sorted([folder, *files.values()], reverse=True):
        with suppress(OSError):
            path.rmdir()


def rescue_from_results(name: str) -> None:
    """Snakemake deletes an output before its job. One whose stage has left no log is the user's own."""
    folder = layout.RESULTS / name
    for stage, files in layout.OUTPUTS.items():
        for path in (folder / file for file in files):
            if path.exists() and not (folder / f"logs/{stage}.log").exists():
                rescue(path, name)


def rescue(path: Path, study: str) -> None:
    """Moves a file or a folder's content to a new folder in reports/_edited."""
    folder = next(own for n in itertools.count(1) if not (own := layout.RESCUED / study / str(n)).exists())
    target = folder if path.is_dir() else folder / path.name
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        patiently(path.rename, target)
    except OSError:  # as from one disk to another
        shutil.move(path, target)
    emit(Event("output", f"Files of your own were moved to {folder.as_posix()}."))
