"""A mixture's own workings: its corner mixes, its pseudo components, and a lattice's coefficients."""

import math
from collections.abc import Iterator

import numpy as np

from adequa.formatting import fixed, short
from adequa.report.document import Block, Column, Formula, Paragraph, Table, Text
from adequa.report.maths import Brackets, Maths, Row, maths
from adequa.report.sections.table_shapes import MOST_ROWS_PRINTED, as_typed, cap_note, setting_columns
from adequa.report.typeset import as_maths, definitions, word, worked_line
from adequa.report.view import ModelView, lowered

MOST_COMPONENTS_PRINTED = 8


def components(shown: ModelView) -> Iterator[Block]:
    """How real mixes become what the equation takes. Models that agree in this share the tables."""
    spec, view = shown.model.spec, shown.view
    alike = [
        own
        for own in map(view.model, view.results.selection.in_full)
        if own.detail.shares
        and (own.model.spec.components, own.model.spec.vertices) == (spec.components, spec.vertices)
    ]
    if not shown.detail.shares or shown.detail.shares.as_typed:
        return
    if alike[0].name != shown.name:
        kind = "corner mixes and the pseudo components" if spec.vertices else "shares"
        yield Paragraph((f"The {kind} are those of ", alike[0].ref("form"), "."))
        return
    yield from _corners(shown)
    yield from _shares_table(shown, max(own.detail.shares.decimals for own in alike if own.detail.shares))


def _corners(shown: ModelView) -> Iterator[Block]:
    """The matrix of the vertices, and its inverse as formulas."""
    spec, view = shown.model.spec, shown.view
    if not spec.vertices:
        return
    symbols = list(map(lowered, shown.share_symbols))
    rows: list[list[Text]] = [
        [view.column_title(name, whole=True), *(short(corner[index]) for corner in spec.vertices)]
        for index, name in enumerate(spec.components)
    ]
    yield Table(
        shown.label("vertices"),
        "The matrix of the corner mixes (vertices) of the simplex",
        [
            Column("Component", False),
            *(Column(f"Corner {at + 1} ({own} = 1)") for at, own in enumerate(symbols)),
        ],
        rows,
    )
    yield Paragraph(
        (
            "A real mix is this matrix times its pseudo components. The inverse of the matrix leads back: it "
            "gives the amounts ",
            maths("u"),
            " below, and each pseudo component is its ",
            maths("u"),
            " divided by the sum of all.",
        ),
        "lead-in",
    )
    yield from map(Formula, definitions(shown)[: len(symbols)])


def _shares_table(shown: ModelView, decimals: int) -> Iterator[Table]:
    """Each mix as the equation takes it."""
    shares, view, spec = shown.detail.shares, shown.view, shown.model.spec
    if shares is None or len(spec.components) > MOST_COMPONENTS_PRINTED:
        return
    dataset, real = view.part.dataset, spec.components if spec.vertices else []
    both = [own.columns.numbers for own in (dataset.fitted, dataset.control) if own]
    writers = {name: as_typed(np.concatenate([own[name] for own in both])) for name in real}
    rows: list[list[Text]] = []
    for observations, values in ((dataset.fitted, shares.fitted), (dataset.control, shares.control)):
        if observations is not None and values is not None:
            rows += [
                [
                    observations.ids.at(index) if observations.ids else str(observations.rows[index]),
                    *(write(observations.columns.numbers[name][index]) for name, write in writers.items()),
                    *(fixed(value, decimals) for value in values[:, index]),
                ]
                for index in range(min(observations.n, MOST_ROWS_PRINTED))
            ]
    count = dataset.fitted.n + (dataset.control.n if dataset.control else 0)
    yield Table(
        shown.label("components"),
        "Real components and pseudo components of each mix" if real else "The shares of each mix",
        [
            Column("Label" if dataset.fitted.ids else "Row", False),
            *setting_columns(view, real),
            *(Column(lowered(own)) for own in shown.share_symbols),
        ],
        rows,
        cap_note(len(rows), count, "the first", shown.csv("residuals")),
    )


def lattice_coefficients(shown: ModelView) -> Iterator[Block]:
    """The section "The coefficients from the lattice"."""
    lattice, observations = shown.detail.lattice, shown.view.observations
    if lattice is None:
        return
    y, q = shown.detail.rows.measured[lattice.rows].tolist(), len(shown.model.spec.components)
    yield shown.heading("The coefficients from the lattice", "lattice")
    result = (
        f"the {shown.model.spec.scale.words} of the result" if shown.model.spec.transform else "the result"
    )
    yield Paragraph(
        (
            "Each coefficient β of ",
            shown.ref("equation"),
            " follows directly from the results (Scheffé 1958). With ",
            maths("Y_i"),
            f" for {result} at corner ",
            maths("i"),
            *(
                (
                    " and ",
                    maths("Y_{ij}"),
                    " for that halfway between corners ",
                    maths("i"),
                    " and ",
                    maths("j"),
                )
                * (len(y) > q)
            ),
            ":",
        ),
        "lead-in",
    )
    general = "β_i = Y_i" + " #0 β_{ij} = 4Y_{ij} - 2Y_i - 2Y_j" * (len(y) > q)
    yield Formula(maths(general, word("  and  ".replace("  ", "\u2003"))), shown.label("scheffe"))
    decimals = 5 - math.floor(math.log10(max(map(abs, y)) or 1))
    for at, (point, row, beta) in enumerate(zip(lattice.points, lattice.rows, lattice.betas, strict=True)):
        index = word(("," if q > 9 else "").join(str(corner + 1) for corner in point))
        if len(point) == 1:
            line = worked_line("β_#0 = Y_#0 = #1", index, as_maths(short(beta)))
        else:
            # Two more digits than the result has, since most of them cancel.
            given = (_operand(round(own, decimals + 2)) for own in (y[at], y[point[0]], y[point[1]]))
            total = as_maths(short(round(beta, decimals), 12))
            line = worked_line("β_#0 = 4 × #1 - 2 × #2 - 2 × #3 = #4", index, *given, total)
        source = observations.ids.at(row) if observations.ids else observations.row_name(row)
        yield Formula(Row((line.body, word(f"\u2003(from {source})"))))
    if not lattice.is_exact:
        yield Paragraph(
            "Some mixes were rounded, and lie slightly off their points of the lattice. The equation is "
            "fitted to the mixes as they were made, so its coefficients differ a little from these.",
            "note",
        )


def _operand(value: float) -> Maths:
    written = as_maths(short(value, 12))
    return Brackets(written) if value < 0 else written
