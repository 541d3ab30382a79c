"""Columns that hold several numbers, or a number within a name."""

import re
from dataclasses import replace

import numpy as np

from adequa.headings.meaning import meaning_of
from adequa.headings.series import series_in
from adequa.headings.words import Kind
from adequa.ingest.profile import Column
from adequa.propose.draft import Draft
from adequa.propose.roles.ledger import Ledger
from adequa.study.columns import folded
from adequa.study.roles import Role

USUAL_PARTS = {2: ["cement", "sand"], 3: ["cement", "sand", "stone"], 4: ["water", "cement", "sand", "stone"]}
MOST_NAMED_LEVELS = 30


def ratio_parts(column: Column, taken: list[str]) -> list[Column]:
    """Named from a header such as 'Mix (w:c:s:g)', else as in a concrete mix, else by number."""
    assert column.parts is not None
    count, parts = len(column.parts), column.parts[:, column.present]
    spelt = re.search(rf"[^\W\d][\w/]*(?: ?: ?[^\W\d][\w/]*){{{count - 1}}}", column.full_name)
    usual = USUAL_PARTS.get(count, [])
    is_usual = usual and np.all(parts[usual.index("cement")] == 1)
    options = [[name.strip() for name in spelt[0].split(":")]] if spelt else []
    options += [usual, [f"{name} part" for name in usual]] if is_usual else []
    options.append([f"{column.name} {place}" for place in range(1, count + 1)])
    known = set(map(folded, taken))
    names = next((own for own in options if len(set(map(folded, own)) - known) == count), options[-1])
    return [Column(name, numbers=values) for name, values in zip(names, column.parts, strict=True)]


def read_dosages_in_names(ledger: Ledger, answers: dict[Column, Role], draft: Draft) -> None:
    """Where the user says so, or only names such as Control, RHA5 and RHA10 tell the mixes apart."""
    named = [column for column, role in answers.items() if role is Role.PREDICTOR]
    unasked = [] if answers or ledger.mix_settings else ledger.with_role(Role.LABEL) + ledger.open
    for column in named + unasked:
        if column.labels and (dosages := _dosages(column.labels.levels, is_said=column in named)):
            numbers = np.array([dosages[level] for level in column.labels.levels], float)[column.labels.codes]
            read = ledger.read_as(column, replace(column, labels=None, numbers=numbers, texts={}))
            ledger.settle([read], Role.PREDICTOR, "each name is read as the number in it")
            draft.keys["data"].setdefault("words", {})[column.name] = dosages
            return


def _dosages(levels: list[str], is_said: bool) -> dict[str, float]:
    """0, 5 and 10 for Control, RHA5 and RHA10. Unless it `is_said`, the names must show an addition."""
    meanings = list(map(meaning_of, levels[: MOST_NAMED_LEVELS + 1]))
    series = series_in(meanings) if 2 < len(levels) <= MOST_NAMED_LEVELS else None
    dosed = [meaning for meaning in meanings if meaning.marks]
    if not series or len({meaning.quantity for meaning in dosed if meaning.marks != ("0",)}) > 1:
        return {}
    if not is_said and series.unit != "%" and not all(each.kind is Kind.ADDITION for each in dosed):
        return {}
    pairs = sorted(zip(series.values, levels, strict=True))
    return {level: int(value) if value.is_integer() else value for value, level in pairs}
