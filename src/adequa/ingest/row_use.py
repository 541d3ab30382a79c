"""Decides which rows are fitted, which are control rows, and why the others are left out."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass

import numpy as np

from adequa.errors import Fault, InputError, counted, listing, suggestion
from adequa.expressions.syntax import columns_in
from adequa.ingest.derived import Names
from adequa.ingest.mixes import further_rows
from adequa.records.table import FURTHER_ROW, CellFault, Extract, LeftOut
from adequa.stats.arrays import Floats, Ints, Mask
from adequa.study.columns import candidate_columns
from adequa.study.sampling import sampling_of
from adequa.study.schema import Exclusion, Study


@dataclass(frozen=True)
class Selection:
    """Each row of an extract is fitted, a control row, or left out."""

    fitted: Ints  # positions in the extract
    control: Ints
    left_out: list[LeftOut]


def select_rows(extract: Extract, study: Study) -> Selection:
    """Applies `where`, `exclude` and `control`, and leaves out the rows with a gap."""
    names = Names(extract.columns, study)
    kept = np.ones(extract.columns.size, bool)
    left_out = list(extract.left_out)

    def leave_out(reasons: dict[str, Mask]) -> None:
        found = {reason: rows & kept for reason, rows in reasons.items()}
        for reason, rows in found.items():
            if rows.any():
                left_out.extend(extract.by_part(reason, rows))
                kept[rows] = False

    where = condition(names, "where", study.where, default=1.0)
    leave_out({f"does not meet the condition {study.where}": where == 0})
    for exclusion in study.exclude:
        # With the rows that `where` removed, this was checked already, and it may name one of them.
        with suppress(InputError) if extract.filtered else nullcontext():
            leave_out({f"excluded: {exclusion.reason}": _excluded(extract, names, exclusion)})
    refuse_unreadable_cells(extract.faults_in(kept))

    control = condition(names, "control", study.control, default=0.0)
    numbers, labels = candidate_columns(study)
    gaps = names.gaps(numbers + study.areas, labels + ([study.group] if study.group else []))
    gaps[study.response] = is_blank = np.logical_and.reduce(lacking_values(names), axis=1)
    leave_out({FURTHER_ROW: further_rows(names, sampling_of(study, extract.units), is_blank, kept)})
    leave_out(
        {
            **{f"no value for {name}": rows for name, rows in gaps.items()},
            f"lacks a value for the condition {study.where}": np.isnan(where),
            f"lacks a value for the condition {study.control}": np.isnan(control),
        }
    )
    selection = Selection(
        np.flatnonzero(kept & (control == 0)), np.flatnonzero(kept & (control == 1)), left_out
    )
    _refuse_empty(extract, study, selection, control)
    return selection


def lacking_values(names: Names) -> Mask:
    """For each row and each column of results, whether it has no value."""
    nowhere = np.zeros(names.read.size, bool)
    return np.column_stack(
        [np.any([nowhere, *names.gaps([name]).values()], 0) for name in names.study.measured]
    )


def condition(names: Names, key: str, text: str | None, default: float) -> Floats:
    """1 where a row meets it, 0 where it does not, and NaN at a gap."""
    if text is None:
        return np.full(names.read.size, default)
    values = names.evaluate(text)
    if not np.all((values == 0) | (values == 1) | np.isnan(values)):
        raise InputError(
            f"{key}: '{text}' is not a condition. Compare a column with a value, as in age == 28.",
            key=key,
        )
    return values


def _excluded(extract: Extract, names: Names, exclusion: Exclusion) -> Mask:
    rows = _named_rows(extract, names, exclusion)
    if extract.parts and exclusion.id is None and exclusion.part is None:
        for added in names.study.data_source.more_parts:  # a row number keeps the meaning that it had
            rows = rows & ~extract.parts.equal_to(added)
    parts = extract.parts.take(rows).present() if extract.parts else []
    if exclusion.part is not None:
        if extract.parts is None or not (rows := rows & extract.parts.equal_to(exclusion.part)).any():
            raise InputError(
                f"exclude: that row is in no part '{exclusion.part}'. {suggestion(exclusion.part, parts)}",
                key="exclude",
            )
    elif exclusion.id is None and len(parts) > 1:
        raise InputError(
            f"exclude: row {exclusion.row} is in several parts of the stack. Add `part`, or use `id`. "
            f"{suggestion('', parts)}",
            key="exclude",
        )
    return rows


def _named_rows(extract: Extract, names: Names, exclusion: Exclusion) -> Mask:
    if exclusion.id is None:
        rows = extract.rows == exclusion.row
        if not rows.any():
            raise InputError(
                f"exclude: row {exclusion.row} of {extract.source} is not a row of data. Use the sheet's "
                f"own row numbers, which run from {extract.rows.min()} to {extract.rows.max()}.",
                key="exclude",
            )
        return rows
    ids = names.labels(names.study.id or "")
    rows = (
        ids.codes == ids.levels.index(exclusion.id)
        if exclusion.id in ids.levels
        else ids.equal_to(exclusion.id)
    )
    if not rows.any():
        cure = suggestion(exclusion.id, ids.levels[:1000])
        raise InputError(
            f"exclude: no row of {extract.source} has the id '{exclusion.id}'. {cure}", key="exclude"
        )
    return rows


def refuse_unreadable_cells(faults: list[CellFault]) -> None:
    """Raises them all at once, each with the key that can settle it."""
    if faults:
        raise InputError(*dict.fromkeys(Fault(fault.message, fault.key or "data") for fault in faults))


def _refuse_empty(extract: Extract, study: Study, selection: Selection, control: Floats) -> None:
    if study.control and not extract.filtered and not (control == 1).any():
        held = [
            f" {name} holds {listing([repr(level) for level in labels.levels])}."
            for name, labels in extract.columns.labels.items()
            if name in columns_in(study.control)[1]
        ]
        raise InputError(
            f"control: no row of {extract.source} meets '{study.control}'. Correct it.{''.join(held)}",
            key="control",
        )
    if not len(selection.fitted):
        causes = [
            f"{counted(len(group.rows), 'row')}: {group.reason_and_part}" for group in selection.left_out
        ]
        causes += [f"{counted(len(selection.control), 'row')}: control"] * bool(len(selection.control))
        raise InputError(
            f"{extract.source}: no rows are left to fit ({'; '.join(causes)}). Check `where`, `exclude` and "
            "`control`; if a blank means none, list the column under data.blank_is_zero.",
            key="where" if study.where else "data",
        )
