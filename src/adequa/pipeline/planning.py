"""Reads a study and the files that it names, and works out what each stage will be made from."""

import os
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from adequa.audit.environment import library_versions
from adequa.audit.hashing import sha256_of_file
from adequa.audit.sources import Sources, file_keys, renamed
from adequa.errors import InputError, suggestion
from adequa.pipeline import layout
from adequa.pipeline.signatures import signatures
from adequa.pipeline.state import Fault, Plan
from adequa.study.load import CONFIG, load_study, study_from_keys

RESERVED_NAMES = ("index.html", "readme.md", layout.EDITED.name)
UNSAFE_SIGNS = '{}\\<>:"|?*%'  # braces are Snakemake's wildcards; the rest is barred or expanded by Windows


def plan_all() -> dict[str, Plan | Fault]:
    files = layout.study_files()
    hashes: dict[Path, str] = {}  # studies often share a table
    plans: dict[str, Plan | Fault] = {}
    for name, paths in files.items():
        try:
            _check_name(paths[0], [path for other in files if _same(other, name) for path in files[other]])
            plans[name] = _plan(paths[0], hashes)
        except InputError as error:
            plans[name] = Fault(str(error).encode(errors="replace").decode())
        except Exception as error:  # not even a fault of ours may stop the other studies
            plans[name] = Fault(
                f"{paths[0].as_posix()!r}: adequa failed to read it ({error!r}).", internal=True
            )
    return plans


def _same(name: str, other: str) -> bool:
    return unicodedata.normalize("NFC", name).casefold() == unicodedata.normalize("NFC", other).casefold()


def _check_name(path: Path, namesakes: list[Path]) -> None:
    name = path.stem
    if rivals := [other.name for other in namesakes if other != path]:
        raise InputError(f"{path.as_posix()}: this and {rivals[0]} would share a report folder. Rename one.")
    plain = name.isprintable() and not set(name) & set(UNSAFE_SIGNS) and name == name.strip().rstrip(".")
    if not plain or name.casefold() in RESERVED_NAMES:
        raise InputError(
            f"{path.as_posix()}: this name cannot name a report folder. Rename the file, using letters, "
            "digits, spaces and hyphens."
        )


def _plan(path: Path, hashes: dict[Path, str]) -> Plan:
    shown = path.as_posix()
    file = load_study(path, Path())
    named = file_keys(file)
    public = _public_names(named, taken=[shown, CONFIG])
    declared, defaults = renamed(file.declared, public), renamed(file.defaults, public)
    if (declared, defaults) != (file.declared, file.defaults):
        file = study_from_keys(file.name, declared, defaults)
    inputs = {own: sha256_of_file(Path(own)) for own in (shown, CONFIG) if Path(own).exists()}
    tables, texts = {}, {}
    for typed, key in named.items():
        place = _located(typed)
        try:
            if place.exists() and not place.is_file():
                raise ValueError("it is a folder or a device")
            if place not in hashes:
                hashes[place] = sha256_of_file(place)
            if key == "data":
                tables[public[typed]] = place.as_posix()
            else:
                texts[public[typed]] = place.read_text(encoding="utf-8-sig")
        except (OSError, ValueError) as error:
            raise InputError(f"{shown}, {key}: {typed} {_why_unreadable(place, error)}") from None
        inputs[public[typed]] = hashes[place]
    sources = Sources(file, inputs, texts, _date_from_environment(), library_versions())
    size = sum(Path(place).stat().st_size for place in tables.values())
    return Plan(sources, shown, tables, size, signatures(sources, list(tables)))


def _located(typed: str) -> Path:
    return Path(os.path.expanduser(typed.replace("\\", "/")))  # noqa: PTH111 - Path's raises on an unknown user


def _public_names(paths: Iterable[str], taken: list[str]) -> dict[str, str]:
    """Paths within the project. A file outside it goes by its name, as its folders may name the user."""
    names: dict[str, str] = {}
    owners: dict[str, Path | None] = dict.fromkeys(taken)
    for typed in paths:
        place = Path(os.path.normpath(Path.cwd() / _located(typed)))
        inside = place.is_relative_to(Path.cwd())
        name = first = place.relative_to(Path.cwd()).as_posix() if inside else place.name
        count = 1
        while owners.setdefault(name, place) != place:
            count += 1
            name = f"{count}/{first}"
        names[typed] = name
    return names


def _why_unreadable(place: Path, error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        beside = [other.as_posix() for other in sorted(place.parent.glob("*")) if other.is_file()]
        hint = suggestion(place.as_posix(), beside)
        return f"does not exist. Give its path from the project's folder. {hint}".strip()
    if isinstance(error, UnicodeDecodeError):
        return "is not UTF-8 text. Save it as UTF-8."
    reason = error.strerror if isinstance(error, OSError) else error
    return f"cannot be read ({reason}). Name a file that you may read, and close any program that locks it."


def _date_from_environment() -> str | None:
    if not (seconds := os.environ.get("SOURCE_DATE_EPOCH")):
        return None
    try:
        return datetime.fromtimestamp(int(seconds), UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f"SOURCE_DATE_EPOCH: '{seconds}' is not a time. Give whole seconds since 1970, or unset it."
        ) from None
