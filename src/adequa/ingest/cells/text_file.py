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
from adequa.study.data_source import Place

# Given more code pages, the detector reads the ³ and ° of a short Western table as letters of another.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251"]
ALIGNED = "  "
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "spaces": ALIGNED, "space": " "}
LINES_SAMPLED = 300
CHARACTERS_SNIFFED = 20_000
LETTERS = re.compile(r"(?!(?<=\d)[eE][-+\d])[^\W\d]")  # not the e of 1e-3
QUOTED = re.compile(r'"[^"]*"')


def read_text(path: Path, source: Place) -> Grid:
    """A text file as one grid."""
    encoding, line_count, has_quotes = _survey(path.read_bytes(), source)
    try:
        with path.open(encoding=encoding, newline="") as lines:
            sample = [line.lstrip("\ufeff") for line in islice(lines, LINES_SAMPLED)]
            separator = _declared_separator(source) or _separator(sample)
            check_size(source.file, line_count, min(map(len, _split(sample, separator)), default=0))
            if _lacks_heading_of_row_names(sample, separator):
                sample[0] = f'""{separator}{sample[0]}'
            columns, lengths = gather(_split(chain(sample, lines), separator), Cells.of_texts, source.file)
    except (LookupError, UnicodeError):
        raise InputError(
            f"{source.file}: it cannot be read as '{encoding}'. "
            "Set `data.encoding` to its encoding, such as utf-8 or cp1252, or save it as CSV UTF-8.",
            key="data.encoding",
        ) from None
    except csv.Error:
        raise InputError(
            f"{source.file}: a cell holds more than {csv.field_size_limit():,} characters. "
            'Look for a quotation mark (") that is never closed.',
            key="data.file",
        ) from None
    name = next((name for name, sign in SEPARATORS.items() if sign == separator), f"'{separator}'")
    note = f"The file was read as {encoding.replace('_', '-').upper()} text with the {name} separator."
    grid = Grid(source.file, columns, encoding=encoding, separator=separator, lengths=lengths, notes=[note])
    if has_quotes:
        _refuse_swallowed_rows(grid, separator, lengths[lengths > 0].tolist()[:LINES_SAMPLED])
    return grid


def likely_encoding(content: bytes, among: list[str]) -> str | None:
    """The best of these, and of equals the first. Valid UTF-8 is UTF-8, however the detector ranks it."""
    matches = from_bytes(content, cp_isolation=among, threshold=np.inf, preemptive_behaviour=False)
    alike = [match.could_be_from_charset for match in matches]  # each of these gives one and the same text
    if any("utf_8" in names for names in alike):
        return "utf_8"
    return next((name for names in alike for name in among if name in names), None)


def _survey(content: bytes, source: Place) -> tuple[str, int, bool]:
    """The encoding, the number of lines, and whether any cell may be quoted."""
    line_count = content.count(b"\n") or content.count(b"\r")
    check_size(source.file, line_count, 1)
    if not (encoding := source.encoding or likely_encoding(content, ENCODINGS)):
        raise InputError(
            f"{source.file}: its encoding is not recognised. Save it as CSV UTF-8 or xlsx, or set "
            "`data.encoding`.",
            key="data.encoding",
        )
    return encoding, line_count, b'"' in content


def _declared_separator(source: Place) -> str | None:
    if not source.separator:
        return None
    separator = SEPARATORS.get(source.separator.casefold(), source.separator.replace("\\t", "\t"))
    if separator != ALIGNED and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(
            f"{source.file}: `data.separator` is '{separator}', which is not a character that can part "
            f"cells. {suggestion(separator, SEPARATORS)}",
            key="data.separator",
        )
    return separator


def _separator(sample: list[str]) -> str:
    """A separator stands between names as well as numbers, unlike a decimal comma. Spaces come last."""
    lines = [QUOTED.sub(lambda cell: re.sub(r"\W", "", cell[0]), line) for line in sample if line.strip()]
    holding = {sign: [line for line in lines if sign in line] for sign in "\t;|,"}
    signs = [
        sign
        for sign, own in holding.items()
        if len(own) >= min(2, len(lines)) and any(map(LETTERS.search, own))
    ]
    if len(signs) > 1:
        from clevercsv import Sniffer  # slow to import, and most files leave no choice

        dialect = Sniffer().sniff("".join(sample)[:CHARACTERS_SNIFFED], delimiters=signs)
        return dialect.delimiter if dialect and dialect.delimiter in signs else signs[0]
    spaced = [line for line in lines if " " in line.strip()]
    if signs or len(spaced) < 2 or all(line.lstrip()[0].isdigit() for line in spaced):
        return next(iter(signs), "\t")
    return ALIGNED if 2 * sum(ALIGNED in line.strip() for line in lines) > len(lines) else " "


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == ALIGNED:
        return (re.split(r"\s{2,}|\t", line.strip()) for line in lines)
    if separator == " ":
        lines = map(str.strip, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _lacks_heading_of_row_names(sample: list[str], separator: str) -> bool:
    """R's write.table starts each line with the row's name in quotes, and gives that column no heading."""
    if len(sample) < 2 or not all(line.startswith('"') for line in sample):
        return False
    header, *rows = _split(sample, separator)
    is_one_longer = all(len(row) == len(header) + 1 and row[-1] for row in rows)
    has_bare_cells = sample[1].count('"') < 2 * len(rows[0]) if rows else False
    return is_one_longer and has_bare_cells and len({row[0] for row in rows}) == len(rows)


def _refuse_swallowed_rows(grid: Grid, separator: str, lengths: list[int]) -> None:
    """A stray quotation mark, such as a ditto, pulls the next line of the table into one cell."""
    in_a_line = max(int(np.median(lengths)) - 1, 1)
    for column, cells in enumerate(grid.columns):
        texts = cells.typed()
        for row in np.flatnonzero(np.strings.count(texts, separator) >= in_a_line).tolist():
            if "\n" in texts[row] or "\r" in texts[row] or texts[row].startswith(separator):
                raise InputError(
                    f'{grid.source}, cell {letter(column)}{row + 1}: a quotation mark (") opens here and '
                    "takes in the next line of the table. Remove it, or close it.",
                    key="data.file",
                )
