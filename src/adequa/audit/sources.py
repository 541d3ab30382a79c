"""What a report is made from, apart from the data itself."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from adequa.study.schema import StudyFile

STYLE_KEYS = ("css", "template")


class Sources(Struct, frozen=True):
    """Files go by their published names: relative to the project, never absolute."""

    file: StudyFile
    inputs: dict[str, str]  # the SHA-256 of each input file
    texts: dict[str, str]  # the style sheets and templates
    date: str | None  # from SOURCE_DATE_EPOCH; a study's own date comes first
    versions: dict[str, str]
    overrides: dict[str, Any]  # the keys that Snakemake's config set


def part_name(study: str, part: str | None) -> str:
    return f"{study}/{part}" if part else study


def file_keys(file: StudyFile) -> dict[str, str]:
    """Each file that the study reads, and the key that names it."""
    tables = {name: "data" for study in file.parts.values() for name in study.data_source.files}
    studies = (file.study, *file.parts.values())
    return tables | {path: key for study in studies for key in STYLE_KEYS if (path := getattr(study, key))}


def renamed(keys: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """Study keys with their files under new names. An overruled file, which has none, loses its folders."""

    def new(path: str) -> str:
        return names.get(path) or path.replace("\\", "/").rpartition("/")[2]

    def place(own: Mapping[str, Any]) -> dict[str, Any]:
        inner: dict[str, Any] = {"file": new(own["file"])} if "file" in own else {}
        inner |= {"more": list(map(new, own["more"]))} if "more" in own else {}
        joins = {"join": list(map(place, own["join"]))} if "join" in own else {}
        parts = {name: place(part) for name, part in own.get("stack", {}).get("parts", {}).items()}
        return {**own, **inner, **joins, **({"stack": {**own["stack"], "parts": parts}} if parts else {})}

    changed = dict(keys)
    for key in ("data", *STYLE_KEYS):
        if isinstance(value := keys.get(key), str):
            changed[key] = new(value)
        elif value:
            changed[key] = place(value)
    if "responses" in keys:
        changed["responses"] = {part: renamed(own, names) for part, own in keys["responses"].items()}
    return changed
