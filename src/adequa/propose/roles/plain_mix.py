"""Finds the plain mix, which has none of what the study adds, and writes it as `baseline`."""

import numpy as np

from adequa.expressions.syntax import is_level, quoted
from adequa.propose import names
from adequa.propose.profile import Column, codes_together
from adequa.propose.roles.pool import Pool
from adequa.stats.arrays import Mask
from adequa.study.columns import is_age


def write_baseline(pool: Pool) -> None:
    """Only where most mixes have a plain one that was tested under the same conditions."""
    marks = _without_additions(pool) or _named_as_plain(pool)
    plain = np.all([pool.rows, *(rows for _, rows in marks.values())], axis=0)[pool.rows]
    if not marks or plain.all() or not plain.any():
        return
    conditions = [
        own
        for own in pool.columns
        if is_age(own.name, own.unit) or len(np.unique(own.codes[pool.rows][plain])) > 1
    ]
    alike = codes_together(conditions, pool.rows)
    if np.isin(alike[~plain], alike[plain]).mean() > 0.5:
        condition = " and ".join(text for text, _ in marks.values())
        pool.draft.choose("baseline", condition, "The plain mix, which the report compares the others with.")


def _without_additions(pool: Pool) -> dict[Column, tuple[str, Mask]]:
    return {
        own: (f"{quoted(own.name)} == 0", own.values == 0)
        for own in pool.numbers
        if own.values[pool.rows].min() == 0
        and ("%" in own.name + own.unit or any(map(names.ADDITION.fullmatch, own.words.split())))
    }


def _named_as_plain(pool: Pool) -> dict[Column, tuple[str, Mask]]:
    for column in pool.columns:
        if (labels := column.labels) is not None:
            levels = [own for own in labels.levels if names.PLAIN_MIX.fullmatch(names.words_of(own))]
            if len(levels) == 1:
                return {column: (is_level(column.name, levels[0]), labels.equal_to(levels[0]))}
    return {}
