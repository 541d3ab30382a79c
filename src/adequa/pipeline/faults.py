"""Words for the faults that a stage meets."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from adequa.errors import Fault, InputError

FAILURE = "logs/failure.json"  # in results/NAME, if the study's last job failed
CURES = {
    errno.ENOSPC: "Free some disk space, and run again.",
    errno.EDQUOT: "Free some disk space, and run again.",
    errno.EFBIG: "Free some disk space or raise the limit on file size, and run again.",
    errno.EROFS: "Copy the project to a folder that you can write to.",
    errno.ENOENT: "Check its name and folder.",
    errno.EINVAL: "Check its name and folder.",  # as for a sign that Windows allows in no name
}
LONGEST_WINDOWS_PATH = 247  # of a folder; a file's may be 12 characters longer
IN_USE = "Close any program that has it, or a file in it, open; check that you may write there; run again."


class Failure(Struct, frozen=True):
    faults: tuple[Fault, ...]
    internal: bool = False  # a fault of adequa's, not of the input


def describe_os_error(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    cure = CURES.get(error.errno or 0, IN_USE)
    is_long = len(str(Path(str(error.filename)).absolute())) > LONGEST_WINDOWS_PATH
    if sys.platform == "win32" and error.errno == errno.ENOENT and is_long:
        cure = "The path may be too long for Windows. Move the project to a short one, such as C:\\thesis."
    return f"{place}{error.strerror or error}. {cure}"


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of the output has gone, which Windows calls an invalid argument."""
    on_windows = sys.platform == "win32" and (error.errno, error.filename) == (errno.EINVAL, None)
    return on_windows or isinstance(error, BrokenPipeError)


@contextmanager
def for_part(part: str) -> Iterator[None]:
    """Says which of a study's `responses` a fault belongs to."""
    try:
        yield
    except InputError as error:
        raise (error.under(f"responses.{part}") if part else error) from None
