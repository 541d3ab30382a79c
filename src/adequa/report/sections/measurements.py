"""The experiment before any model: each batch's specimens with their mean and scatter."""

from collections.abc import Iterator

import numpy as np

from adequa.errors import counted
from adequa.formatting import BLANK, fixed, number, p_clause
from adequa.records.experiment import Experiment
from adequa.report.document import Block, Bullets, Code, Column, Paragraph, Span, Table, Text
from adequa.report.figures.measurements import measurement_figures
from adequa.report.sections.loads import loads
from adequa.report.sections.table_shapes import aligned, as_typed, setting_cells, setting_columns
from adequa.report.view import View, cell_text

MOST_BATCHES_PRINTED = 64
MOST_SETTINGS_PRINTED = 8
MOST_SPECIMENS_PRINTED = 6


def measurements(view: View) -> Iterator[Block]:
    """The section "Measured results"."""
    found = view.experiment
    figures = list(measurement_figures(view, found)) if found else []
    tables = [_table(view, found)] if found and len(found.cell_of) <= MOST_BATCHES_PRINTED else []
    scatter = list(_repeatability(view))
    from_loads = list(loads(view))
    if tables or figures or scatter or from_loads:
        yield view.heading(1, "Measured results", "measurements")
    yield from from_loads
    if found and found.batches.count.max() > 1 and not tables:
        yield Paragraph(("The mean and scatter of each batch are in ", Code(view.csv("batches")), "."))
    yield from (*tables, *scatter, *figures)


def _table(view: View, found: Experiment) -> Table:
    """A row is a batch, or a setting whose repeats were all mixed on their own."""
    dataset, settings = view.part.dataset, found.settings
    by_cell = not dataset.sampling.averages and found.cells.count.min() > 1
    summary, owners = (found.cells, found.cell_of[found.owners]) if by_cell else (found.batches, found.owners)
    cell_of = np.arange(settings.size) if by_cell else found.cell_of
    given = {spec.column for spec in view.part.study.models.values()}
    names = [name for name in [*settings.labels, *settings.numbers] if name not in {*given, found.age}]
    names = [*(names if len(names) <= MOST_SETTINGS_PRINTED else []), *filter(None, [found.age])]
    parts = [own for own in (dataset.fitted, dataset.control) if own]
    labels = [
        own.ids.at(index) if own.ids else str(own.rows[index]) for own in parts for index in range(own.n)
    ]
    has_labels = not by_cell and bool(dataset.fitted.ids or not found.age)

    most = int(summary.count.max())
    listed = most if most <= MOST_SPECIMENS_PRINTED else 0
    specimen, mean = as_typed(found.values), aligned(summary.mean)
    setting = setting_cells(settings, [name for name in names if name != found.age])
    rows: list[list[Text]] = []
    for index in np.lexsort((cell_of * bool(found.age), found.is_control[cell_of])):
        cell = cell_of[index]
        mix = [*[labels[index]] * has_labels, *setting(cell)]
        mix += ["control" if found.is_control[cell] else "fitted"] * bool(dataset.control)
        row = list(mix)
        row += [cell_text(settings, found.age, cell)] if found.age else []
        row += [*map(specimen, found.values[owners == index]), *[BLANK] * listed][:listed]
        row += [str(summary.count[index])] * (not listed)
        if most > 1:
            row += [mean(summary.mean[index]), mean(summary.sd[index]), fixed(summary.variation[index], 1)]
        rows.append(list(row))

    word = "Result" if by_cell else "Specimen"
    columns = [
        *[Column("Label", False) if dataset.fitted.ids else Column("Row")] * has_labels,
        *setting_columns(view, [name for name in names if name != found.age]),
        *[Column("Use", False)] * bool(dataset.control),
        *setting_columns(view, [found.age] if found.age else []),
        *(Column(f"{word} {index + 1}" if most > 1 else view.response) for index in range(listed)),
        *[Column(f"{word}s")] * (not listed),
        *map(Column, ("Mean", "SD", "CoV (%)") * (most > 1)),
    ]
    caption = view.axis("Measured") + (", by mix and age" if found.age and found.varied else " of each mix")
    note: tuple[Span, ...] = (view.ratio_note,)
    return Table(view.label("results"), caption, columns, rows, note)


def _repeatability(view: View) -> Iterator[Block]:
    replicates = view.results.replicates
    if replicates.repeatability is None:
        return
    cochran = replicates.cochran
    text = (
        "Repeated results of one batch or mix scatter with a standard deviation of "
        f"{view.amount(replicates.repeatability)} ({counted(replicates.df or 0, 'degree')} of freedom). "
        f"This is the repeatability{' of the fitted mixes' * bool(view.part.dataset.control)}."
    )
    if cochran.statistic is not None:
        text += (
            " Cochran's G, the largest of their variances over the sum of all, is "
            f"{number(cochran.statistic, 3)} against a critical {number(cochran.critical, 3)} "
            f"({p_clause(cochran.p, cochran.level)}). {cochran.finding}"
        )
    yield Paragraph(text)
    if replicates.strays:
        yield Paragraph(
            "These values stray from the rest of their batch or mix. They were kept: check them against the "
            "lab record.",
            "lead-in",
        )
        yield Bullets(list(replicates.strays))
