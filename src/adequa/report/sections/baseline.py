"""Each mix against the plain one, with the customary analysis of variance and Dunnett's test."""

from collections.abc import Iterator

import numpy as np

from adequa.formatting import BLANK, fixed, number, p_value, short
from adequa.records.experiment import Comparison, Experiment
from adequa.report.document import Block, Column, Once, Paragraph, Span, Table, Text, spans
from adequa.report.sections.table_shapes import (
    ANOVA_COLUMNS,
    aligned,
    anova_row,
    cap_note,
    setting_columns,
)
from adequa.report.view import ModelView, View, cell_text
from adequa.report.vocabulary import VERDICTS, in_words
from adequa.stats.arrays import Ints

MOST_CELLS_PRINTED = 120
SOURCES = {"mix": "Mix", "age": "Age", "both": "Mix × age", "error": "Error", "total": "Total"}
SHARED_BATCHES = (
    "These two tests are given because they are customary, and they decide nothing. They count every "
    "specimen as a separate trial, but the specimens of one batch share that batch's errors. So they show "
    "that two batches differ, and cannot show that two mixes do: that takes a second batch of each, or a "
    "model that draws on all the mixes."
)
OWN_BATCHES = (
    "The customary tests count every result as a separate trial, which holds if each was mixed on its own. "
    "They take no part in the verdict on a model."
)


def baseline(view: View) -> Iterator[Block]:
    """The section "Comparison with the plain mix"."""
    found, lead = view.experiment, view.results.selection.lead
    if not (found and found.comparison and lead):
        return
    compared = found.comparison
    yield view.heading(1, "Comparison with the plain mix", "baseline")
    cells = np.flatnonzero(compared.reference >= 0)
    opening = ("The plain mix is the one with ", in_words(view.part.study.baseline or ""), ". ")
    if np.all(compared.reference[cells] == cells):
        yield Paragraph((*opening, "No other mix was tested under the same conditions as it."))
        return
    same = " of the same age" if found.age else ""
    lacking = " Mixes without a plain one under the same conditions are not listed." * (
        len(cells) < len(found.mixes)
    )
    yield Paragraph(
        (
            *opening,
            view.ref("percentages"),
            f" gives each mix as a percentage of the plain one{same}, and ",
            view.ref("differences"),
            f" gives the differences.{lacking}",
        )
    )
    yield _percentages(view, found, compared, cells[:MOST_CELLS_PRINTED])
    yield _differences(view.model(lead), found, compared, cells[compared.reference[cells] != cells])
    if compared.anova:
        yield _anova(view, found, compared)
    if compared.anova or np.isfinite(compared.dunnett_p).any():
        yield Paragraph(Once(SHARED_BATCHES if compared.shares_batches else OWN_BATCHES))


def _percentages(view: View, found: Experiment, compared: Comparison, cells: Ints) -> Table:
    """A row for each mix, and a column for each age."""
    settings = found.settings
    ages = settings.numbers[found.age] if found.age else np.zeros(settings.size)
    levels = np.unique(ages[cells]).tolist()
    rows: dict[tuple[int, bool], list[Text]] = {}
    for cell in cells:
        empty: list[Text] = [
            *(cell_text(settings, name, cell) for name in found.varied),
            *[BLANK] * len(levels),
        ]
        row = rows.setdefault((found.mixes[cell], found.is_control[cell]), empty)
        row[len(found.varied) + levels.index(ages[cell])] = fixed(compared.percent[cell], 1)
    named = "" if found.age in view.part.dataset.units else f"{found.age} "
    titles = (
        [f"At {named}{view.value(found.age, age)}" for age in levels] if found.age else ["% of the plain mix"]
    )
    return Table(
        view.label("percentages"),
        f"Mean {view.response} as a percentage of that of the plain mix",
        [*setting_columns(view, found.varied), *map(Column, titles)],
        list(rows.values()),
    )


def _differences(lead: ModelView, found: Experiment, compared: Comparison, cells: Ints) -> Table:
    view, levels, printed = lead.view, lead.view.results.levels, cells[:MOST_CELLS_PRINTED]
    value, names = aligned(found.cells.mean), [*found.varied, *filter(None, [found.age])]
    confidence = f"{short(100 * (1 - levels.diagnostic_alpha), 5)}%"
    figures = {"Measured": [value(own) for own in compared.difference[printed]]}
    notes: list[Span] = []
    clear = np.zeros(len(printed), bool)
    if lead.verdict not in ("forecast", "decision"):
        notes.append(f"The model {lead.name} is {VERDICTS[lead.verdict]}, so it gives no estimate. ")
    elif not lead.model.spec.column:
        low, high = compared.model_low[printed], compared.model_high[printed]
        figures["By the model"] = [value(own) for own in compared.model_difference[printed]]
        figures |= {
            f"Lower {confidence}": list(map(value, low)),
            f"Upper {confidence}": list(map(value, high)),
        }
        clear = (low > 0) | (high < 0)
        notes += [
            f"The model is {lead.name} (",
            view.ref(f"{lead.slug}--model"),
            f"), which is {VERDICTS[lead.verdict]}. ",
        ]
        if np.isfinite(low).any():
            notes.append(
                "Lower and upper are the ends of the confidence interval of its estimate, each taken on "
                "its own. "
            )
        notes += [
            "In the rows in bold it excludes zero, so by the model that mix differs from the plain one. "
        ] * bool(clear.any())
        notes += ["Where there is no interval, the model cannot test the difference. "] * bool(
            np.isnan(low).any()
        )
    figures["Dunnett's t (customary)"] = [fixed(own, 2) for own in compared.dunnett_t[printed]]
    figures["Its p"] = [p_value(own, levels.term_alpha) for own in compared.dunnett_p[printed]]
    figures = {title: column for title, column in figures.items() if set(column) != {BLANK}}
    if "Its p" in figures:
        each = " at one age" if found.age else ""
        notes.append(
            Once(f"Dunnett's test (Dunnett 1955) allows for comparing several mixes with one{each}. ")
        )
    rows: list[list[Text]] = [
        [
            *(cell_text(found.settings, name, cell) for name in names),
            *(column[index] for column in figures.values()),
        ]
        for index, cell in enumerate(printed)
    ]
    return Table(
        view.label("differences"),
        f"Difference in {view.response} from the plain mix",
        [*setting_columns(view, names), *map(Column, figures)],
        rows,
        (*notes, *spans(cap_note(len(rows), len(cells), "the first", view.csv("baseline")))),
        frozenset(np.flatnonzero(clear).tolist()),
    )


def _anova(view: View, found: Experiment, compared: Comparison) -> Table:
    level, names = view.results.levels.term_alpha, [own.name for own in compared.anova]
    notes = [f"The critical F is for α = {short(level, 3)}."]
    *lines, total = compared.anova
    if abs(sum(own.ss for own in lines) - total.ss) > 1e-6 * total.ss:
        notes.append(
            "The numbers of specimens differ, so mix and age are each adjusted for the other (type II), "
            f"and the lines add up to {number(sum(own.ss for own in lines), 6)}, not to the total."
        )
    if "age" in names and found.cells.count.max() == 1:
        notes.append("With one result for each mix and age, their interaction serves as the error.")
    return Table(
        view.label("customary-anova"),
        f"{'Two' if 'age' in names else 'One'}-way analysis of variance of the single results (customary)",
        ANOVA_COLUMNS,
        [anova_row(SOURCES[own.name], own, level) for own in compared.anova],
        " ".join(notes),
    )
