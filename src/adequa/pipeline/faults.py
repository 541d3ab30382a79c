"""Words for the faults of the file system."""

import errno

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


def describe_os_error(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    cure = CURES.get(error.errno or 0, IN_USE)
    return f"{place}{error.strerror or error}. {cure}"
