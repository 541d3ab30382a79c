"""Plans a new study."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from adequa.errors import InputError
from adequa.pipeline import layout
from adequa.planning.exchange import Terms
from adequa.planning.limits import region_of
from adequa.planning.mixes import controls_for, repeats_for, runs_for
from adequa.planning.models import coded_form, spec_of, term_rows
from adequa.planning.outlook import Outlook, outlook
from adequa.planning.region import Region
from adequa.planning.request import (
    DEGREES,
    KINDS,
    MOST_MIXES,
    Request,
    numbers,
    one_of,
    refusal,
    tidied,
    within,
)
from adequa.planning.sheet import Row, Sheet
from adequa.planning.study_keys import AGE, AGE_LEVEL, MIX, SET, analysis_keys, result_columns, study_text
from adequa.stats.arrays import Floats
from adequa.stats.threads import one_thread
from adequa.study.columns import folded
from adequa.study.defaults import FIRST_FORMATS
from adequa.study.load import plan_fingerprint, project_defaults, study_from_keys
from adequa.study.names import name_fault
from adequa.study.schema import Plan, StudyFile

STANDARDS = ("alpha", "term_alpha", "diagnostic_alpha", "intervals", "criteria")  # a project may set them
MOST_SPECIMENS, MOST_AGES, LONGEST_NAME = 12, 10, 80


@dataclass(frozen=True)
class Design:
    """A new study, before any file is written."""

    request: Request  # with its kind and its model filled in
    region: Region
    sets: list[str]  # run, repeat or control, for each mix in casting order
    outlook: Outlook
    sheet: Sheet
    file: StudyFile
    text: str  # of the study file

    @property
    def plan(self) -> Plan:
        assert self.file.study.plan
        return self.file.study.plan


def plan(request: Request, project: Path) -> Design:
    """Writes nothing. Each refusal is an `InputError` whose key is the option to change."""
    require_free(request.name, project)
    request, region = _checked(request), region_of(request)
    ages = sorted(set(numbers(request.ages.split(","), "--ages"))) if request.ages.strip() else []
    if ages and (ages[0] <= 0 or len(ages) > MOST_AGES):
        raise refusal("--ages", f"give up to {MOST_AGES} ages above 0, in days, as in 7,28.")
    if region.parts and request.model == "interactions":
        raise refusal("--model", "in a mixture, the interactions are the quadratic. Use --model quadratic.")
    _require_distinct_headings(request, region, ages)
    with one_thread():
        random = np.random.default_rng(request.seed)
        form = coded_form(spec_of(request.model, region), region.settings, region.columns(region.sample), [])
        terms = Terms(partial(term_rows, form), region)
        runs = runs_for(request, terms, len(form.names), random)
        fitted = np.vstack([runs, repeats_for(request, terms, runs)])
        mixes = np.vstack([fitted, controls_for(request, terms, fitted, len(ages) > 1)])
        order = random.permutation(len(mixes))
        sets = ["run" if at < len(runs) else "repeat" if at < len(fitted) else "control" for at in order]
        analysis = analysis_keys(request, region, ages, len(fitted) - terms.size, len(mixes) - len(fitted))
        defaults = project_defaults(project)
        analysis |= {"alpha": 0.05} | {key: defaults[key] for key in STANDARDS if key in defaults}
        analysis |= {} if request.alpha is None else {"alpha": request.alpha}
        planned = _plan_keys(request, region, mixes[order], sets, ages) | {"analysis": analysis}
        keys = {"data": layout.lab_sheet(request.name).as_posix(), **analysis}
        keys |= {} if "formats" in defaults else {"formats": FIRST_FORMATS}
        keys["plan"] = {"fingerprint": plan_fingerprint(planned), **planned}
        try:
            file = study_from_keys(request.name, keys, defaults)
        except InputError as error:
            raise refusal("--response", f"these names make no sound study: {error}") from None
        shown = outlook(terms, fitted, request.model, file.study.term_level, random)
    text = study_text("Planned by adequa design. Fill in the lab sheet, then run adequa.", keys)
    return Design(request, region, sets, shown, _sheet(request, region, mixes[order], sets, file), file, text)


def require_free(name: str, project: Path) -> None:
    """A study of this name may be written without touching any file."""
    if not name_fault(name):
        for path in (layout.STUDIES / f"{name}.yaml", layout.lab_sheet(name), *layout.protocols(name)):
            if (project / path).exists():
                problem = f"{project / path} exists already, and is left as it is."
                raise InputError(f"{problem} Give the study another name.", key="NAME")
    if fault := name_fault(name, [path.stem for path in layout.study_files(project)]):
        raise InputError(f"'{name}': {fault}", key="NAME")


def _checked(request: Request) -> Request:
    for key in ("runs", "repeats", "controls"):
        within(getattr(request, key), int(key == "runs"), MOST_MIXES, f"--{key}")
    within(request.specimens, 1, MOST_SPECIMENS, "--specimens")
    within(request.seed, 0, 10**9, "--seed")
    if request.alpha is not None and not 0 < request.alpha < 0.5:
        raise refusal("--alpha", "give a probability between 0 and 0.5, such as 0.05 for 5%.")
    once, named = (list(filter(None, map(tidied, own))) for own in (request.once, request.responses))
    if not (responses := tuple(name for name in named if name not in once)):
        raise refusal("--response", 'name what will be measured, as in --response "Strength (MPa)".')
    kind = one_of(request.kind or "optimal", KINDS, "--kind")
    model = one_of(
        request.model or ("interactions" if kind == "factorial" else "quadratic"), DEGREES, "--model"
    )
    return replace(request, kind=kind, model=model, responses=responses, once=tuple(once))


def _require_distinct_headings(request: Request, region: Region, ages: list[float]) -> None:
    taken = {
        folded(name) for name in (MIX, SET, *[AGE, AGE_LEVEL] * bool(ages), *_pseudo_names(request, region))
    }
    cells = [own for name, each in result_columns(request).items() for own in each if own != name]
    for key, names in (
        ("--parts", region.parts),
        ("--vary", region.settings[len(region.parts) :]),
        ("--response", [*request.responses, *cells]),
        ("--once", request.once),
    ):
        for name in names:
            if len(name) > LONGEST_NAME or not name.isprintable() or not any(map(str.isalpha, name)):
                raise refusal(key, f"{name!r} cannot head a column. Use words of up to {LONGEST_NAME} signs.")
            if folded(name) in taken:
                raise refusal(key, f"the lab sheet has a column '{name}' already. Use another name.")
            taken.add(folded(name))


def _pseudo_names(request: Request, region: Region) -> list[str]:
    return [f"X{index + 1}" for index in range(len(spec_of(request.model, region).vertices or []))]


def _plan_keys(
    request: Request, region: Region, mixes: Floats, sets: list[str], ages: list[float]
) -> dict[str, Any]:
    table = np.array([region.columns(mixes).numbers[name] for name in region.settings]).T.tolist()
    keys = {
        "kind": request.kind,
        "seed": request.seed,
        "limits": region.limits,
        "parts": region.parts,
        "total": region.total if region.parts else [],
        "vertices": region.vertices,
        "where": region.where,
        "ages": ages,
        "settings": region.settings,
        "mixes": {f"M{index + 1}": own for index, own in enumerate(table)},
        "controls": [f"M{index + 1}" for index, own in enumerate(sets) if own == "control"],
    }
    return {key: value for key, value in keys.items() if value != []}


def _sheet(request: Request, region: Region, mixes: Floats, sets: list[str], file: StudyFile) -> Sheet:
    planned, q, pseudo = file.study.plan, len(region.parts), _pseudo_names(request, region)
    assert planned
    low = region.bounds[0, :q]
    shares = ((mixes[:, :q] - low) / (region.total - low.sum())).round(3).tolist()
    rows: list[Row] = []
    for (label, setting), kind, own in zip(planned.mixes.items(), sets, shares, strict=True):
        mix: Row = {MIX: label, SET: kind, **dict(zip(pseudo, own, strict=False))}
        mix |= dict(zip(planned.settings, setting, strict=True))
        for index, age in enumerate([{AGE: age} for age in planned.ages] or [{}]):
            due = [
                cells
                for name, cells in result_columns(request).items()
                if not index or name not in request.once
            ]
            rows.append({**mix, **age, **{heading: None for cells in due for heading in cells}})
    notes = [
        "The control mixes are cast and tested like the others. They are kept out of the fit, to test it."
    ]
    if pseudo:
        notes.append(
            f"{pseudo[0]} to {pseudo[-1]} are the pseudo components. adequa reads the real amounts alone."
        )
    footer = f"{file.name}, plan {planned.fingerprint}"
    return Sheet("Mixes", list(rows[0]), rows, len(planned.ages) or 1, notes, footer, file.study.paper)
