"""What a word, a dash or a blank stands for in a column that the study uses: evidently, or as answered."""

import math
import re
from dataclasses import replace

import numpy as np

from adequa.errors import InputError, counted
from adequa.headings.meaning import MATERIALS
from adequa.headings.words import NUMBER, Kind, mentions
from adequa.ingest.cells.numbers import ERROR, UNCALCULATED, any_quantity
from adequa.ingest.profile import Column, NoNumber, is_series
from adequa.ingest.values.reader import word_key
from adequa.propose.choices import FREE, Choices, Item, Question
from adequa.propose.draft import Draft
from adequa.propose.roles.ledger import Ledger
from adequa.study.columns import folded

GAP, AS_ABOVE = "gap", "above"
NONE_OR_GAP = {"0": "none of it", GAP: "not recorded, so leave such rows out"}
FEW_GAPS = 0.1  # of the rows


def answer_for(column: Column, text: str, choices: Choices) -> str | None:
    given = {folded(subject): folded(answer) for subject, answer in choices.cells.items()}
    subjects = [f"{column.name}: {_called(text)}", f"{column.bare_name}: {_called(text)}", _called(text)]
    return next((given[subject] for subject in map(folded, subjects) if subject in given), None)


def with_values(column: Column, choices: Choices, is_result: bool = False) -> Column:
    """The column as the study will read it, as far as that is known."""
    if column.numbers is None or not column.texts:
        return column
    numbers = column.numbers.copy()
    for text, cells in column.texts.items():
        if (value := _value(column, text, choices, is_result)) is not None:
            numbers[cells.rows] = value
    return replace(column, numbers=numbers, typed=column)


def write_cells(ledger: Ledger, choices: Choices, draft: Draft) -> None:
    """Adds the keys under `data` for the columns that the study reads, or asks."""
    results, items = [column.typed or column for column in ledger.response.columns], []
    for column in [*results, *(column.typed or column for column in ledger.used)]:
        for text, cells in _odd_cells(column).items():
            if cells.fault and cells.fault.key in ("data.below_limit", "data.percentages"):
                problem = re.split(r" (?:Set `|Format the)", cells.fault.text)[0]
                draft.questions.append(Question.of_key(cells.fault.key, problem))
            elif not (cells.fault or ledger.rows[cells.rows].any()):
                continue
            elif (value := _value(column, text, choices, column in results)) is None:
                items.append(_item(column, text, cells))
            else:
                _write(column, text, value, draft)
    if items:
        draft.questions.append(Question("cells", "What do these cells stand for?", items))
    draft.keys["data"] |= {
        key: value for key in ("below_limit", "percentages") if (value := getattr(choices, key))
    }


def _odd_cells(column: Column) -> dict[str, NoNumber]:
    if column.labels is None:
        return column.texts
    errors = {text: cells for text, cells in column.texts.items() if ERROR.fullmatch(text)}
    return errors or ({} if column.present.all() else {"": NoNumber(np.flatnonzero(~column.present), None)})


def _value(column: Column, text: str, choices: Choices, is_result: bool) -> float | None:
    """NaN for a gap, and None for a doubt."""
    if (answer := answer_for(column, text, choices)) is None:
        return _evident_result(text) if is_result else _evident_setting(column, text)
    if answer == GAP or (answer == AS_ABOVE and not text):  # those that could be are filled down by now
        return math.nan
    number = any_quantity(answer)
    if not number or column.parts is not None or (number.value and not text):
        allowed = GAP if column.parts is not None else "a number or gap" if text else "0, gap or above"
        raise InputError(
            f"--cell: '{column.name}: {_called(text)}' can be {allowed}, not '{answer}'.", key="--cell"
        )
    return number.value


def _evident_result(text: str) -> float | None:
    """'broken' is no result. 'trace' and '3O.5' are results that cannot be read."""
    is_a_value = NUMBER.search(text) or mentions(text, Kind.NONE) or mentions(text, Kind.TRACE)
    return None if is_a_value and not ERROR.fullmatch(text) else math.nan


def _evident_setting(column: Column, text: str) -> float | None:
    if ERROR.fullmatch(text) or (column.parts is not None and not column.texts[text].fault):
        return math.nan
    if column.numbers is None or not column.present.any():
        return None
    values, kind, numbers = column.values[column.present], column.meaning.kind, NUMBER.findall(text)
    is_dosage = kind is Kind.ADDITION or (kind is None and "%" in column.meaning.unit)
    if numbers:
        return 0.0 if numbers == ["0"] and re.search(r"[^\W\d]{3}", text) else None  # as '0 (Control)'
    if is_dosage and (mentions(text, Kind.PLAIN) or mentions(text, Kind.NONE)):
        return 0.0
    if column.texts[text].fault:
        return None
    is_designed = is_series(np.append(values, 0))
    if kind is Kind.ADDITION and word_key(text) in ("", "-") and is_designed and values.min() > 0:
        return 0.0
    return math.nan if _is_far_from_none(column) and np.mean(~column.present) <= FEW_GAPS else None


def _is_far_from_none(column: Column) -> bool:
    if column.numbers is None or not column.present.any():
        return False
    values, kind = column.values[column.present], column.meaning.kind
    return kind is Kind.AGE or bool(kind is not Kind.ADDITION and values.min() > np.ptp(values))


def _item(column: Column, text: str, cells: NoNumber) -> Item:
    subject = f"{column.name}: {_called(text)}"
    if cells.fault:
        answers = {GAP: "no value"} if column.parts is not None else {GAP: "no value", FREE: "this number"}
        return Item(
            answers, subject, re.split(r"\. (?=Correct|If |Type |Format )", cells.fault.text)[0] + "."
        )
    where = column.cell(int(cells.rows[0]))
    detail = f"{where}: {repr(text) if text else 'a blank'}, in {counted(len(cells.rows), 'row')}."
    answers = NONE_OR_GAP if text else NONE_OR_GAP | {AS_ABOVE: "the same as in the row above"}
    is_none = (
        column.meaning.has(*MATERIALS)
        if column.labels
        else word_key(text) == "-" and not _is_far_from_none(column)
    )
    return Item(answers, subject, detail, "0" if is_none else GAP)


def _write(column: Column, text: str, value: float, draft: Draft) -> None:
    data, what = draft.keys["data"], repr(text) if text else "A blank"
    if not math.isnan(value):
        draft.explain("data", f"{what} in '{column.name}' is read as {value:g}.")
        if text:
            data.setdefault("words", {}).setdefault(column.name, {})[text] = (
                int(value) if value.is_integer() else value
            )
        else:
            data.setdefault("blank_is_zero", []).append(column.name)
    elif text and column.texts[text].fault and text != UNCALCULATED:
        draft.explain("data", f"{what} in '{column.name}' is read as a gap.")
        data["missing"] = list(dict.fromkeys([*data.get("missing", []), text]))


def _called(text: str) -> str:
    return {"": "blank", "-": "dash"}.get(word_key(text), text)
