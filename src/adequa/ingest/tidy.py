"""From the columns as read to the dataset that every candidate shares."""

import numpy as np
from msgspec.structs import replace

from adequa.errors import InputError, counted
from adequa.formatting import short
from adequa.ingest.batches import observations
from adequa.ingest.loads import STRENGTH_UNIT
from adequa.ingest.row_use import select_rows
from adequa.records.table import Dataset, Extract, Observations
from adequa.study.columns import folded, match_name
from adequa.study.sampling import Sampling, sampling_of
from adequa.study.schema import Study

LARGEST_VALUE = 1e100  # its square, summed over millions of rows, must still be a float


def tidy(extract: Extract, study: Study) -> Dataset:
    """The observations to fit and to test on, with all that was left out."""
    dataset = _dataset(extract, study)
    _refuse_undeclared_repeats(extract, dataset)
    if not study.exclude:
        return dataset
    try:
        # An excluded row may hold "broken" for a number: put back, that is a gap.
        restored = _dataset(replace(extract, faults=[]), replace(study, exclude=[]))
    except InputError as error:
        return replace(dataset, notes=[*dataset.notes, f"The excluded rows cannot be put back: {error}"])
    return replace(dataset, with_excluded=restored)


def _dataset(extract: Extract, study: Study) -> Dataset:
    selection, sampling = select_rows(extract, study), sampling_of(study, extract.units)
    fitted, specimens = observations(extract, study, sampling, selection.fitted)
    control = observations(extract, study, sampling, selection.control)[0] if len(selection.control) else None
    for each in filter(None, (fitted, control)):
        _check_response(extract, study, each)
    if np.ptp(fitted.response) <= 1e-12 * np.abs(fitted.response).max():
        raise InputError(
            f"{extract.source}: the response '{study.response}' is {short(fitted.response[0])} in "
            f"{'every row' if fitted.n > 1 else 'the only row'} used, so there is nothing to explain. "
            "Check `response` and `where`.",
            key="response",
        )
    _check_labels(extract, study, fitted, control)
    _check_baseline(extract, study, fitted, control)
    units = _units(extract, study, fitted)
    notes = _notes(study, sampling, fitted)
    rows_read = len(extract.rows) + (extract.filtered.count if extract.filtered else 0)
    return Dataset(fitted, control, specimens, sampling, units, rows_read, selection.left_out, notes, None)


def _check_response(extract: Extract, study: Study, found: Observations) -> None:
    unusable = np.flatnonzero(~(np.abs(found.response) < LARGEST_VALUE))
    if len(unusable):
        raise InputError(
            f"{extract.source}: the response '{study.response}' is undefined or beyond 1e100 in "
            f"{found.listing(unusable)}. Correct or exclude the row.",
            key="response",
        )


def _check_labels(extract: Extract, study: Study, fitted: Observations, control: Observations | None) -> None:
    categories = {name: fitted.columns.labels[name] for name in study.factors}
    for name, labels in [
        *categories.items(),
        *([(study.group, fitted.groups)] if study.group and fitted.groups else []),
    ]:
        spelling: dict[str, str] = {}
        for level in labels.present():
            if (other := spelling.setdefault(folded(level), level)) != level:
                rows = [fitted.row_name(labels.texts().index(text)) for text in (other, level)]
                raise InputError(
                    f"{extract.source}, column '{name}': '{other}' ({rows[0]}) and '{level}' ("
                    f"{rows[1]}) differ only in letter case or spacing. Spell them alike, or make them "
                    "clearly different.",
                    key="factors" if name in categories else "group",
                )
    if control is None:
        return
    for name, labels in categories.items():
        known = set(map(folded, labels.present()))
        for level in control.columns.labels[name].present():
            if level and folded(level) not in known:
                row = control.row_name(int(control.columns.has_text(name, level).argmax()))
                raise InputError(
                    f"{extract.source}, {row}: this control row has {name} '{level}', which no fitted "
                    "row has, so it cannot be predicted. Exclude it, or fit a row with that level.",
                    key="control",
                )


def _check_baseline(extract: Extract, study: Study, *parts: Observations | None) -> None:
    marks = [own.baseline for own in parts if own and own.baseline is not None]
    if marks and not np.ptp(np.concatenate(marks).astype(int)):
        raise InputError(
            f"baseline: {'every' if marks[0][0] else 'no'} row used of {extract.source} meets "
            f"'{study.baseline}'. Write a condition that the plain mix alone meets, or remove the key.",
            key="baseline",
        )


def _refuse_undeclared_repeats(extract: Extract, dataset: Dataset) -> None:
    fitted = dataset.fitted
    settings = int(fitted.settings.max()) + 1
    if not dataset.sampling.is_declared and 2 * settings <= fitted.n:
        raise InputError(
            f"{extract.source}: its {fitted.n:,} rows hold only {counted(settings, 'different setting')} "
            "of the predictors. If the repeats are specimens from one batch, add `replicates: specimens` "
            "to the study (and `group`, if a column names the batch). If each was mixed and tested on its "
            "own, add `replicates: independent`. Counting cubes as independent lets pure noise pass the "
            "tests.",
            key="replicates",
        )


def _units(extract: Extract, study: Study, fitted: Observations) -> dict[str, str]:
    units = {}
    for name in (study.response, *fitted.columns.numbers):
        sources = study.measured if name == study.response else [name]
        declared = [study.units[key] for each in (name, *sources) if (key := match_name(each, study.units))]
        read = [extract.units[each] for each in sources if extract.units.get(each)]
        if found := declared or read:
            units[name] = found[0]
    if study.load:
        units[study.response] = STRENGTH_UNIT
    return units


def _notes(study: Study, sampling: Sampling, fitted: Observations) -> list[str]:
    notes = [
        f"{name} has only one level in the fitted rows, so it adds no term."
        for name in study.factors
        if len(fitted.columns.labels[name].present()) == 1
    ]
    if fitted.groups and sampling.mix_by == "all but age":
        # `replicates: independent` would also part the specimens of one row.
        instead = (
            "name a group that differs in every row"
            if sampling.batch_by == "row"
            else "say replicates: independent"
        )
        notes.append(
            "Rows that differ only in age are taken to be one mix, which makes "
            f"{len(fitted.groups.levels):,} mixes. (Had each row been mixed on its own, the study would "
            f"{instead}.)"
        )
    if study.baseline and fitted.group_kind.is_pooled:
        notes.append(
            f"No mix is compared with a plain one, as they come from several {fitted.group_kind.plural}."
        )
    settings = int(fitted.settings.max()) + 1
    if not sampling.averages and settings < fitted.n:
        basis = (
            "as the study declares" if sampling.is_declared else "since the study does not declare otherwise"
        )
        notes.append(
            f"The {fitted.n:,} observations hold {settings:,} different settings. Repeats count as "
            f"independent runs, {basis}. If they are specimens of one batch, the tests are too generous."
        )
    return notes
