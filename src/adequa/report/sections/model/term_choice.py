"""How a model's terms were chosen from the data."""

from collections.abc import Iterator

from adequa.formatting import number, p_value, share, short
from adequa.report.document import Block, Column, Once, Paragraph, Table, Text
from adequa.report.view import ModelView
from adequa.report.vocabulary import f_clause

MOST_STEPS_PRINTED = 60


def choice_of_terms(shown: ModelView) -> Iterator[Block]:
    """Left out where no term was added or dropped."""
    pruning, level = shown.model.pruning, shown.view.results.levels.term_alpha
    if not (pruning and shown.model.chose_terms):
        return
    steps = [("added", step) for step in pruning.added] + [("dropped", step) for step in pruning.steps]
    rows: list[list[Text]] = [
        [str(index), shown.term(step.term), change, p_value(step.p, level), share(step.r2), number(step.ser)]
        for index, (change, step) in enumerate(steps, 1)
    ]
    rows = rows[-MOST_STEPS_PRINTED:]
    growing = (
        "Starting from the linear model, the best of the remaining products and squares was added, for as "
        "long as its p was below 0.1 divided by their number. "
    )
    dropping = (
        "The least significant term that no higher term contains was dropped, one at a time, until all were "
        f"significant at α = {short(level, 3)}. "
    )
    before = (
        f"The model that the choice started from had {f_clause(pruning.unpruned_f)}."
        if pruning.unpruned_f.p is not None
        else ""
    )
    yield shown.heading("How the terms were chosen", "selection")
    yield Paragraph((Once(growing * shown.model.spec.grow), Once(dropping * bool(pruning.steps)), before))
    columns = [Column("Step"), Column("Term", False), Column("Change", False)]
    yield Table(
        shown.label("pruning"),
        "The steps that chose the terms",
        [*columns, *map(Column, ("Its p", "R² after", "SER after"))],
        rows,
        f"Only the last {len(rows)} steps are printed." * (len(rows) < len(steps)),
    )
