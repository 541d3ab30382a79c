"""audit.json."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct

from adequa.audit.environment import Git
from adequa.audit.extracts import decode_extract, encode_extract
from adequa.audit.hashing import digest_of, sha256
from adequa.errors import InputError
from adequa.records.results import CombinedResults, Results
from adequa.records.storage import to_json
from adequa.study.load import merged
from adequa.study.schema import StudyFile

FORMAT = 1
TOLERANCE = 1e-6  # relative


class Setting(Struct, frozen=True):
    value: Any
    origin: Literal["declared", "default"]  # declared: in the study file, config.yaml or `overrides`


class Audit(Struct, frozen=True):
    """The record of one report folder."""

    format: int
    study: str
    part: str | None  # in the sub-folder of one of `responses`, its name
    fingerprint: str  # printed on every page
    inputs: dict[str, str]  # SHA-256, by path within the project
    outputs: dict[str, str]  # SHA-256, by path within this folder
    versions: dict[str, str]
    system: dict[str, str]
    git: Git | None
    date: str | None  # from SOURCE_DATE_EPOCH
    tolerance: float
    declared: dict[str, Any]  # the study file's keys
    defaults: dict[str, Any]  # the keys of config/config.yaml
    resolved: dict[str, Setting]  # by dotted key
    texts: dict[str, str]  # the user's style sheets and templates
    data_sha256: dict[str, str]
    data: dict[str, Raw]  # an extract for each response; a study without `responses` has the one key ""
    overrides: dict[str, Any] = {}  # the keys that Snakemake's config set; `declared` has taken them in
    requirements: list[str] = []  # with a bundle: every installed library that adequa needs, pinned


class NewerFormat(InputError):
    pass


class _Format(Struct, frozen=True):
    format: int


def read_audit(path: Path) -> Audit:
    """Raises ValueError unless the file has the form of a record."""
    text = path.read_bytes()
    if (number := msgspec.json.decode(text, type=_Format).format) > FORMAT:
        raise NewerFormat(
            f"audit.json has format {number}, from a newer adequa. Verify it with that version."
        )
    audit = msgspec.json.decode(text, type=Audit)
    # An editor may have laid the data out anew, which changes no value.
    data = {
        part: own if sha256(own) == audit.data_sha256.get(part) else Raw(encode_extract(decode_extract(own)))
        for part, own in audit.data.items()
    }
    return msgspec.structs.replace(audit, data=data)


def encode_audit(audit: Audit) -> bytes:
    """Indented for reading, but for the data, which comes last."""
    fields = msgspec.structs.asdict(audit)
    data = msgspec.json.encode(fields.pop("data"))
    return b"".join([to_json(fields).removesuffix(b"\n}\n"), b',\n  "data": ', data, b"\n}\n"])


def decode_results(text: bytes, parts: list[str]) -> dict[str, Results]:
    """The results.json at the top of a study with these parts."""
    if parts == [""]:
        return {"": msgspec.json.decode(text, type=Results)}
    return msgspec.json.decode(text, type=CombinedResults).responses


def fingerprint(audit: Audit, results_sha256: str) -> str:
    """Names the inputs, the study, the data and the results, whatever machine they were built on."""
    named = (audit.study, audit.part, audit.inputs, audit.declared, audit.defaults, audit.texts)
    overrides = [audit.overrides] if audit.overrides else []
    return digest_of([named, audit.data_sha256, results_sha256, *overrides])[:12]


def resolved_settings(file: StudyFile, part: str | None) -> dict[str, Setting]:
    """Every setting in force, by dotted key, with where it came from."""
    given = merged(file.defaults, file.declared)
    own = given.pop("responses", {})
    settings: dict[str, Setting] = {}
    for name, study in file.parts.items():
        if part in (None, name):
            values = msgspec.to_builtins(study)
            values.update(term_alpha=study.term_level, formats=study.wanted_formats)
            del values["responses"], values["plan"]
            prefix = f"responses.{name}." if name and part is None else ""
            settings.update(_settings(values, merged(given, own.get(name, {})), prefix))
    return settings


def _settings(values: Mapping[str, Any], given: Any, prefix: str) -> Iterator[tuple[str, Setting]]:
    for key, value in values.items():
        if isinstance(value, dict) and value:
            yield from _settings(value, given.get(key) or {}, f"{prefix}{key}.")
        else:
            yield prefix + key, Setting(value, "declared" if key in given else "default")
