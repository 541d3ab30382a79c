"""Finds the column behind each name in a study, or says all that is wrong at once."""

from collections.abc import Iterator

from adequa.errors import Fault, InputError, listing, suggestion
from adequa.headings.units import split_unit
from adequa.ingest.reshape.blocks import Block
from adequa.ingest.reshape.piece import Piece
from adequa.study.columns import Needs, folded
from adequa.study.data_source import DataSource

MEASURED_KEYS = ("response", "specimens")


def needed_names(needs: Needs) -> dict[str, str]:
    """Each name, with the study key that asks for it."""
    return dict.fromkeys(needs.ratios, "ratios") | needs.labels | needs.numbers


def match_columns(blocks: list[Block], source: DataSource, needs: Needs) -> dict[str, list[Piece]]:
    """Each column that the study names, as its piece in every block."""
    asked = dict.fromkeys(source.blank_is_zero, "data.blank_is_zero") | dict.fromkeys(
        source.words, "data.words"
    )
    each = [find_pieces(block, asked | needed_names(needs)) for block in blocks]
    if faults := list(_shared(each[0], needs)):
        raise InputError(*faults)
    return {name: [found[name] for found in each] for name in each[0]}


def find_pieces(block: Block, asked: dict[str, str]) -> dict[str, Piece]:
    """The one column that each name means. `asked` gives the study key of each."""
    found = {name: block.named(name) for name in asked}
    faults = [
        Fault(_twice(name, key, found[name]) if found[name] else _absent(block, name, key), key)
        for name, key in asked.items()
        if len(found[name]) != 1
    ]
    if faults:
        raise InputError(*faults)
    return {name: pieces[0] for name, pieces in found.items()}


def _shared(found: dict[str, Piece], needs: Needs) -> Iterator[Fault]:
    """One column under two spellings would count twice, or explain itself."""
    first_name: dict[object, str] = {}
    for name, key in needs.numbers.items():
        piece = found[name]
        cells = piece if piece.column is None else (piece.table, piece.column)
        if (first := first_name.setdefault(cells, name)) != name:
            first_key = needs.numbers[first]
            explains_itself = first_key in MEASURED_KEYS and key not in ("where", "control")
            if explains_itself or key == first_key == "predictors":
                yield Fault(
                    f"{piece.table.grid.place}: '{first}' (`{first_key}`) and '{name}' (`{key}`) are the "
                    f"same column, {piece.source.letter}. Use it once.",
                    key,
                )


def _absent(block: Block, name: str, key: str) -> str:
    grid, names = block.table.grid, [piece.heading.name for piece in block.pieces()]
    with_unit = [other for other in names if folded(split_unit(other)[0]) == folded(name)]
    cure = f"Did you mean '{with_unit[0]}'?" if with_unit else suggestion(name, names)
    if key.endswith(".expression"):
        cure += " If it is a parameter, give it a value under `start`."
    is_code_page = grid.encoding is not None and not grid.encoding.casefold().startswith("utf")
    if is_code_page or not all(map(str.isprintable, names)):
        cure += " If names look garbled, set `data.encoding` to the file's code page."
    return f"{grid.place}: there is no column '{name}' (`{key}`). {cure}"


def _twice(name: str, key: str, pieces: list[Piece]) -> str:
    names = list(dict.fromkeys(piece.heading.name for piece in pieces))
    cure = (
        f"Write the name in full: {listing([repr(other) for other in names])}."
        if len(names) > 1
        else "Give each a name of its own, or if the row above tells them apart, list both rows in "
        "`data.header_row`."
    )
    letters = listing([piece.source.letter for piece in pieces])
    return f"{pieces[0].table.grid.place}: '{name}' (`{key}`) could be any of the columns {letters}. {cure}"
