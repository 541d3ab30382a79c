"""The keys under `data`: where the tables are, how they are reshaped, and what their cells mean."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

Row = Annotated[int, Meta(ge=1)]
EXTRACT_SUFFIX = ".extract.json"  # a bundle's table, which is already read and reshaped


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    """Where one table is, and how its file is written."""

    file: str = ""
    sheet: str | None = None
    header_row: Row | list[Row] | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None

    def within(self, main: "Place") -> "Place":
        """With what it leaves unsaid taken from the study's own table, as far as that is the same one."""
        is_same_file = self.file in ("", main.file)
        is_same_sheet = is_same_file and self.sheet in (None, main.sheet)
        return Place(
            self.file or main.file,
            main.sheet if is_same_sheet else self.sheet,
            self.header_row or (main.header_row if is_same_sheet else None),
            self.encoding or (main.encoding if is_same_file else None),
            self.separator or (main.separator if is_same_file else None),
            self.decimal or (main.decimal if is_same_file else None),
        )


class Join(Place, frozen=True, kw_only=True):
    """A table with one row for each label, whose columns are added to the rows with that label."""

    by: str
    called: str | None = None  # the label's column in the joined table, if it has another name there


class Part(Place, frozen=True):
    """One part of a stack: other columns, another table, or the rows under a caption."""

    columns: list[str] = []
    under: str | None = None


class Stack(Struct, frozen=True, forbid_unknown_fields=True):
    """Puts parts one under the other. The new column `by` holds each part's name."""

    by: str
    parts: dict[str, Part]
    into: list[str] = []  # the new names of each part's `columns`


class DataSource(Place, frozen=True):
    """Where the table is, how it is reshaped, and the rules for what it leaves ambiguous."""

    missing: list[str] = []
    blank_is_zero: list[str] = []
    below_limit: Literal["drop", "zero", "half", "limit"] | None = None
    words: dict[str, dict[str, float]] = {}
    percentages: Literal["shown", "fraction"] | None = None
    fill_down: list[str] = []
    join: list[Join] = []
    stack: Stack | None = None
    more: list[str] = []  # tables of further rows, whose columns need no reshaping

    @property
    def more_parts(self) -> dict[str, str]:
        """Those tables, by the name of the part that their rows make."""
        return {file.replace("\\", "/").rpartition("/")[2]: file for file in self.more}

    @property
    def part_places(self) -> dict[str, Place]:
        """Where each part of the stack is. Without a stack, the table is the one part ""."""
        parts = self.stack.parts if self.stack else {"": Part()}
        return {name: part.within(self) for name, part in parts.items()}

    @property
    def files(self) -> list[str]:
        """Every file that is read, as the study names it."""
        if self.file.endswith(EXTRACT_SUFFIX):
            return [self.file]
        places = [*self.part_places.values(), *(join.within(self) for join in self.join)]
        return list(dict.fromkeys([self.file, *(place.file for place in places), *self.more]))


def broken_data_rules(source: DataSource, measured: list[str]) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Each fault among the keys under `data`, with its path below that key."""
    for name in source.fill_down:
        if name.casefold() in map(str.casefold, measured):
            yield ("fill_down",), f"'{name}' is a result, and filled down it would count twice. Remove it."
    for index, join in enumerate(source.join):
        if not (join.file or join.sheet or join.header_row):
            yield ("join", index), "name the table to join, by its `sheet`, `file` or `header_row`."
    if len(source.more_parts) < len(source.more) or source.file in source.more:
        yield ("more",), "a table is listed twice, or two have one name. List each once, under its own."
    if (stack := source.stack) is None:
        return
    if len(stack.parts) < 2:
        yield ("stack", "parts"), "a stack has at least two parts. List them."
    if len({name.casefold() for name in (stack.by, *stack.into)}) <= len(stack.into):
        yield ("stack", "into"), "`by` and each name under `into` must differ. Rename one."
    seen: dict[str, str] = {}
    for name, part in stack.parts.items():
        if len(part.columns) > len(stack.into):
            yield ("stack", "parts", name), "it has more `columns` than `into` has names. Name each one."
        elif stack.into and not part.columns:
            yield ("stack", "parts", name), "list the `columns` that go under the names of `into`."
        for column in part.columns or [""]:
            cells = repr((part.within(source), part.under, column.casefold()))
            if (other := seen.setdefault(cells, name)) != name:
                yield ("stack", "parts", name), f"it takes the same cells as the part '{other}'. Correct one."
