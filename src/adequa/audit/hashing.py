"""SHA-256 of files, folders and records."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import msgspec


def sha256(content: bytes | msgspec.Raw) -> str:
    return hashlib.sha256(content).hexdigest()


def sha256_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(record: object) -> str:
    """The SHA-256 of a value as JSON."""
    return sha256(msgspec.json.encode(record))


def hashes_of_files(folder: Path, paths: Iterable[str]) -> dict[str, str | None]:
    """None for a file that is missing or cannot be read."""
    return {path: _hash_if_readable(folder / path) for path in paths}


def _hash_if_readable(path: Path) -> str | None:
    try:
        state = path.stat()
        unchanged = (state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns)
        return _remembered_hash(path, unchanged) if path.is_file() else None
    except (OSError, ValueError):
        return None


@lru_cache(maxsize=1024)
def _remembered_hash(path: Path, _: tuple[int, ...]) -> str:
    """Several rules and studies ask for the hash of one table."""
    return sha256_of_file(path)


def hashes_of_folder(folder: Path) -> dict[str, str]:
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: sha256_of_file(files[name]) for name in sorted(files)}


def sha256_of_code(paths: Iterable[Path]) -> str:
    """Of these source files and folders, templates included, wherever they are installed."""
    return digest_of([(file.name, sha256_of_file(file)) for file in _sources(paths)])


def _sources(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.name.startswith(".") and path.name not in ("__pycache__", "shipped"):
            yield from _sources(sorted(path.iterdir(), key=lambda own: own.name)) if path.is_dir() else [path]
