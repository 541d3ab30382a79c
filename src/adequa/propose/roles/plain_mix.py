"""Finds the plain mix, which has none of what the study adds, and writes it as `baseline`."""

import numpy as np

from adequa.expressions.syntax import is_level, quoted
from adequa.headings.meaning import meaning_of
from adequa.headings.words import Kind
from adequa.propose.draft import Draft
from adequa.propose.roles.ledger import Ledger
from adequa.stats.arrays import Mask
from adequa.study.roles import Role

MOST_MIXES = 100  # more are a collection of experiments, which share no plain mix


def write_baseline(ledger: Ledger, draft: Draft) -> None:
    """Only in one experiment, where most mixes have a plain one that was tested under the same conditions."""
    marks = _without_additions(ledger) or _named_as_plain(ledger)
    plain = np.all([ledger.rows, *marks.values()], axis=0)[ledger.rows]
    is_pooled = any(
        column.meaning.quantity != {"casting", "day"}
        and ledger.count(column, *ledger.mix_settings) > 1.5 * ledger.count(column)
        for column in ledger.outermost
        if column.meaning.kind is not Kind.LABEL
    )
    if (
        not marks
        or plain.all()
        or not plain.any()
        or is_pooled
        or ledger.count(*ledger.mix_settings) > MOST_MIXES
    ):
        return
    conditions = [column for column in ledger.mix_settings if np.ptp(ledger.codes(column)[plain])]
    alike = ledger.codes(*conditions, *ledger.ages)
    if np.isin(alike[~plain], alike[plain]).mean() > 0.5:
        draft.choose(
            "baseline", " and ".join(marks), "The plain mix, which the report compares the others with."
        )


def _without_additions(ledger: Ledger) -> dict[str, Mask]:
    return {
        f"{quoted(column.name)} == 0": column.values == 0
        for column in ledger.with_role(Role.PREDICTOR)
        if np.nanmin(column.values[ledger.rows]) == 0
        and (
            "%" in column.meaning.unit
            or column.meaning.has(Kind.ADDITION)
            or column.meaning.kind is Kind.LABEL
        )
    }


def _named_as_plain(ledger: Ledger) -> dict[str, Mask]:
    for column in ledger.with_role(Role.FACTOR):
        if (labels := column.labels) is not None:
            levels = [level for level in labels.levels[:MOST_MIXES] if meaning_of(level).names_the_plain_mix]
            if len(levels) == 1:
                return {is_level(column.name, levels[0]): labels.equal_to(levels[0])}
    return {}
