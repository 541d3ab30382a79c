"""Makes a change to some of a study's responses, and writes it where those responses get it from."""

from collections.abc import Callable, Collection
from copy import deepcopy
from typing import Any

from adequa.study.load import MERGED_BY_KEY, as_mapping, merged
from adequa.study.schema import StudyFile

Keys = dict[str, Any]
Path = tuple[str, str | None]  # a key, and the one under it where those are merged one by one


def changed(file: StudyFile, parts: Collection[str], change: Callable[[str, Keys], None]) -> Keys:
    """The keys to declare. `change` alters, in place, all the keys that hold for one of `parts`."""
    declared: Keys = deepcopy(file.declared)
    shared = merged(file.defaults, file.declared)
    entries = deepcopy(shared.pop("responses", None)) or {"": {}}
    before = {part: _flat(merged(shared, own)) for part, own in entries.items()}
    after = dict(before)
    for part in parts:
        keys = deepcopy(merged(shared, entries[part]))
        keys["data"] = as_mapping(keys["data"])
        change(part, keys)
        after[part] = _flat(keys)
    for path in dict.fromkeys(path for own in (*after.values(), *before.values()) for path in own):
        values = {part: own.get(path) for part, own in after.items()}
        altered = [part for part in parts if values[part] != before[part].get(path)]
        if not altered:
            continue
        is_alike = all(value == values[altered[0]] for value in values.values())
        if is_alike and not any(path in _flat(own) for own in entries.values()):
            default = _flat(file.defaults).get(path)
            empty = type(default)() if isinstance(default, list | dict) else None
            _put(declared, path, values[altered[0]] or empty)
            continue
        if any(values[part] is None for part in altered):  # a response cannot unsay a shared key
            _put(declared, path, None)
            altered = list(values)
        for part in altered:
            _put(entries[part], path, values[part])
        declared["responses"] = entries
    return declared


def _flat(keys: Keys) -> dict[Path, Any]:
    """Without what is empty."""
    flat: dict[Path, Any] = {(key, None): own for key, own in keys.items() if key not in MERGED_BY_KEY}
    flat |= {(key, name): own for key in MERGED_BY_KEY for name, own in as_mapping(keys.get(key, {})).items()}
    return {path: value for path, value in flat.items() if value}


def _put(keys: Keys, path: Path, value: Any) -> None:
    key, inner = path
    if inner is not None:
        own = as_mapping(keys.get(key, {})) | {inner: value}
        value = {name: each for name, each in own.items() if each is not None} or None
    keys[key] = value
    if value is None:
        del keys[key]
