"""Words for the faults that a stage meets."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from adequa.errors import Fault, InputError, suggestion

CURES = {
    errno.ENOSPC: "Free some disk space, and run again.",
    errno.EDQUOT: "Free some disk space, and run again.",
    errno.EFBIG: "Free some disk space or raise the limit on file size, and run again.",
    errno.EROFS: "Copy the project to a folder that you can write to.",
    errno.ENOENT: "Check its name and folder.",
}
IN_USE = (
    "Close any program that has it, or a file in it, open; check that you may write there; and run again."
)


class Failure(Struct, frozen=True):
    faults: tuple[Fault, ...]
    internal: bool = False  # a fault of adequa's, not of the input


def describe_os_error(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    cure = CURES.get(error.errno or 0, IN_USE)
    return f"{place}{error.strerror or error}. {cure}"


def readable(path: Path, key: str) -> Path:
    """The path, if it leads to a plain file. `key` is the study key that names it."""
    if path.is_file():
        return path
    state = "is a folder or a device" if path.exists() else "does not exist"
    hint = suggestion(path.as_posix(), [own.as_posix() for own in path.parent.glob("*") if own.is_file()])
    cure = f"Give the file's path from the project's folder. {hint}".strip()
    raise InputError(f"{key}: {path.as_posix()} {state}. {cure}", key=key)


@contextmanager
def for_part(part: str) -> Iterator[None]:
    """Says which of a study's `responses` a fault belongs to."""
    try:
        yield
    except InputError as error:
        raise (error.under(f"responses.{part}") if part else error) from None
