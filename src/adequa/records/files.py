"""Writes a file whole or not at all, and reads one that may not be there."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

Record = TypeVar("Record")

# Git would else convert the line ends of a report, on the way to Windows or from it.
GIT_ATTRIBUTES, KEEP_BYTES = ".gitattributes", b"* -text\n"
PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # seconds


def patiently(change: Callable[..., object], *arguments: object) -> object:
    """Windows refuses to rename or delete what is open, and a virus scanner opens each new file."""
    for pause in PAUSES:
        with suppress(PermissionError):
            return change(*arguments)
        time.sleep(pause)
    return change(*arguments)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield scratch
        patiently(scratch.replace, path)
    finally:
        scratch.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    """A reader finds the old content or the new, never a part."""
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def read_record(path: Path, kind: type[Record]) -> Record | None:
    """A JSON file as this type. None if it is missing or has another form."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, ValueError):
        return None


def keep_line_ends(project: Path) -> None:
    """So that a clone holds the very files whose hashes the reports record. The user's own rules stand."""
    if not (project / GIT_ATTRIBUTES).exists():
        write_whole(project / GIT_ATTRIBUTES, b"/config/** -text\n/data/** -text\n/reports/** -text\n")
