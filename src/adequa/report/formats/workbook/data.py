"""The sheets of data: the lab file's columns as read, and the observations made from them."""

from collections.abc import Sequence
from dataclasses import dataclass

from xlsxwriter.utility import xl_col_to_name

from adequa.formatting import titled
from adequa.records.table import Columns, Extract, Observations
from adequa.report.formats.measure import BOLD
from adequa.report.formats.workbook.sheets import TITLE_ROWS, Book, Sheet, digits_wide, number_format
from adequa.report.inputs import AnalysedResponse

MOST_ROWS = 10_000
FIRST_ROW = TITLE_ROWS + 1
NUMBER_WIDTH = 12


@dataclass(frozen=True)
class DataSheet:
    """Where formulas find the observations. Columns are given by their letters."""

    sheet: Sheet
    observations: Observations
    response: str
    numbers: dict[str, str]
    labels: dict[str, str]


def cap_remark(count: int, shown: int = MOST_ROWS) -> str:
    return f" Only the first {shown:,} of {count:,} rows are shown." if count > shown else ""


def naming_columns(rows: Observations, part: AnalysedResponse) -> list[tuple[str, Sequence[float | str]]]:
    """What tells one observation from another."""
    columns: list[tuple[str, Sequence[float | str]]] = [("Row in file", rows.rows[:MOST_ROWS].tolist())]
    if rows.parts:
        columns.append(("Part", rows.parts.take(slice(MOST_ROWS)).texts()))
    if rows.ids:
        columns.append((part.study.id or part.study.group or "", rows.ids.take(slice(MOST_ROWS)).texts()))
    return columns


def observations_sheet(book: Book, stem: str, part: AnalysedResponse, control: bool) -> DataSheet:
    dataset, response = part.dataset, part.results.response
    rows = dataset.control if control and dataset.control else dataset.fitted
    title = (
        "Control observations, kept out of the fit"
        if control
        else "Observations that the models are fitted to"
    )
    sheet = book.sheet(stem, "Control" if control else "Data", f"{stem}: {title}" if stem else title)
    columns = naming_columns(rows, part)
    if rows.groups and part.study.id:
        columns.append((part.study.group or "", rows.groups.take(slice(MOST_ROWS)).texts()))
    names = [*rows.columns.labels, *rows.columns.numbers]
    letters = [xl_col_to_name(len(columns) + index) for index in range(len(names) + 1)]
    columns += _values(rows.columns, dataset.units)
    measured = titled(response.name, response.unit)
    columns.append((measured, rows.response[:MOST_ROWS].tolist()))
    remark = (
        "Each is the mean of its batch's specimens." if dataset.holds_means else "Each is one measured value."
    )
    _fill(sheet, columns, remark + cap_remark(rows.n))
    count = len(rows.columns.labels)
    labels = dict(zip(names[:count], letters[:count], strict=True))
    return DataSheet(
        sheet, rows, letters[-1], dict(zip(names[count:], letters[count:-1], strict=True)), labels
    )


def source_sheet(book: Book, stem: str, part: AnalysedResponse) -> None:
    extract = part.extract
    title = "The columns that the study uses, as read from the lab file"
    sheet = book.sheet(stem, "As read", f"{stem}: {title}" if stem else title)
    rows = extract.rows[:MOST_ROWS].tolist()
    parts = extract.parts.take(slice(MOST_ROWS)).texts() if extract.parts else [""] * len(rows)
    columns: list[tuple[str, Sequence[float | str]]] = [("Row in file", rows)]
    columns += [("Part", parts)] if extract.parts else []
    columns += _values(extract.columns, extract.units)
    columns += [(f"Cell of {name}", _cells(extract, name, len(rows))) for name in extract.origins]
    reasons = {
        (row, each.part): each.reason
        for each in part.dataset.left_out
        for row in each.rows[:MOST_ROWS].tolist()
    }
    if any(why := [reasons.get(place, "") for place in zip(rows, parts, strict=True)]):
        columns.append(("Left out because", why))
    source = f"From {extract.source}" + (f", sheet {extract.sheet}." if extract.sheet else ".")
    _fill(sheet, columns, source + cap_remark(len(extract.rows)))


def _cells(extract: Extract, name: str, count: int) -> list[str]:
    """The address of each value that does not stand in its own row, such as Mixes!D7."""
    return [
        f"[{cell.file}]" * (cell.file != extract.source)
        + f"{cell.sheet}!" * bool(cell.sheet)
        + f"{cell.letter}{cell.row}"
        if (cell := extract.cell(name, index))
        else ""
        for index in range(count)
    ]


def _values(columns: Columns, units: dict[str, str]) -> list[tuple[str, Sequence[float | str]]]:
    return [
        *((name, labels.take(slice(MOST_ROWS)).texts()) for name, labels in columns.labels.items()),
        *(
            (titled(name, units.get(name)), values[:MOST_ROWS].tolist())
            for name, values in columns.numbers.items()
        ),
    ]


def width_of(values: Sequence[float | str]) -> float:
    texts = {value for value in values if isinstance(value, str)}
    return min(BOLD * max(map(digits_wide, texts)) + 3, 60) if texts else NUMBER_WIDTH


def _fill(sheet: Sheet, columns: list[tuple[str, Sequence[float | str]]], remark: str) -> None:
    right = [not isinstance(values[0], str) for _, values in columns]
    sheet.lay_out([title for title, _ in columns], [width_of(values) for _, values in columns], right, remark)
    for column, (_, values) in enumerate(columns):
        numbers = number_format(values)
        for row, value in enumerate(values, FIRST_ROW):
            sheet.put(row, column, value, "" if right[column] else "indent wrap", numbers)
