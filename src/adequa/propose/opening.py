"""Finds the sheet, the header and the decimal mark, and settles what the reader would refuse."""

from dataclasses import dataclass
from pathlib import Path

from adequa.errors import InputError, listing, suggestion
from adequa.ingest.cells.files import read_grids
from adequa.ingest.cells.grid import Grid
from adequa.ingest.table.header import find_header
from adequa.ingest.table.table import Table, table_under
from adequa.ingest.values.decimal_mark import MARK_NAMES, decimal_mark
from adequa.propose.draft import Ask, Draft
from adequa.propose.profile import Column, profile
from adequa.propose.response import Measured, find_response
from adequa.study.schema import DataSource

MOST_UNREADABLE = 10  # different texts in a column that are worth listing as gaps


@dataclass(frozen=True)
class Opened:
    table: Table
    columns: list[Column]
    responses: list[Measured]
    mark: str
    doubt: str  # why the decimal mark is a guess, if it is


def open_table(path: Path, response: str, sheet: str | None, draft: Draft, ask: Ask) -> Opened:
    faults: list[InputError] = []
    found: list[Opened] = []
    for grid in read_grids(path, DataSource(path.name, sheet)):
        try:
            found += [_open(grid, response, ask)] if grid.height else []
        except InputError as error:
            faults.append(error)
    if not found:
        each_fault = [own for error in faults for own in error.faults]
        raise InputError(*each_fault) if faults else InputError(f"{path.name}: it is empty.")
    found.sort(key=lambda each: -len(each.table.kept))
    sheets = [f"'{each.table.grid.sheet}'" for each in found]
    others = zip(found[1:], sheets[1:], strict=True)
    opened = next(
        (each for each, name in others if ask(f"Use sheet {name} in place of {sheets[0]}?")), found[0]
    )
    if len(found) > 1:
        draft.explain("data", f"CHECK: the sheets {listing(sheets)} each have such results.")
    _write_source(opened, f"data/{path.name}", draft)
    return opened


def _open(grid: Grid, response: str, ask: Ask) -> Opened:
    names: list[str] = []
    for hint in ([], [response]):
        if (header := find_header(grid, None, hint)) is None:
            break
        table = table_under(grid, header, DataSource(header_row=[row + 1 for row in header.rows]))
        mark, doubt = _decimal_mark(table, ask)
        columns = profile(table, mark or ".")
        if responses := find_response(columns, response):
            return Opened(table, columns, responses, mark, doubt)
        names = names or [column.name for column in columns]
    raise InputError(
        f"{grid.place}: there is no column '{response}' (--response). {suggestion(response, names)}"
    )


def _decimal_mark(table: Table, ask: Ask) -> tuple[str, str]:
    numeric = [index for index in table.headings if table.cells(index).figures.any()]
    try:
        return decimal_mark(table, numeric, []) or "", ""
    except InputError as error:
        usual, other = ",." if table.grid.separator == ";" else ".,"
        doubt = str(error).partition(" Set `")[0]
        return other if ask(f"{doubt} Is the decimal mark the {MARK_NAMES[other]}?") else usual, doubt


def _write_source(opened: Opened, file: str, draft: Draft) -> None:
    table = opened.table
    rows = [row + 1 for row in table.header.rows]
    data: dict[str, object] = {"file": file}
    if table.grid.sheet is not None:
        data["sheet"] = table.grid.sheet
    if rows != [1] or any("another table" in each.reason for each in table.left_out):
        data["header_row"] = rows if len(rows) > 1 else rows[0]
    if table.grid.encoding and not table.grid.encoding.startswith("utf"):
        data["encoding"] = table.grid.encoding
    if opened.doubt or (opened.mark and (opened.mark, table.grid.separator) != (".", ",")):
        data["decimal"] = opened.mark
    draft.choose("data", data, " ".join(table.notes))
    for each in table.left_out:
        rows_named = f"row{'s' * (len(each.rows) > 1)} {listing(each.rows.tolist())}"
        draft.explain("data", f"Left out as {each.reason}: {rows_named}.")
    if opened.doubt:
        draft.explain("data", f"CHECK `decimal`: {opened.doubt}")


def settle_unreadable(used: list[Column], draft: Draft) -> None:
    """A cell that cannot be read becomes a gap, never a guess at its value."""
    data = draft.keys["data"]
    for column in used:
        if column.labels is not None:
            continue
        for text, message in column.unreadable.items():
            if "`data.below_limit`" in message:
                if "below_limit" not in data:
                    data["below_limit"] = "drop"
                    draft.explain("data", f"CHECK `below_limit`: {message}")
            elif len(column.unreadable) <= MOST_UNREADABLE:
                data["missing"] = list(dict.fromkeys([*data.get("missing", []), text]))
                draft.explain("data", f"CHECK, a gap until it is mended: {message}")
