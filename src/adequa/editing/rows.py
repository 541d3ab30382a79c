"""Corrects what a study makes of rows and tables: controls, rows left out, the header and joins."""

import numpy as np

from adequa.editing.keys import Keys
from adequa.editing.reading import Reading
from adequa.errors import InputError, listing
from adequa.expressions.syntax import Apply, is_level, parse, quoted
from adequa.expressions.trees import conjuncts, written
from adequa.ingest.reshape.join import label_key, labels_differ
from adequa.ingest.table.table import Table
from adequa.study.columns import match_name
from adequa.study.roles import Role
from adequa.study.schema import Exclusion

NAMING = (Role.LABEL, Role.GROUP, Role.FACTOR, Role.PREDICTOR)  # a predictor that is no number is a ratio


def conditions_for(reading: Reading, table: Table, row: int) -> dict[str, str]:
    """Conditions that this row meets, each in words: one for each of its labels, and one for its mix."""
    found, mix, blocks = {}, {}, reading.blocks
    place = next((at for at, own in enumerate(blocks) if own.table is table and row in own.rows), None)
    if place is None:
        return {}
    index, start = int(np.searchsorted(blocks[place].rows, row)), sum(len(own.rows) for own in blocks[:place])
    numbers = reading.extract.columns.numbers if reading.extract else {}
    for name, column in reading.columns.items():
        if len(column.pieces) < len(blocks) or column.pieces[place].column is None:
            continue
        cells = column.pieces[place].cells
        if column.role is Role.PREDICTOR and name in numbers:
            if np.isfinite(value := float(numbers[name][start + index])):
                mix[f"{quoted(name)} == {written(value)}"] = f"{name} is {value:g}"
        elif (text := " ".join(cells.at(index).split())) and (
            column.role in NAMING or not cells.figures.any()
        ):
            found[is_level(name, text)] = f"{name} is {text}"
    return found | ({" and ".join(mix): listing(list(mix.values()), 4)} if mix else {})


def mark_rows(keys: Keys, key: str, condition: str, is_wanted: bool) -> None:
    """Adds the rows that meet a condition to those of `control` or `baseline`, or takes them out."""
    new = parse(condition)
    old = list(conjuncts(parse(keys[key]), "or")) if keys.get(key) else []
    others = [own for own in old if own != new]
    if is_wanted:
        others.append(new)
    elif others and others == old:
        others = [Apply("and", (parse(keys[key]), Apply("not", (new,))))]
    keys[key] = " or ".join(map(written, others))


def exclusions_of(reading: Reading, table: Table, row: int) -> list[Exclusion]:
    """Those that take out this row, in any part of a stack."""
    parts = [None, *(block.part for block in reading.blocks if block.table is table)]
    label = _label(reading, table, row)[0].casefold()
    return [
        own
        for own in reading.study.exclude
        if (own.row == row or (own.id or "").casefold() == label != "") and own.part in parts
    ]


def leave_out(keys: Keys, reading: Reading, table: Table, row: int, reason: str, part: str = "") -> None:
    """By its label if it alone has that, since a label still holds when the workbook gains a row."""
    if not reason:
        raise InputError("Say why the row is left out. The report prints the reason.")
    label, is_alone = _label(reading, table, row)
    parts = [block.part for block in reading.blocks if block.table is table and row in block.rows]
    named = {"id": label} if is_alone else {"row": row}
    keys["exclude"] = keys.get("exclude", []) + [
        named | ({"part": own} if own else {}) | {"reason": reason} for own in parts if part in ("", own)
    ]


def put_back(keys: Keys, reading: Reading, table: Table, row: int) -> None:
    own, pairs = (
        exclusions_of(reading, table, row),
        zip(keys.get("exclude", []), reading.study.exclude, strict=True),
    )
    keys["exclude"] = [entry for entry, exclusion in pairs if exclusion not in own]


def _label(reading: Reading, table: Table, row: int) -> tuple[str, bool]:
    """A row's id, and whether no other row of its table has it."""
    column = reading.columns.get(reading.study.id or "")
    for block, piece in zip(reading.blocks, column.pieces if column else [], strict=False):
        if block.table is table and row in block.rows:
            labels = [" ".join(text.split()) for text in piece.cells.shown()]
            label = labels[int(np.searchsorted(block.rows, row))]
            return label, bool(label) and [own.casefold() for own in labels].count(label.casefold()) == 1
    return "", False


def set_header(keys: Keys, reading: Reading, table: Table, rows: list[int]) -> None:
    """Of a joined table, or else of the results, which are then read from that sheet."""
    data, joined = keys["data"], joined_tables(reading)
    place = data["join"][joined.index(table)] if table in joined else data
    parts = reading.study.data_source.part_places.values()
    if place is data and len({repr(own) for own in parts}) > 1:
        raise InputError("This study stacks several tables. Start another study from the workbook instead.")
    place |= _place(table, "" if place is data else data["file"]) | {"header_row": rows}


def forget(keys: Keys, key: str) -> None:
    """Gives up a key. "place" is the sheet and the header, which the reader can find by the names."""
    for own in ("data.sheet", "data.header_row") if key == "place" else (key,):
        (keys["data"] if own.startswith("data.") else keys).pop(own.removeprefix("data."), None)


def joined_tables(reading: Reading) -> list[Table]:
    """In the order of `data.join`."""
    layers = reading.blocks[0].layers[1 + bool(reading.study.data_source.stack) :] if reading.blocks else []
    return [layer.all[0].table for layer in layers]


def unjoin(keys: Keys, reading: Reading, table: Table) -> None:
    if table in (joined := joined_tables(reading)):
        del keys["data"]["join"][joined.index(table)]


def join(keys: Keys, reading: Reading, table: Table, by: str, called: str) -> None:
    if table in reading.tables:
        return
    data, rows = keys["data"], [row + 1 for row in table.header.rows]
    ours = reading.column(by).pieces[0].cells.shown()
    theirs = [
        text
        for at, heading in table.headings.items()
        if heading.name == called
        for text in table.cells(at).shown()
    ]
    if set(map(label_key, filter(None, ours))).isdisjoint(map(label_key, theirs)):
        raise InputError(
            f"No row would be matched. {labels_differ(dict.fromkeys(ours), dict.fromkeys(theirs))}"
        )
    own = _place(table, data["file"]) | {"header_row": rows, "by": by}
    data["join"] = [*data.get("join", []), own | ({} if match_name(by, [called]) else {"called": called})]


def _place(table: Table, main_file: str) -> Keys:
    place = {"file": table.grid.source, "sheet": table.grid.sheet}
    return {key: value for key, value in place.items() if value and (key, value) != ("file", main_file)}
