"""Writes workflow/schemas from the record types. Run it after changing one: python tools/schemas.py"""

from pathlib import Path
from typing import Any

import msgspec

from adequa.audit.record import Audit
from adequa.records.results import CombinedResults, Results
from adequa.records.storage import to_json
from adequa.records.table import Extract
from adequa.study.schema import Study

FOLDER = Path(__file__).parents[1] / "workflow/schemas"


def schemas() -> dict[str, bytes]:
    audit = _schema("adequa's audit.json", Audit, beside=(Extract,))
    audit["$defs"]["Audit"]["properties"]["data"]["additionalProperties"] = {"$ref": "#/$defs/Extract"}
    study = _schema("An adequa study file, or config/config.yaml", Study)
    _allow_shorthands(study["$defs"])
    results = _schema("adequa's results.json", Results, CombinedResults)
    named = {"study": study, "results": results, "audit": audit}
    return {f"{name}.schema.json": to_json(schema) for name, schema in named.items()}


def _schema(title: str, *kinds: type, beside: tuple[type, ...] = ()) -> dict[str, Any]:
    references, definitions = msgspec.json.schema_components([*kinds, *beside], schema_hook=_array)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        "anyOf": list(references[: len(kinds)]),
        "$defs": definitions,
    }


def _array(_: Any) -> dict[str, Any]:
    return {"type": "array", "items": {"type": ["number", "null"]}}


def _allow_shorthands(node: Any) -> None:
    """The reader takes a name such as 28 as text, and one name in place of a list of them."""
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            _allow_shorthands(child)
    if isinstance(node, dict) and node.get("type") == "string":
        node["type"] = ["string", "number", "boolean"]
    elif isinstance(node, dict) and node.get("type") == "array" and "$ref" not in node["items"]:
        node["anyOf"] = [{"type": node.pop("type"), "items": node["items"]}, node.pop("items")]


if __name__ == "__main__":
    for name, text in schemas().items():
        (FOLDER / name).write_bytes(text)
