"""Stores a record as a zip of `record.json` and one NumPy `.npy` file for each array. Never pickle."""

import zipfile
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from adequa.records.files import replacing

Record = TypeVar("Record")


def save(record: object, path: Path) -> None:
    stored: dict[int, tuple[str, object]] = {}  # holds each array, so that its id stays its own
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:

        def store(value: Any) -> object:
            if isinstance(value, np.generic):
                return value.item()
            if id(value) not in stored:
                stored[id(value)] = f"{len(stored)}.npy", value
                with archive.open(zipfile.ZipInfo(stored[id(value)][0]), "w", force_zip64=True) as member:
                    np.save(member, value, allow_pickle=False)
            return stored[id(value)][0]

        text = msgspec.json.encode(record, enc_hook=store)
        archive.writestr(zipfile.ZipInfo("record.json"), text)


def load(path: Path, kind: type[Record]) -> Record:
    arrays: dict[str, object] = {}
    with zipfile.ZipFile(path) as archive:

        def fetch(wanted: type, name: str) -> object:
            if wanted is object:  # plain JSON, as a study's keys are
                return name
            if name not in arrays:
                with archive.open(name) as member:
                    arrays[name] = np.load(member, allow_pickle=False)
            return arrays[name]

        return msgspec.json.decode(archive.read("record.json"), type=kind, dec_hook=fetch)


def to_json(record: object) -> bytes:
    """Strict JSON at full precision: NaN and infinity become null."""
    return msgspec.json.format(msgspec.json.encode(record, enc_hook=lambda value: value.tolist())) + b"\n"
