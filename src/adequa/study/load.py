"""Builds a checked study from its file and the project's defaults, or from keyword arguments."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from adequa.errors import Fault, InputError
from adequa.headings.meaning import meaning_of
from adequa.study.convert import KeyFault, KeyPath, convert_keys
from adequa.study.goal_rules import read_goals
from adequa.study.names import name_fault
from adequa.study.rules import broken_rules
from adequa.study.schema import Study, StudyFile

CONFIG = "config/config.yaml"
MERGED_BY_KEY = ("data", "units", "ratios", "derived", "criteria")
EDITED_PLAN = (
    "this is no longer the plan that its fingerprint was made from. Undo the change, and make it in the keys "
    "outside `plan` or in the lab sheet; or remove `plan`."
)
PART_NAME = re.compile(r"\w[\w .+-]*")
IN_A_REPORT = re.compile(r"tables|figures|latex|(report|results|audit|bundle|workings)\.\w+", re.IGNORECASE)


def load_study(path: Path, project: Path, overrides: Mapping[str, object] = {}) -> StudyFile:
    """`overrides` are study keys that win over the file's, and count as declared."""
    defaults = project_defaults(project)
    declared, place_in_file = _read_keys(path, f"config/studies/{path.name}")
    given = checked_overrides(overrides)
    declared = merged(declared, given)
    if given and (responses := merged(defaults, declared).get("responses")):
        declared["responses"] = {
            part: merged(own, {key: given[key] for key in own if key in given})
            for part, own in responses.items()
        }

    def place(key_path: KeyPath) -> str:
        return _in_overrides(key_path) if key_path and key_path[0] in given else place_in_file(key_path)

    return _assemble(path.stem, declared, defaults, place, needs_data=True)


def project_defaults(project: Path) -> dict[str, Any]:
    return _read_keys(project / CONFIG, CONFIG)[0] if (project / CONFIG).exists() else {}


def plan_fingerprint(keys: Mapping[str, object]) -> str:
    """Of a plan's values in any layout. It is long, so that two plans cannot be made to share it."""
    plan = convert_keys({"plan": {**keys, "fingerprint": ""}})[0]["plan"]
    digest = hashlib.sha256(msgspec.json.encode(plan, order="sorted")).hexdigest()
    return "-".join(digest[start : start + 4] for start in range(0, 24, 4))


def checked_overrides(overrides: Mapping[str, object]) -> dict[str, Any]:
    keys, faults = convert_keys(overrides)
    _refuse(faults, _in_overrides)
    return keys


def study_from_keys(name: str, keys: Mapping[str, object], defaults: Mapping[str, object] = {}) -> StudyFile:
    """A study whose table is supplied by the caller, so that `data` may be left out."""
    declared, faults = convert_keys(keys)
    checked_defaults, faults_in_defaults = convert_keys(defaults)
    _refuse(faults + faults_in_defaults, _dotted)
    return _assemble(name, declared, checked_defaults, _dotted, needs_data=False)


def _read_keys(path: Path, shown_as: str) -> tuple[dict[str, Any], Callable[[KeyPath], str]]:
    from adequa.study.yaml_file import read_yaml  # most stages read no YAML, and need not load it

    raw, lines = read_yaml(path, shown_as)

    def place(key_path: KeyPath) -> str:
        known = [key_path[:end] for end in range(len(key_path), 0, -1) if key_path[:end] in lines]
        line = f"line {lines[known[0]]}" if known else ""
        return ", ".join(filter(None, [shown_as, line, _dotted(key_path)]))

    keys, faults = convert_keys(raw)
    _refuse(faults, place)
    return keys, place


def _assemble(
    name: str,
    declared: dict[str, Any],
    defaults: dict[str, Any],
    place: Callable[[KeyPath], str],
    needs_data: bool,
) -> StudyFile:
    keys = merged(defaults, declared)
    shared = {key: value for key, value in keys.items() if key != "responses"}
    parts: dict[str, Study] = {}
    faults: list[KeyFault] = []
    for part, own in (keys.get("responses") or {"": {}}).items():
        if keys.get("responses") and (fault := name_fault(part, parts) or _part_name_fault(part)):
            faults.append((("responses", part), fault))
        if "goals" in own:
            faults.append((("responses", part, "goals"), "goals belong to the whole study. Move them up."))
        if (plan := merged(shared, own).get("plan")) and plan["fingerprint"] != plan_fingerprint(plan):
            faults.append((("plan",), EDITED_PLAN))
        parts[part] = msgspec.convert(merged(shared, own), Study)
        faults += [
            (("responses", part, *path) if part and path[0] in own else path, text)
            for path, text in broken_rules(parts[part], needs_data)
        ]
    _refuse(dict.fromkeys(faults), place)
    study, parts = msgspec.convert(keys, Study), {part: _named_as_strength(parts[part]) for part in parts}
    _refuse(dict.fromkeys(read_goals(study.goals, parts)[1]), place)
    return StudyFile(name, study, parts, declared, defaults)


def _named_as_strength(study: Study) -> Study:
    """A strength in MPa must not be reported under the heading of its loads."""
    if not (study.load_test and meaning_of(study.response).is_load):
        return study
    load = study.load if study.specimens else study.load | {"column": study.measured[0]}
    return msgspec.structs.replace(study, response=study.load_test.shape.strength, load=load)


def _part_name_fault(part: str) -> str | None:
    """A response's folder lies among the files of its study's report, which LaTeX and HTML refer to."""
    if PART_NAME.fullmatch(part) and not IN_A_REPORT.fullmatch(part):
        return None
    return "this cannot name a folder in the report. Use a name like strength-28d."


def merged(general: Mapping[str, Any], particular: Mapping[str, Any]) -> dict[str, Any]:
    keys = {**general, **particular}
    for key in MERGED_BY_KEY:
        if key in general and key in particular:
            keys[key] = {**as_mapping(general[key]), **as_mapping(particular[key])}
    return keys


def as_mapping(value: Any) -> Any:
    """`data: FILE` is short for `data: {file: FILE}`."""
    return {"file": value} if isinstance(value, str) else value


def _in_overrides(path: KeyPath) -> str:
    return f"--config or --configfile, {_dotted(path)}"


def _dotted(path: KeyPath) -> str:
    return ".".join(step for step in path if isinstance(step, str))


def _refuse(faults: Iterable[KeyFault], place: Callable[[KeyPath], str]) -> None:
    if messages := [Fault(f"{place(path)}: {text}", _dotted(path)) for path, text in faults]:
        raise InputError(*messages)
