"""Makes a block for each part of a stack."""

from dataclasses import replace

from adequa.errors import listing
from adequa.headings.units import split_unit
from adequa.ingest.reshape.blocks import Block, Pieces
from adequa.ingest.reshape.matching import find_pieces
from adequa.ingest.reshape.piece import Piece
from adequa.ingest.table.header import Heading
from adequa.study.data_source import Stack


def stacked(stack: Stack, plain: dict[str, Block]) -> list[Block]:
    """`plain` holds the rows of each part, with the columns that its table has."""
    labels = _part_labels(stack, plain)
    return [_with_new_columns(stack, name, block, labels[name]) for name, block in plain.items()]


def stack_note(stack: Stack, blocks: list[Block]) -> str:
    """The sentence that the report gives a stack."""
    parts = []
    for (name, part), block in zip(stack.parts.items(), blocks, strict=True):
        letters = [piece.source.letter for piece in block.layers[0].all if piece.column is not None]
        sources = [f"column{'s' * (len(letters) > 1)} {listing(letters)}"] if letters else []
        sources += [f"the rows under '{part.under}'"] if part.under else []
        if part.file or part.sheet or part.header_row:
            sources.append(f"the table in row {block.table.header.rows[0] + 1} of '{block.table.name}'")
        parts.append(f"{name} from {' of '.join(sources) or 'the first table'}")
    return f"The parts were stacked into one table, in which '{stack.by}' is {'; '.join(parts)}."


def _with_new_columns(stack: Stack, name: str, block: Block, label: str) -> Block:
    columns = stack.parts[name].columns
    found = find_pieces(block, dict.fromkeys(columns, "data.stack"))
    rows = block.layers[0].all[0].rows
    made = [Piece(block.table, None, Heading.of([stack.by]), rows, name)]
    for place, new in enumerate(stack.into):
        own = found[columns[place]] if place < len(columns) else Piece(block.table, None, Heading(new), rows)
        made.append(replace(own, heading=Heading(new, own.heading.unit or split_unit(new)[1])))
    return replace(block, layers=[Pieces(made), *block.layers], part=label)


def _part_labels(stack: Stack, plain: dict[str, Block]) -> dict[str, str]:
    """How messages name each part: by its sheet or file if it has its own, else as in '7 days'."""
    sheets = {name: block.table.name for name, block in plain.items()}
    if len(set(sheets.values())) == len(sheets):
        return sheets
    return {name: f"{name} {split_unit(stack.by)[1]}".strip() for name in plain}
