"""CSV, TSV and other text exports as a grid."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes

from adequa.errors import InputError, suggestion
from adequa.ingest.cells.column import Cells
from adequa.ingest.cells.grid import Grid, check_size, gather, letter
from adequa.study.schema import DataSource

# Given more code pages, the detector reads the ³ and ° of a short Western table as letters of another.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251"]
ALIGNED = "  "
# In order of preference. The comma comes late, since it may be a decimal mark.
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "spaces": ALIGNED, "space": " "}
LINES_SAMPLED = 300
CELLS_SAMPLED = 50  # of a line
FIGURE = re.compile(r"[-+−<]?[\d.,:' \u00a0\u202f]*\d(?:[eE][-+]?\d+)?%?")


def read_text(path: Path, source: DataSource) -> Grid:
    encoding, line_count, has_quotes = _survey(path.read_bytes(), source)
    try:
        with path.open(encoding=encoding, newline="") as lines:
            sample = [line.lstrip("\ufeff") for line in islice(lines, LINES_SAMPLED)]
            separator = _declared_separator(source) or max(
                SEPARATORS.values(), key=lambda separator: _merit(sample, separator)
            )
            check_size(source.file, line_count, min(map(len, _split(sample, separator)), default=0))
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
    grid = Grid(source.file, columns, encoding=encoding, separator=separator, lengths=lengths, notes=[note])
    if has_quotes:
        _refuse_swallowed_rows(grid, separator, lengths[lengths > 0].tolist()[:LINES_SAMPLED])
    return grid


def _survey(content: bytes, source: DataSource) -> tuple[str, int, bool]:
    """The encoding, the number of lines, and whether any cell may be quoted."""
    line_count = content.count(b"\n") or content.count(b"\r")
    check_size(source.file, line_count, 1)
    return source.encoding or _encoding(content, source.file), line_count, b'"' in content


def _encoding(content: bytes, file: str) -> str:
    # The detector counts a table's signs as mess, which must neither rule UTF-8 out nor rank it lower.
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=np.inf, preemptive_behaviour=False)
    possible = [name for match in matches for name in match.could_be_from_charset]
    if not possible:
        raise InputError(
            f"{file}: its encoding is not recognised. Save it as CSV UTF-8 or xlsx, or set `data.encoding`."
        )
    return "utf_8" if "utf_8" in possible else possible[0]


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


def _merit(sample: list[str], separator: str) -> tuple[bool, int, bool]:
    """Best is the most figures that come out whole under a line of words. Spaces are the last resort."""
    is_spaces = not separator.strip(" ")
    header_lengths: set[int] = set()
    whole = 0
    for row in _split(sample, separator):
        cells = [cell for cell in map(str.strip, row[:CELLS_SAMPLED]) if cell]
        figures = sum(bool(FIGURE.fullmatch(cell)) for cell in cells)
        if len(row) in header_lengths or (header_lengths and not is_spaces):
            whole += figures
        if len(row) > 1 and 2 * figures <= len(cells) > figures:
            header_lengths.add(len(row))
    return whole > 0 and not is_spaces, whole, bool(header_lengths) and not is_spaces


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == ALIGNED:
        return (re.split(r"\s{2,}|\t", line.strip()) for line in lines)
    if separator == " ":
        lines = map(str.strip, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _refuse_swallowed_rows(grid: Grid, separator: str, lengths: list[int]) -> None:
    """A stray quotation mark, such as a ditto, pulls the next line of the table into one cell."""
    in_a_line = max(int(np.median(lengths)) - 1, 1)
    for column, cells in enumerate(grid.columns):
        texts = cells.typed()
        for row in np.flatnonzero(np.strings.count(texts, separator) >= in_a_line).tolist():
            if "\n" in texts[row] or "\r" in texts[row] or texts[row].startswith(separator):
                raise InputError(
                    f'{grid.source}, cell {letter(column)}{row + 1}: a quotation mark (") opens here and '
                    "takes in the next line of the table. Remove it, or close it."
                )
