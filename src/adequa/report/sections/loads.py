"""How the strengths were worked out from the failure loads, and the loads themselves."""

from collections.abc import Iterator

import numpy as np

from adequa.errors import listing
from adequa.formatting import BLANK, number, short
from adequa.records.table import Loads, Observations
from adequa.report.document import Block, Code, Column, Formula, Paragraph, Table, Text
from adequa.report.sections.table_shapes import aligned, as_typed, setting_cells, setting_columns
from adequa.report.typeset import defined
from adequa.report.view import View

MOST_BATCHES_PRINTED = 64
MOST_LOADS_IN_A_ROW = 8


def loads(view: View) -> Iterator[Block]:
    """Opens the section "Measured results"."""
    dataset = view.part.dataset
    if (fitted := dataset.fitted.loads) is None:
        return
    test = fitted.test
    symbols = [
        f"{symbol} = {short(test.sizes[symbol])} mm their {size}" for symbol, size in test.shape.sizes.items()
    ]
    if test.area:
        symbols.append(f"A their area in mm², from the column {test.area}")
    yield Paragraph(
        f"The table gives the failure loads of {test.shape.specimens}, in {fitted.unit}. Each was turned "
        "into a strength in MPa by",
        "lead-in",
    )
    yield Formula(defined("f", test.shape.formula), view.label("strength-from-load"))
    yield Paragraph(
        (
            f"where {listing(['P is the load in N', *symbols])}. For example, the first load, "
            f"{short(fitted.values[0], 6)} {fitted.unit}, gives {number(fitted.strengths[0])} MPa. "
            "Each load is in ",
            Code(view.csv("loads")),
            ".",
        )
    )
    parts = [(rows, rows.loads) for rows in (dataset.fitted, dataset.control) if rows and rows.loads]
    most = max(int(np.bincount(found.owners).max()) for _, found in parts)
    if sum(rows.n for rows, _ in parts) <= MOST_BATCHES_PRINTED and most <= MOST_LOADS_IN_A_ROW:
        yield _table(view, parts, most)


def _table(view: View, parts: list[tuple[Observations, Loads]], most: int) -> Table:
    first, first_loads = parts[0]
    ages = [name for name in view.part.dataset.sampling.ages if name in view.results.predictors]
    load = as_typed(np.concatenate([found.values for _, found in parts]))
    strength = aligned(first.response)
    lines: list[list[Text]] = []
    for rows, found in parts:
        age_cells = setting_cells(rows.columns, ages)
        for index in range(rows.n):
            cells = [*map(load, found.values[found.owners == index]), *[BLANK] * most][:most]
            label = rows.ids.at(index) if rows.ids else str(rows.rows[index])
            lines.append([label, *age_cells(index), *cells, strength(rows.response[index])])
    columns = [
        Column("Label" if first.ids else "Row", numeric=False),
        *setting_columns(view, ages),
        *(Column(f"Load {place + 1}" if most > 1 else "Load") for place in range(most)),
        Column("Mean strength (MPa)" if most > 1 else "Strength (MPa)"),
    ]
    return Table(view.label("loads"), f"Failure loads ({first_loads.unit})", columns, lines)
