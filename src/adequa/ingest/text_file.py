"""CSV, TSV and other text exports as a grid."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
from charset_normalizer import from_bytes

from adequa.errors import InputError, suggestion
from adequa.ingest.cells import Cells
from adequa.ingest.grid import Grid, check_size, gather, letter
from adequa.study.schema import DataSource

# Left to choose among all code pages, the detector takes short tables for obscure ones.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "mac_roman"]
ALIGNED = "  "
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "spaces": ALIGNED, "space": " "}
LINES_SAMPLED = 300
FIGURE = re.compile(r"[-+−]?[\d.,]*\d([eE][-+]?\d+)?")


def read_text(content: bytes, source: DataSource) -> Grid:
    check_size(source.file, max(content.count(b"\n"), content.count(b"\r")), 1)
    encoding = source.encoding or _detected_encoding(content, source.file)
    try:
        lines = io.TextIOWrapper(io.BytesIO(content), encoding, newline="")
        sample = [line.lstrip("\ufeff") for line in islice(lines, LINES_SAMPLED)]
        separator = _declared_separator(source) or _likeliest_separator(sample)
        columns, lengths = gather(_split(chain(sample, lines), separator), Cells.of_texts, source.file)
    except (LookupError, UnicodeError):
        raise InputError(
            f"{source.file}: it cannot be read as '{encoding}'. "
            "Set `data.encoding` to its encoding, such as utf-8 or cp1252, or save it as CSV UTF-8."
        ) from None
    except csv.Error:
        raise InputError(
            f"{source.file}: a cell holds more than {csv.field_size_limit():,} characters. "
            'Look for a quotation mark (") that is never closed.'
        ) from None
    name = next((name for name, sign in SEPARATORS.items() if sign == separator), f"'{separator}'")
    note = f"The file was read as {encoding.replace('_', '-').upper()} text with the {name} separator."
    grid = Grid(source.file, columns, separator=separator, lengths=lengths, notes=[note])
    if b'"' in content:
        _refuse_swallowed_rows(grid, separator)
    return grid


def _detected_encoding(content: bytes, file: str) -> str:
    best = from_bytes(content, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if best is None:
        raise InputError(
            f"{file}: this is neither text nor a workbook. Save it as CSV or xlsx, or set `data.encoding`."
        )
    return best.encoding


def _declared_separator(source: DataSource) -> str | None:
    if not source.separator:
        return None
    separator = SEPARATORS.get(source.separator.casefold(), source.separator.replace("\\t", "\t"))
    if separator != ALIGNED and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(
            f"{source.file}: `data.separator` is '{separator}', which is not a character that can part "
            f"cells. {suggestion(separator, SEPARATORS)}"
        )
    return separator


def _likeliest_separator(sample: list[str]) -> str:
    """The one that gives a header and the most whole numbers under it. Commas come late: they may be marks."""

    def merit(separator: str) -> tuple[int, bool]:
        widest_header = numbers = 0
        for row in _split(sample, separator):
            cells = [cell for cell in map(str.strip, row) if cell]
            figures = sum(bool(FIGURE.fullmatch(cell)) for cell in cells)
            if widest_header > 1 and not (
                separator.isspace() and separator != "\t" and len(cells) != widest_header
            ):
                numbers += figures
            if figures < len(cells) and not numbers:
                widest_header = len(cells) if separator in (ALIGNED, " ") else max(widest_header, len(row))
        return numbers, widest_header > 1 and separator not in (ALIGNED, " ")

    return max(SEPARATORS.values(), key=merit)


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == ALIGNED:
        return (re.split(r"\s{2,}|\t", line.strip()) for line in lines)
    if separator == " ":
        lines = map(str.strip, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _refuse_swallowed_rows(grid: Grid, separator: str) -> None:
    """A stray quotation mark, such as a ditto, pulls the following lines into one cell."""
    assert grid.lengths is not None
    usual = max(int(np.median(grid.lengths[grid.lengths > 0])) - 1, 1)
    for column, cells in enumerate(grid.columns):
        texts = cells.typed()
        for row in np.flatnonzero(np.strings.count(texts, separator) >= usual).tolist():
            if "\n" in texts[row] or "\r" in texts[row]:
                raise InputError(
                    f'{grid.source}, cell {letter(column)}{row + 1}: a quotation mark (") opens here and '
                    "takes in the next line of the table. Remove it, or close it."
                )
