"""The small files under results/NAME that say how far a study has got.

A stage's stamp holds the signature of all that went into it, and is written last.
"""

from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from adequa.audit.sources import Sources
from adequa.pipeline import layout
from adequa.records.files import replacing

Record = TypeVar("Record")


class Plan(Struct, frozen=True):
    """A study as it stood when the run began. All four stages work from this one reading."""

    sources: Sources
    study_path: str
    tables: dict[str, str]  # each table's published name, and where it is
    table_bytes: int
    signatures: dict[str, str]  # by stage


class Job(Struct, frozen=True):
    """What a stage script is given."""

    plan: Plan
    folder: Path  # results/NAME
    cores: int


class Published(Struct, frozen=True):
    """What the report stage delivered."""

    files: dict[str, str]  # SHA-256, by path within the report folder
    warnings: list[str]
    lacks_pdf: bool
    kept: str | None  # where the user's own changes to the previous report went


class Fault(Struct, frozen=True):
    message: str
    internal: bool = False  # a fault of adequa's, not of the input


FILES: dict[type, str] = {Plan: "plan.json", Published: "published.json", Fault: "fault.json"}


def write(name: str, record: Plan | Published | Fault) -> None:
    write_if_changed(layout.work_folder(name) / FILES[type(record)], msgspec.json.encode(record))


def forget(name: str, kind: type) -> None:
    (layout.work_folder(name) / FILES[kind]).unlink(missing_ok=True)


def read_plan(name: str) -> Plan | None:
    return read_record(layout.work_folder(name) / FILES[Plan], Plan)


def read_published(name: str) -> Published | None:
    return read_record(layout.work_folder(name) / FILES[Published], Published)


def read_fault(name: str) -> Fault | None:
    return read_record(layout.work_folder(name) / FILES[Fault], Fault)


def is_done(name: str, stage: str, plan: Plan) -> bool:
    return _content(layout.stamp(name, stage)) == plan.signatures[stage].encode()


def is_current(name: str) -> bool:
    plan = read_plan(name)
    return plan is not None and is_done(name, "report", plan)


def write_if_changed(path: Path, content: bytes) -> None:
    if _content(path) != content:
        with replacing(path) as scratch:
            scratch.write_bytes(content)


def read_record(path: Path, kind: type[Record]) -> Record | None:
    """None if the file is missing or damaged: whatever it stood for is then made again."""
    try:
        return msgspec.json.decode(_content(path) or b"", type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
