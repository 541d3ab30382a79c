"""The facts of the sheets of an xls workbook, from a second library that reads cell formats."""

import io

import xlrd

from adequa.ingest.cells.sheet_facts import SheetFacts, is_percent_format


def xls_facts(content: bytes) -> dict[str, SheetFacts]:
    """By sheet. Raises ValueError for a file that is no such workbook."""
    try:
        book = xlrd.open_workbook(
            file_contents=content,
            formatting_info=True,
            ragged_rows=True,
            logfile=io.StringIO(),
            ignore_workbook_corruption=True,
        )
    except Exception as error:  # a damaged file raises whatever its parser first trips on
        raise ValueError(error) from None
    codes = {key: own.format_str or "" for key, own in book.format_map.items()}
    styles = {own.xf_index for own in book.xf_list if is_percent_format(codes.get(own.format_key, ""))}
    found = {}
    for sheet in book.sheets():
        facts = found[sheet.name] = SheetFacts()
        facts.hidden_rows = sorted(row + 1 for row, own in sheet.rowinfo_map.items() if own.hidden)
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    facts.reach(row, column)
                if kind == xlrd.XL_CELL_NUMBER and sheet.cell_xf_index(row, column) in styles:
                    facts.percentages.setdefault(column, []).append(row)
    return found
