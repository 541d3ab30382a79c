"""What a word, a dash or a blank means in a column of numbers: a value, a gap, or a question."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from adequa.errors import InputError, counted
from adequa.ingest.cells.numbers import ERROR, UNCALCULATED, any_quantity, is_gap
from adequa.ingest.values.reader import word_key
from adequa.propose import names
from adequa.propose.choices import Choices, Question
from adequa.propose.draft import Draft
from adequa.propose.profile import Column, NoNumber
from adequa.stats.arrays import Mask
from adequa.study.columns import folded, is_age

MOST_TEXTS = 10  # different ones in a column, beyond which it is no column of numbers
TOO_LITTLE = re.compile(r"trace|n ?d|bdl|bql|lod")  # a value of a kind, unlike 'broken'
BY_OPTION = {
    "data.below_limit": {"drop": "a gap", "zero": "", "half": "half the limit", "limit": ""},
    "data.percentages": {"shown": "a plain 5 is 5%", "fraction": "a plain 0.05 is 5%"},
}


@dataclass(frozen=True)
class Meaning:
    """Of one text in one column."""

    value: float  # NaN for a gap
    reason: str = ""
    question: Question | None = None


def meanings_in(
    columns: list[Column], rows: Mask, choices: Choices, are_results: bool
) -> dict[str, dict[str, Meaning]]:
    """By the name of each column, for each text that stands in one of these rows."""
    found = {
        column.name: {
            text: _chosen(column, text, choices) or _meaning(column, text, own, rows, are_results)
            for text, own in column.texts.items()
            if column.labels is None and (rows[own.rows].any() or own.fault)
        }
        for column in columns
    }
    # A table that leaves one addition blank where there is none does so for the others too.
    blanks = {own: found[own.name][""] for own in columns if _is_addition(own) and "" in found[own.name]}
    if any(own.value == 0 and not own.question for own in blanks.values()):
        for column in (column for column, own in blanks.items() if own.question):
            found[column.name][""] = Meaning(
                0.0, f"A blank in '{column.name}' is read as 0, as in the others."
            )
    return found


def _is_addition(column: Column) -> bool:
    return bool(names.ADDITION.fullmatch(names.head_of(column.name)))


def with_meanings(column: Column, meanings: dict[str, Meaning]) -> Column:
    """The column as the study will read it."""
    if column.numbers is None or all(math.isnan(own.value) for own in meanings.values()):
        return column
    numbers = column.numbers.copy()
    for text, own in meanings.items():
        numbers[column.texts[text].rows] = own.value
    return replace(column, numbers=numbers)


def write_meanings(column: Column, meanings: dict[str, Meaning], draft: Draft) -> None:
    """Adds the keys under `data` for a column that the study uses."""
    data = draft.keys["data"]
    for text, own in meanings.items():
        draft.explain("data", own.reason)
        if own.question:
            draft.questions.append(own.question)
        elif math.isnan(own.value):
            if column.texts[text].fault and text != UNCALCULATED:
                data["missing"] = list(dict.fromkeys([*data.get("missing", []), text]))
        elif text:
            value = int(own.value) if own.value.is_integer() else own.value
            data.setdefault("words", {}).setdefault(column.name, {})[text] = value
        else:
            data.setdefault("blank_is_zero", []).append(column.name)


def _called(text: str) -> str:
    return {"": "blank", "-": "dash"}.get(word_key(text), text)


def _chosen(column: Column, text: str, choices: Choices) -> Meaning | None:
    given = {folded(subject): answer for subject, answer in choices.cells.items()}
    subjects = [f"{name}: {_called(text)}" for name in (column.name, column.bare_name)] + [_called(text)]
    if (answer := next((given[key] for key in map(folded, subjects) if key in given), None)) is None:
        return None
    if folded(answer) == "gap":
        return Meaning(math.nan)
    if not (number := any_quantity(answer)) or column.numbers is None or (number.value and not text):
        allowed = "gap" if column.numbers is None else "a number or gap" if text else "0 or gap"
        raise InputError(f"--cell: '{subjects[0]}' can be {allowed}, not '{answer}'.", key="--cell")
    return Meaning(number.value)


def _meaning(column: Column, text: str, own: NoNumber, rows: Mask, is_result: bool) -> Meaning:
    typed_in = np.concatenate([piece.sheet_rows for piece in column.pieces])[own.rows]
    words, count = names.words_of(text), counted(len(np.unique(typed_in)), "row")
    what = f"a {_called(text)}" if word_key(text) in ("", "-") else f"'{text}'"
    found = f"'{column.name}' has {what} in {count}"
    numbers = [float(number.replace(",", ".")) for number in names.NUMBER.findall(text)]
    subject = f"{column.name}: {_called(text)}"
    if own.fault and own.fault.key in BY_OPTION:
        problem = own.fault.text.partition(" Set `")[0].partition(" Format the")[0]
        return Meaning(math.nan, question=Question(own.fault.key[5:], problem, BY_OPTION[own.fault.key]))
    if ERROR.fullmatch(text) or (is_result and not numbers and not _says_little(words)):
        return Meaning(math.nan, f"CHECK: {found}, which is read as a gap." if own.fault else "")
    if numbers == [0] and column.numbers is not None and re.search(r"[^\W\d]{3}", text):
        return Meaning(0.0, f"{found}, which is read as 0.")
    if numbers or is_result or column.numbers is None:
        if own.fault is None:
            return Meaning(math.nan)
        problem = f"{own.fault.text.rpartition('. ')[0]}. Correct the cell, or say what it is."
        answers = {"gap": "no value"} | ({} if column.numbers is None else {"NUMBER": "its value"})
        return Meaning(math.nan, question=Question("cells", problem, answers, subject))
    match _means_none(column, text, own, rows):
        case True:
            return Meaning(0.0, f"{found}. That is the mix without any, so it is read as 0.")
        case False if own.fault is None:
            return Meaning(math.nan, f"{found}. Such rows are left out, as they lack a value.")
    answers = {"0": "none", "gap": "not recorded, so leave such rows out"}
    return Meaning(0.0, question=Question("cells", f"{found}. What does that mean?", answers, subject))


def _says_little(words: str) -> bool:
    return bool(names.NOTHING.fullmatch(words) or TOO_LITTLE.fullmatch(words))


def _means_none(column: Column, text: str, own: NoNumber, rows: Mask) -> bool | None:
    """True where 0 is evidently meant, False where it cannot be, and None where it may be."""
    levels, counts = np.unique(column.values[rows & column.present], return_counts=True)
    words, count = names.words_of(text), int(rows[own.rows].sum())
    is_addition = _is_addition(column)
    if not len(levels) or not count or levels[0] < 0 or is_age(column.name, column.unit):
        return False
    has_levels = np.median(counts) > 1
    steps = np.diff(np.union1d(levels, [0]))
    # 0 carries on from 5, 10 and 15, but not from 0.4, 0.45 and 0.5.
    carries_on = len(steps) < 2 or steps[0] <= 2.01 * steps[1:].max()
    is_even = len(steps) > 2 and np.ptp(steps) < 1e-9 * levels[-1]
    is_condition = names.names_a_setting(column.name) and not is_addition and "%" not in column.name
    says_none = word_key(text) == "-" or names.PLAIN_MIX.fullmatch(words) or names.NOTHING.fullmatch(words)
    if not (is_addition or (carries_on and (has_levels or is_even or own.fault or "%" in column.unit))):
        return False
    if is_condition or (is_gap(text) and words):
        return None
    if levels[0] == 0:  # none is also typed as 0
        return True if (says_none and (is_addition or own.fault)) else None if is_addition or text else False
    is_a_level = count >= max(np.median(counts), 2) if own.fault else count >= max(np.median(counts) / 2, 2)
    is_first = is_even and own.rows[0] == np.flatnonzero(rows)[0]
    return True if says_none or is_a_level or (not text and (is_addition or is_first)) else None
