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
from adequa.pipeline.lacking import lacking_results
from adequa.pipeline.studies import read_study
from adequa.pipeline.tables import read_tables
from adequa.planning.exchange import Terms, best_runs
from adequa.planning.models import coded_form, term_rows
from adequa.planning.more_region import region_for_more
from adequa.planning.more_sheet import more_sheet
from adequa.planning.region import Region
from adequa.planning.request import MOST_MIXES, MoreRequest, refusal, within
from adequa.planning.sheet import Sheet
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
        for own in responses.values():
            mixes = _unrepeated(mixes, region, own) if own.merges_repeats else mixes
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
    sheet = more_sheet(name, list(responses.values()), region.columns(mixes), old.study.paper)
    return More(request, gains, sheet, study_from_keys(name, keys, old.defaults), study_text(heading, keys))


def _unrepeated(mixes: Floats, region: Region, tested: Tested) -> Floats:
    """With each repeat moved to the nearest mix that is new, so that it counts as a mix of its own."""

    def settings(columns: Columns) -> list[tuple[object, ...]]:
        read = tested.names(columns).read
        each = [own.round(9).tolist() for own in read.numbers.values()]
        return list(zip(*each, *(own.texts() for own in read.labels.values()), strict=True))

    taken, found = set(settings(tested.mixes)), []
    for mix in mixes:
        options = np.vstack([mix, np.unique(region.inner, axis=0)])
        nearest = np.argsort(np.sum(((options - mix) / np.ptp(options, axis=0)) ** 2, axis=1), kind="stable")
        keys = settings(region.columns(options := options[nearest[:1000]]))
        at = next((at for at, key in enumerate(keys) if key not in taken), 0)
        taken.add(keys[at])
        found.append(options[at])
    return np.array(found)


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
