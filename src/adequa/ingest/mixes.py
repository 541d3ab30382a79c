"""Gives each row the codes of its setting, its batch and its mix, as the study's sampling says."""

from dataclasses import dataclass

import numpy as np

from adequa.headings.meaning import meaning_of
from adequa.headings.words import Kind
from adequa.ingest.derived import Names
from adequa.records.table import Columns, GroupKind, Labels
from adequa.stats.arrays import Floats, Ints, Mask, all_tied, row_ranks
from adequa.study.columns import candidate_columns, model_columns
from adequa.study.sampling import Sampling
from adequa.study.schema import Study


@dataclass(frozen=True)
class CodedRows:
    """Rows without a gap. Each code is equal where rows share that thing, and counts from 0."""

    columns: Columns  # all that the candidates read
    settings: Ints
    batches: Ints
    groups: Labels | None  # as declared, or the mixes that were tested at several ages
    group_kind: GroupKind
    mixes: Ints  # what was cast on its own. One declared group may hold several.


def coded_rows(names: Names, sampling: Sampling) -> CodedRows:
    study, size = names.study, names.read.size
    numbers, labels = candidate_columns(study)
    columns = names.columns(dict.fromkeys(study.predictors + numbers), dict.fromkeys(study.factors + labels))
    settings = _settings(columns, study)
    if study.group:
        groups = names.labels(study.group)
        batches = row_ranks([groups.codes, settings], all_tied(size))
        mixes = row_ranks([groups.codes, *_all_but_age(columns, study, sampling)], all_tied(size))
        kind = _group_kind(study.group, holds_one_mix=mixes.max() + 1 == len(groups.present()))
        return CodedRows(columns, settings, batches, groups, kind, mixes)
    batches = np.arange(size) if sampling.batch_by == "row" else settings
    if sampling.mix_by == "all but age":
        mixes = row_ranks(_all_but_age(columns, study, sampling), all_tied(size))
        ages = [values for name, values in _keys(columns).items() if name in sampling.aged]
        count = int(mixes.max()) + 1
        # With one mix, the model is of that mix alone, and there is no other for it to hold for.
        if count > 1 and row_ranks(ages, mixes).max() >= count:
            levels = np.strings.zfill(np.arange(1, count + 1).astype(str), len(str(count))).tolist()
            return CodedRows(columns, settings, batches, Labels(levels, mixes), GroupKind(), mixes)
    mixes = batches if sampling.averages else np.arange(size)
    return CodedRows(columns, settings, batches, None, GroupKind(), mixes)


def further_rows(names: Names, sampling: Sampling, is_blank: Mask, kept: Mask) -> Mask:
    """A result such as slump is measured once for each mix. The mix's other rows neither lack nor add one."""
    is_possible = sampling.once_per_mix is None and sampling.mix_label and (is_blank & kept).any()
    if not (sampling.once_per_mix or is_possible):
        return np.zeros_like(kept)
    study, label = names.study, [sampling.mix_label] if sampling.mix_label else []
    numbers, labels = candidate_columns(study)
    columns = names.columns(numbers, [*label, *labels])
    batches = row_ranks(_keys(columns).values(), all_tied(columns.size))
    has_result = kept & ~is_blank
    results = np.bincount(batches, has_result)
    is_further = is_blank & (results[batches] > 0) & (sampling.once_per_mix or results.max() == 1)
    if label:
        # Where the mix was typed in its first row alone, the others hold nothing.
        is_empty = np.all([is_blank, *names.gaps(numbers, labels).values()], axis=0)
        is_further = np.where(columns.labels[label[0]].equal_to(""), is_empty, is_further)
    if study.once_per_mix:
        values = row_ranks([names.numbers(name) for name in study.measured], batches)
        rows = np.flatnonzero(has_result)
        is_further[np.delete(rows, np.unique(values[rows], return_index=True)[1])] = True  # typed again
    return is_further


def _keys(columns: Columns) -> dict[str, Floats | Ints]:
    return {**columns.numbers, **{name: labels.codes for name, labels in columns.labels.items()}}


def _settings(columns: Columns, study: Study) -> Ints:
    keys = _keys(columns)
    order = dict.fromkeys([*study.predictors, *columns.labels, *columns.numbers])
    return row_ranks([keys[name] for name in order], all_tied(columns.size))


def _all_but_age(columns: Columns, study: Study, sampling: Sampling) -> list[Floats | Ints]:
    """Another model's predictions and the weights are read too, but are no part of a mix."""
    fitted = [spec for spec in study.models.values() if not spec.column]
    read = {
        *study.predictors,
        *columns.labels,
        *(name for spec in fitted for name in model_columns(spec, study)[0]),
    }
    return [values for name, values in _keys(columns).items() if name in read and name not in sampling.aged]


def _group_kind(column: str, holds_one_mix: bool) -> GroupKind:
    meaning = meaning_of(column)
    if meaning.kind is Kind.SOURCE:
        noun = next(phrase.means for phrase in meaning.phrases if phrase.kind is Kind.SOURCE)
        plural = "laboratories" if noun == "laboratory" else f"{noun}s"
        return GroupKind(noun, plural, is_pooled=noun != "casting day")
    if holds_one_mix or meaning.quantity == {"mix"}:
        return GroupKind()
    return GroupKind("batch", "batches") if meaning.quantity == {"batch"} else GroupKind("group", "groups")
