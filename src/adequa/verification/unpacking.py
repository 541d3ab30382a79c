"""Opens a folder or zip that someone else made, and touches nothing outside it."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from adequa.audit.hashing import sha256_of_file
from adequa.errors import InputError

MOST_BYTES = 8 << 30
MOST_FILES = 50_000
NOT_A_FILE = "not a plain file"


class Damaged(Exception):
    """A zip that cannot be what adequa wrote."""


def plain_hashes(folder: Path, skipped: tuple[str, ...] = ()) -> dict[str, str]:
    """The SHA-256 of each file. A link, pipe or device is listed as NOT_A_FILE, and is never opened."""
    return dict(sorted(_walk(folder, "", skipped)))


def _walk(folder: Path, prefix: str, skipped: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name in skipped:
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _walk(Path(entry), f"{prefix}{entry.name}/")
            else:
                plain = entry.is_file(follow_symlinks=False)
                yield prefix + entry.name, sha256_of_file(Path(entry)) if plain else NOT_A_FILE


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A scratch folder with the zip's content, less any single folder that wraps it."""
    with TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                _check_members(archive.infolist(), path)
                archive.extractall(scratch)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotADirectoryError) as error:
            raise Damaged(f"cannot be unpacked ({error})") from None
        top = [entry for entry in Path(scratch).iterdir() if entry.name != "__MACOSX"]
        yield top[0] if len(top) == 1 and top[0].is_dir() else Path(scratch)


def _check_members(members: list[zipfile.ZipInfo], path: Path) -> None:
    if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_BYTES:
        raise InputError(
            f"{path}: it unpacks to more than {MOST_BYTES >> 30} GiB or {MOST_FILES:,} files. "
            "If you trust it, unpack it yourself and verify the folder."
        )
    seen: set[str] = set()
    for name in (member.filename for member in members):
        if "\\" in name or {"", ".", ".."} & set(name.removesuffix("/").split("/")):
            raise Damaged(f"holds the path {name!r}, which does not lead plainly into the bundle")
        if name in seen:
            raise Damaged(f"holds {name} twice")
        seen.add(name)
