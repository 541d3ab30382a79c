"""Writes a file whole or not at all, and reads one that may not be there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

Record = TypeVar("Record")

# Git would else convert the line ends of a report, on the way to Windows or from it.
GIT_ATTRIBUTES, KEEP_BYTES = ".gitattributes", b"* -text\n"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield scratch
        scratch.replace(path)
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
