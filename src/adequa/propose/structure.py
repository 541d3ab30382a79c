"""The columns that organise a table's rows: ids, batches and control mixes."""

import re

import numpy as np

from adequa.errors import counted, listing
from adequa.expressions.syntax import quoted
from adequa.propose.draft import Ask, Draft
from adequa.propose.profile import Column
from adequa.stats.arrays import Ints, Mask, all_tied, row_ranks

_NUMBER = r"(?:id|idx|index|no|nr|num|number|name|code|label|ref|order|#|№)"
_THING = (
    r"(?:mix|mixture|batch|sample|specimen|cube|cylinder|run|trial|test|row|rep|replicate|point|exp|experiment"
    r"|s ?n|s no|sl no|serial|obs|observation|unnamed 0|mischung|probe|состав)"
)
ID_NAME = re.compile(rf"(?:{_NUMBER} )?{_THING}(?: ?{_NUMBER})?|{_NUMBER}|.* (?:id|order)")
SPECIMEN_NAME = re.compile(r"(?:specimen|cube|cylinder|rep|replicate)\b.*")
QUANTITY_NAME = re.compile(r".*\b(?:age|days?|time|t|x|hours?|weeks?|cycles?|dose|dosage)\b.*")
CONTROL = re.compile(
    r"(?:control|ctrl|check|validation|verification|test(?:ing)?|hold-?out)(?: (?:mix|point|set))?"
)
FITTED = re.compile(r"(?:trial|train|fit|design|calibrat|model|lattice|main|normal|actual|experiment).*|")
ROLE_NAME = re.compile(r"(?:\w+ )?(?:set|role|use|purpose|split)")
FEWEST_BATCHES = 4
MOST_CONTROL_IDS = 40


def is_identifier(column: Column, is_first: bool) -> bool:
    """Whether a column names or counts the rows."""
    if column.parts is not None or column.unit:
        return False
    if column.labels is not None:
        is_varied = is_first and 2 * len(column.labels.levels) > len(column.labels.codes)
        return is_varied or bool(ID_NAME.fullmatch(column.words))
    assert column.numbers is not None
    values = column.numbers[column.present]
    if ID_NAME.fullmatch(column.words):
        return is_first or bool(np.all(values == np.round(values)))
    steps = np.diff(values)
    counts_up = (
        len(values) > 3 and values[0] in (0, 1) and steps.min() == 1 and np.all(steps == np.round(steps))
    )
    counts_up = counts_up and np.mean(steps == 1) >= (0.75 if is_first else 1)
    return bool(counts_up) and not QUANTITY_NAME.fullmatch(column.words)


def codes_of(column: Column) -> Ints:
    if column.labels is not None:
        return column.labels.codes
    values = np.array([column.numbers]) if column.parts is None else column.parts
    return row_ranks((np.nan_to_num(each) for each in values), all_tied(len(column.present)))


def choose_group(
    identifiers: list[Column], settings: list[Column], rows: Mask, draft: Draft
) -> Column | None:
    """The id that several rows share, along with their mix."""
    for column in identifiers:
        codes = codes_of(column)[rows]
        count = len(np.unique(codes))
        if FEWEST_BATCHES <= count < len(codes) and column.present[rows].all():
            pairs = [
                row_ranks([codes, codes_of(other)[rows]], all_tied(len(codes))).max() + 1
                for other in settings
            ]
            if not SPECIMEN_NAME.fullmatch(column.words) and (min(pairs, default=0) <= 1.1 * count):
                reason = f"Rows with the same {column.name} come from one batch. There are {count:,}."
                draft.choose("group", column.name, reason)
                return column
    return None


def choose_control(columns: list[Column], draft: Draft, ask: Ask) -> tuple[Column, Mask] | None:
    """'Control' can also be the mix without admixture, which belongs in the fit: the signs must be clear."""
    offers = []
    found = [(column, *each) for column in columns if (each := _control_levels(column))]
    for column, levels, is_clear in sorted(found, key=lambda each: not each[2]):
        assert column.labels is not None
        rows = np.isin(column.labels.codes, [column.labels.levels.index(level) for level in levels])
        condition = " or ".join(f"{quoted(column.name)} == '{level}'" for level in levels)
        named = listing(sorted(levels, key=len), most=3)
        which = f"the {counted(int(rows.sum()), 'row')} whose {column.name} is {named}"
        if is_clear or ask(f"Are {which} control mixes, to be kept out of the fit and to test it on?"):
            draft.choose("control", condition, f"Kept out of the fit, to test it on: {which}.")
            return column, rows
        offers.append((condition, f"If {which} were made to test the model, remove the # below."))
    if offers:
        draft.offer("control", *offers[0])
    return None


def _control_levels(column: Column) -> tuple[list[str], bool] | None:
    if column.labels is None:
        return None
    levels = column.labels.levels
    controls = [level for level in levels if CONTROL.fullmatch(level.casefold())]
    others = [level.casefold() for level in levels if level not in controls]
    if controls and others and len(levels) <= 4:
        return controls, all(map(FITTED.fullmatch, others)) or bool(ROLE_NAME.fullmatch(column.words))
    controls = [level for level in levels[:1000] if re.fullmatch(r"[Cc] ?\d+", level)]
    prefixes = {level.rstrip("0123456789 ") for level in levels[:1000]}
    return (controls, False) if 3 <= len(controls) <= MOST_CONTROL_IDS and len(prefixes) == 2 else None
