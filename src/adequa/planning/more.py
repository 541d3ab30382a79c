"""Plans further mixes for a study that has results, as a new study that reads both tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct, to_builtins
from msgspec.structs import replace

from adequa.analysis import analyse
from adequa.errors import InputError, counted
from adequa.families.forms import Form
from adequa.fitting.error_model import declared_weights
from adequa.fitting.records import Fit
from adequa.pipeline import layout
from adequa.pipeline.faults import for_part
from adequa.pipeline.studies import read_study
from adequa.pipeline.tables import read_tables
from adequa.pipeline.waiting import lacking_results
from adequa.planning.exchange import Terms, best_runs
from adequa.planning.models import coded_form, term_rows
from adequa.planning.more_region import region_for_more
from adequa.planning.region import Region
from adequa.planning.request import MOST_MIXES, MoreRequest, refusal, within
from adequa.planning.sheet import Row, Sheet
from adequa.planning.study_keys import study_text
from adequa.planning.tested import Tested
from adequa.records.table import Columns
from adequa.stats.arrays import Floats
from adequa.stats.threads import one_thread
from adequa.study.columns import match_name, model_columns
from adequa.study.data_source import EXTRACT_SUFFIX
from adequa.study.load import load_study, merged, study_from_keys
from adequa.study.names import MOST_BYTES
from adequa.study.schema import ModelSpec, StudyFile
from adequa.validation.fitted_models import RIVAL_WITHIN

QUADRATIC = "quadratic-pruned"
MOST_MODELS = 5  # of each response
NOTE = "Use the same materials, curing and machine as for the earlier mixes: any change would pass for an effect."


class Gain(Struct, frozen=True):
    """A model's mean prediction variance over σ², at one age. None where the mixes cannot carry it."""

    response: str
    model: str
    before: float | None
    after: float | None


@dataclass(frozen=True)
class More:
    """Further mixes, before any file is written."""

    request: MoreRequest
    gains: list[Gain]  # for each model that they were chosen for
    sheet: Sheet
    file: StudyFile  # the new study
    text: str  # of its file


def plan_more(request: MoreRequest, project: Path) -> More:
    """Writes nothing. A refusal is an `InputError` whose key is an option, or a key of the study."""
    within(request.more, 1, MOST_MIXES, "--more")
    within(request.seed, 0, 10**9, "--seed")
    try:
        path = layout.study_path(project, request.name)
    except InputError as error:
        raise InputError(str(error), key="NAME") from None
    responses = _tested(project, path)
    with one_thread():
        region = region_for_more(request, list(responses.values()))
        models = {
            (part, name): terms
            for part, own in responses.items()
            for name, terms in _models(own, region, request.more).items()
        }
        random = np.random.default_rng(request.seed)
        mixes = random.permutation(best_runs(list(models.values()), request.more, random))
        gains = [
            Gain(responses[part].outcome.study.response, name, *map(own.mean_variance, (mixes[:0], mixes)))
            for (part, name), own in models.items()
        ]
    name, old = _free_name(request.name, project), load_study(project / path, project)
    earlier = next(iter(old.parts.values())).data_source.more
    keys = merged(old.declared, {"data": {"more": [*earlier, layout.lab_sheet(name).as_posix()]}})
    for part in (part for part, model in models if model == QUADRATIC):
        _add_quadratic(keys, old, part)
    heading = f"The study {request.name}, with {counted(request.more, 'further mix', 'further mixes')}."
    sheet = _sheet(name, list(responses.values()), region.columns(mixes), old.study.paper)
    return More(request, gains, sheet, study_from_keys(name, keys, old.defaults), study_text(heading, keys))


def _tested(project: Path, path: Path) -> dict[str, Tested]:
    study = read_study(project, path)
    if any(name.endswith(EXTRACT_SUFFIX) for name in study.tables):
        raise refusal("--more", "a bundle's table cannot be added to. Point `data` at the full table.")
    extracts = read_tables(study.file, {name: str(project / own) for name, own in study.tables.items()})
    if (lacking := lacking_results(study.file, extracts)) and lacking.waits:
        raise refusal("--more", f"{path.stem} is still waiting for results. {lacking.text}")
    responses = {}
    for part, keys in study.file.parts.items():
        with for_part(part):
            responses[part] = Tested(analyse(path.stem, extracts[part], keys))
    return responses


def _models(tested: Tested, region: Region, more: int) -> dict[str, Terms]:
    """Of those that the old and the new mixes could carry together."""
    found, lacking = {}, []
    for name, spec, form, coefficients in _candidates(tested):

        def raw(columns: Columns, form: Form = form, at: Floats | None = coefficients) -> Floats:
            return term_rows(form, tested.columns(columns), at)

        def weights(columns: Columns, text: str = spec.weights or "1") -> Floats:
            return declared_weights(text, tested.columns(columns))

        terms = Terms(raw, region, tested.mixes, weights)
        lacking.append(terms.size - terms.rank(region.inner[:0]))
        if lacking[-1] <= more and terms.rank(region.inner) == terms.size:
            found[name] = terms
    if not found:
        cure = f"Use --more {min(lacking)}." if min(lacking, default=0) > more else "List one under `models`."
        raise refusal(
            "--more", f"no model of {tested.outcome.study.response} could be fitted even then. {cure}"
        )
    return found


def _candidates(tested: Tested) -> Iterator[tuple[str, ModelSpec, Form, Floats | None]]:
    """The recommended model and its rivals; short of a forecast, also those that lacked the mixes."""
    study, results, fitted = tested.outcome.study, tested.outcome.results, tested.outcome.dataset.fitted
    fits = {
        n: own
        for n, own in tested.outcome.fits.candidates.items()
        if isinstance(own, Fit) and not own.spec.column
    }
    errors = {name: results.models[name].cv_rmse or np.inf for name in fits}
    lead = next((name for name in (results.recommended, results.selection.lead, *fits) if name in fits), None)
    rivals = [
        name
        for name in sorted(fits, key=errors.__getitem__)
        if lead and errors[name] < RIVAL_WITHIN * errors[lead]
    ]
    chosen = {
        results.models[name].same_as or name: name for name in reversed([*filter(None, [lead]), *rivals])
    }
    for name in [name for name in dict.fromkeys([lead, *rivals]) if name in chosen.values()][:MOST_MODELS]:
        assert name
        yield name, fits[name].spec, fits[name].form, fits[name].coded
    if lead and results.models[lead].verdict == "forecast":
        return
    untried = {
        name: own
        for name, own in (study.models or {"linear": ModelSpec("linear")}).items()
        if name not in fits
    }
    families = {own.spec.family for own in fits.values()} | {own.family for own in study.models.values()}
    if families <= {"linear", "interactions"} and QUADRATIC not in study.models:
        untried[QUADRATIC] = _quadratic(study.models)
    for name, spec in untried.items():
        if spec.definition.is_linear and spec.definition.size(spec, len(study.predictors)) <= MOST_MIXES:
            yield (
                name,
                spec,
                coded_form(spec, model_columns(spec, study)[0], fitted.columns, study.factors),
                None,
            )


def _quadratic(models: dict[str, ModelSpec]) -> ModelSpec:
    """For a study whose models cannot bend, and like them in all else."""
    first = next(iter(models.values()), ModelSpec("linear"))
    return replace(first, family="quadratic", prune=True, claims=None)


def _add_quadratic(keys: dict[str, Any], old: StudyFile, part: str) -> None:
    if (models := old.parts[part].models) and QUADRATIC not in models:
        if part:
            keys["responses"] = dict(merged(old.defaults, keys)["responses"])
            keys = keys["responses"][part] = dict(keys["responses"][part])
        keys["models"] = to_builtins(models | {QUADRATIC: _quadratic(models)})


def _free_name(name: str, project: Path) -> str:
    stem = re.sub(r"-more(-\d+)?$", "", name).encode()[: MOST_BYTES - 10].decode(errors="ignore")
    taken = [path.stem for path in layout.study_files(project)]
    names = (f"{stem}-more{f'-{number}' * (number > 1)}" for number in count(1))
    return next(
        own for own in names if not (match_name(own, taken) or (project / layout.lab_sheet(own)).exists())
    )


def _sheet(name: str, responses: list[Tested], mixes: Columns, paper: str) -> Sheet:
    """Responses share a row where they can."""
    labels, rows = _new_labels(responses, mixes.size), list[Row]()
    for index in range(mixes.size):
        own: list[Row] = []
        for tested in responses:
            for row in tested.sheet_rows(mixes.take(np.array([index]))):
                row |= {column: each[index] for column, each in labels.items() if column in row}
                row = {
                    match_name(key, [k for old in own for k in old]) or key: value
                    for key, value in row.items()
                }
                if shared := next(
                    (old for old in own if all(old.get(k, v) == v for k, v in row.items())), None
                ):
                    shared |= row
                else:
                    own.append(row)
        rows += own
    rows = [{key: "" if value != value else value for key, value in row.items()} for row in rows]
    cells = {heading: value is None for row in rows for heading, value in row.items()}
    sources = [own.outcome.study.data_source for own in responses]
    cells |= {
        key: True for own in sources for key in (*own.blank_is_zero, *own.words) if not match_name(key, cells)
    }
    headings = sorted(cells, key=lambda heading: (cells[heading], heading not in labels))
    fractions = {
        key for own in responses for key, unit in own.outcome.extract.units.items() if unit == "fraction"
    }
    return Sheet(
        "More mixes", headings, rows, len(rows) // mixes.size, [NOTE], name, paper, frozenset(fractions)
    )


def _new_labels(responses: list[Tested], size: int) -> dict[str, list[str]]:
    """For the columns that name mixes or batches: M25 after M24."""
    used: dict[str, list[str]] = {}
    for own in responses:
        study, labels = own.outcome.study, own.outcome.extract.columns.labels
        for column in (study.id, study.group):
            if column and column in labels and column not in own.settings:
                planned = study.plan.mixes if study.plan else []
                used.setdefault(column, [str(own.usual[column])]).extend([*labels[column].levels, *planned])
    found = {}
    for column, (usual, *others) in used.items():
        stem = re.sub(r"\d+(\.0)?$", "", usual) if usual[-1:].isdigit() else "New "
        last = max(
            (int(own[len(stem) :]) for own in others if re.fullmatch(rf"{re.escape(stem)}\d+", own)),
            default=0,
        )
        found[column] = [f"{stem}{last + index + 1}" for index in range(size)]
    return found
