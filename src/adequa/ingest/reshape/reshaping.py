"""Reshapes tables as a study declares: fills labels down, joins other tables on them, and stacks parts."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from adequa.errors import InputError, counted, listing, suggestion
from adequa.ingest.reshape.blocks import Block, Pieces, Reshaped
from adequa.ingest.reshape.fill_down import filled_from
from adequa.ingest.reshape.join import label_key, labels_differ, match_labels, rows_by_label
from adequa.ingest.reshape.matching import find_pieces
from adequa.ingest.reshape.piece import NO_ROW
from adequa.ingest.reshape.stack import stack_note, stacked
from adequa.ingest.table.table import Table
from adequa.records.table import LeftOut
from adequa.stats.arrays import Ints
from adequa.study.columns import match_name
from adequa.study.data_source import DataSource, Join, Part, Place

# The table at a place that has these names. The flag reads on through further tables with its header.
FindTable = Callable[[Place, list[str], bool], Table]
MOST_CAPTIONS_LISTED = 5


def reshape(find_table: FindTable, source: DataSource, names: Iterable[str]) -> Reshaped:
    """`names` are the columns that will be asked for. They help to find a sheet or a header."""
    stack, parts = source.stack, source.stack.parts if source.stack else {"": Part()}
    names = list(names)
    more = {part: find_table(Place(file), names, False) for part, file in source.more_parts.items()}
    names = [name for name in names if not (stack and match_name(name, [stack.by, *stack.into]))]
    joins = [_Joined(join, source, find_table, names) for join in source.join]
    names = [name for name in names if not any(each.own.named(name) for each in joins)]
    names += [*source.fill_down, *(join.by for join in source.join[:1])]
    places = source.part_places
    wanted: dict[str, list[str]] = {}
    for name, part in parts.items():
        wanted.setdefault(repr(places[name]), list(names)).extend(part.columns)

    plain: dict[str, Block] = {}
    shared: dict[tuple[str, str | None], Block] = {}  # parts that are columns of the same rows
    notes: list[str] = []
    for name, part in parts.items():
        if (key := (repr(places[name]), part.under)) not in shared:
            table = find_table(places[name], list(dict.fromkeys(wanted[key[0]])), False)
            shared[key] = _filled(table, _rows_under(table, part.under), source.fill_down, notes)
            for each in joins:
                shared[key] = each.added_to(shared[key])
        plain[name] = shared[key]
    blocks = stacked(stack, plain) if stack else list(plain.values())
    notes += [stack_note(stack, blocks)] if stack else []
    for label, table in more.items():
        shared[label, None] = replace(Reshaped.of(table).blocks[0], part=label)
        blocks.append(shared[label, None])
        notes.append(f"The rows of {label} were added to the others.")

    tables = list(dict.fromkeys([*(block.table for block in blocks), *(each.table for each in joins)]))
    left_out = [
        LeftOut(own.reason, rows, table.name if len({own.name for own in tables}) > 1 else "")
        for table in tables
        for own in table.left_out + _unused_rows(table, list(shared.values()), joins)
        if len(rows := _not_read_elsewhere(own.rows, table, tables))
    ]
    is_split = any(part.under for part in parts.values())
    told = [note for table in tables for note in _table_notes(table, len(tables) > 1, is_split)]
    return Reshaped(blocks, list(dict.fromkeys([*told, *(each.note for each in joins), *notes])), left_out)


class _Joined:
    """A table to join, and which of its rows have been asked for."""

    def __init__(self, join: Join, source: DataSource, find_table: FindTable, names: list[str]) -> None:
        self.by, called = join.by, join.called or join.by
        try:
            self.table = find_table(join.within(source), [called, *names], True)
        except InputError as error:
            raise InputError(*(fault.text for fault in error.faults), key="data.join") from None
        (self.own,) = Reshaped.of(self.table).blocks
        self.labels = find_pieces(self.own, {called: "data.join"})[called]
        self.rows = rows_by_label(self.labels)
        self.is_used = np.zeros(len(self.table.kept), bool)
        self.note = f"Each row was joined to the row of '{self.table.name}' that has its '{self.by}'."

    def added_to(self, block: Block) -> Block:
        wanted = find_pieces(block, {self.by: "data.join"})[self.by]
        rows, faults = match_labels(wanted, self.labels, self.rows)
        if (rows == NO_ROW).all() and not any(label_key(text) in self.rows for text in wanted.cells.shown()):
            ours, theirs = (dict.fromkeys(each.cells.shown()) for each in (wanted, self.labels))
            raise InputError(
                f"{block.table.grid.place}: no row matches one of '{self.table.name}'. "
                f"{labels_differ(ours, theirs)}",
                key="data.join",
            )
        self.is_used[rows[rows != NO_ROW]] = True
        return replace(
            block, layers=[*block.layers, Pieces.of(self.table, rows)], unmatched=faults | block.unmatched
        )


def _rows_under(table: Table, caption: str | None) -> Ints | None:
    if caption is None:
        return None
    sections = table.sections()
    if (found := match_name(caption, sections)) is None:
        raise InputError(
            f"{table.grid.place}: no rows stand under the caption '{caption}'. "
            f"{suggestion(caption, filter(None, sections))}",
            key="data.stack",
        )
    return sections[found]


def _filled(table: Table, picked: Ints | None, names: list[str], notes: list[str]) -> Block:
    own = Pieces.of(table, picked)
    block = Block(table, own.all[0].sheet_rows, [own])
    if not names:
        return block
    pieces = list(find_pieces(block, dict.fromkeys(names, "data.fill_down")).values())
    filled = {}
    for piece, rows in zip(pieces, filled_from([piece.cells for piece in pieces]), strict=True):
        filled[piece] = replace(piece, picked=piece.rows[rows])
    count = int((filled[pieces[0]].rows != pieces[0].rows).sum())
    columns = listing([f"'{piece.heading.name}'" for piece in pieces])
    is_centred = any((new.rows > piece.rows).any() for piece, new in filled.items())
    place = "the middle of their block" if is_centred else "above"
    notes.append(f"{counted(count, 'row')} of '{table.name}' took {columns} from {place} (fill_down).")
    return replace(block, layers=[Pieces([filled.get(piece, piece) for piece in own.all])])


def _unused_rows(table: Table, blocks: list[Block], joins: list[_Joined]) -> list[LeftOut]:
    numbers = table.sheet_rows
    if own := [block.rows for block in blocks if block.table is table]:
        is_whole = any(len(rows) == len(numbers) for rows in own)
        return (
            []
            if is_whole
            else [LeftOut("in no part of the stack", np.setdiff1d(numbers, np.concatenate(own)))]
        )
    each = next(each for each in joins if each.table is table)
    unused = np.flatnonzero(~each.is_used)
    labels = listing(each.labels.cells.take(unused).shown())
    return [LeftOut(f"no result has this {each.by} ({labels})", numbers[unused])]


def _not_read_elsewhere(rows: Ints, table: Table, tables: list[Table]) -> Ints:
    """What is another table to this one may be a table of the study too, which accounts for its own rows."""
    first = table.header.rows[0]
    below = [own.header.rows[0] for own in tables if own.grid is table.grid and own.header.rows[0] > first]
    return rows[rows <= min(below)] if below else rows


def _table_notes(table: Table, is_one_of_several: bool, is_split: bool) -> list[str]:
    notes = list(table.notes)
    captions = [f"'{text[:40]}'" for text in list(table.sections())[1 : MOST_CAPTIONS_LISTED + 1]]
    if captions and not is_split:
        notes.append(f"The rows above and below {listing(captions)} were read as one table.")
    if not is_one_of_several:
        return notes
    return [f"'{table.name}': {' '.join(note for note in notes if not note.startswith('The table is on'))}"]
