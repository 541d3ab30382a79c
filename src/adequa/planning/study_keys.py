"""The study that analyses a lab sheet, and its text."""

from typing import Any

import msgspec
from msgspec.structs import replace

from adequa.expressions.syntax import is_level, quoted
from adequa.headings.units import split_unit
from adequa.planning.models import spec_of
from adequa.planning.region import Region
from adequa.planning.request import DEGREES, Request
from adequa.report.view import slugs
from adequa.study.yaml_text import entry

MIX, SET, AGE = "Mix", "Set", "Age (days)"
AGE_LEVEL = "Age"  # derived from the number, so that 7 and 7.0 are one level
COMMENTS = {
    "group": "The results of one mix come from one batch, and count as one mix.",
    "primary": "The model chosen beforehand.",
    "plan": (
        "What was planned, as the protocol's fingerprint fixes it. Leave it as it is. You may change\n"
        "# the keys above, and the report then lists each change."
    ),
}


def result_columns(request: Request) -> dict[str, list[str]]:
    """For each response, the headings of its cells."""
    found = {}
    for name in (*request.responses, *request.once):
        (quantity, unit), count = split_unit(name), 1 if name in request.once else request.specimens
        numbered = [f"{quantity} {index + 1}{f' ({unit})' * bool(unit)}" for index in range(count)]
        found[name] = numbered if count > 1 else [name]
    return found


def analysis_keys(
    request: Request, region: Region, ages: list[float], df: int, controls: int
) -> dict[str, Any]:
    each = {}
    for name, headings in result_columns(request).items():
        is_aged = len(ages) > 1 and name not in request.once
        keys: dict[str, Any] = {"response": name} | ({"specimens": headings} if headings[1:] else {})
        keys |= {"group": MIX} if len(ages) > 1 or headings[1:] else {"replicates": "independent"}
        keys |= {"control": is_level(SET, "control")} if controls else {}
        each[name] = keys | _model_keys(request.model, region, len(ages) if is_aged else 1, df)
    first, *others = each.values()
    shared = {"id": MIX} | {key: own for key, own in first.items() if all(o.get(key) == own for o in others)}
    folders = slugs(each)
    responses = {
        folders[name]: {key: own[key] for key in own if key not in shared} for name, own in each.items()
    }
    return shared | ({"responses": responses} if others else {})


def _model_keys(model: str, region: Region, ages: int, df: int) -> dict[str, Any]:
    """An age is a predictor, by its logarithm, if the model can bend with it. Else each has its own terms."""
    is_smooth = not region.parts and 1 < DEGREES[model] < ages
    is_factor = ages > 1 and not is_smooth
    specs = {name: spec_of(name, region) for name in ("linear", model)}
    if df and not (region.parts and model == "linear"):
        specs[f"{model}-pruned"] = replace(specs[model], prune=True)
    aged = {
        name: replace(own, log=[AGE] if is_smooth else None, by_factor=is_factor)
        for name, own in specs.items()
    }
    return {
        "predictors": region.settings + [AGE] * is_smooth,
        **({"derived": {AGE_LEVEL: quoted(AGE)}, "factors": [AGE_LEVEL]} if is_factor else {}),
        "models": msgspec.to_builtins(aged),
        "primary": list(specs)[-1],
    }


def study_text(heading: str, keys: dict[str, Any]) -> str:
    blocks = [f"# {heading}"]
    for key, value in msgspec.to_builtins(keys).items():
        if key in COMMENTS:
            blocks += ["", f"# {COMMENTS[key]}"]
        blocks += entry(key, value)
    return "\n".join(blocks) + "\n"
