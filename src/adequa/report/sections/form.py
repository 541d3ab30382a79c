"""What a model is: its equation and range, the reasons for its verdict, its pruning and its picture."""

from collections.abc import Iterator

import numpy as np

from adequa.errors import listing
from adequa.formatting import fixed, number, p_value, share, short, with_unit
from adequa.report.document import Block, Bullets, Column, Facts, Formula, Paragraph, Table, Text
from adequa.report.figures.agreement import measured_against_predicted
from adequa.report.figures.model_pictures import model_pictures
from adequa.report.sections.table_shapes import cap_note, printed_rows, row_cells, row_columns
from adequa.report.typeset import definitions, equation
from adequa.report.view import ModelView
from adequa.report.vocabulary import VERDICTS, described, f_clause
from adequa.study.columns import derived_name

LONGEST_EQUATION = 12_000  # characters
MOST_COMPONENTS_PRINTED = 6
MOST_STEPS_PRINTED = 60


def form(shown: ModelView) -> Iterator[Block]:
    model, view = shown.model, shown.view
    yield shown.heading("The model and its verdict", "form")
    reasons = " The reasons are:" if model.reasons else ""
    yield Paragraph(
        f"The model is {described(model.spec)}. It is {VERDICTS[model.verdict]}.{reasons}", "lead-in"
    )
    if model.reasons:
        yield Bullets([shown.term(reason.text) for reason in model.reasons])
    if model.formula and not model.spec.column:
        if len(model.formula.printed) <= LONGEST_EQUATION:
            yield Formula(equation(shown))
        else:
            yield Paragraph(f"The equation is too long to print. It is whole in {view.folder}results.json.")
        if symbols := symbols_in_words(shown):
            yield Paragraph(f"{symbols}:" if model.formula.helpers else f"{symbols}.", "lead-in")
        yield from map(Formula, definitions(model))
    yield Facts([("Valid range", valid_range(shown))])
    if model.notes:
        yield Paragraph(" ".join(note.text for note in model.notes))
    yield from _pruning(shown)
    yield from _shares(shown)
    if shown.name != view.results.selection.lead:
        yield measured_against_predicted(shown)
    yield from model_pictures(shown)


def symbols_in_words(shown: ModelView) -> str:
    spec, sentences = shown.model.spec, []
    if any(each.role == "level" for each in shown.model.coefficients.values()):
        sentences.append("A bracket that names a factor's level is 1 at that level and 0 at the others")
    if spec.vertices:
        sentences.append(
            f"Each X is a pseudo component, computed from the amounts of {listing(spec.components)}"
        )
    elif shown.detail.shares:
        sentences.append("Each z is that component's share of the total, not its amount")
    return ". ".join(sentences)


def valid_range(shown: ModelView) -> str:
    view, formula, shares = shown.view, shown.model.formula, shown.detail.shares
    if shares:
        kind = "Pseudo components" if shown.model.spec.vertices else "Shares"
        spans = zip(shares.names, shares.fitted.min(1), shares.fitted.max(1), strict=True)
        ranges = [f"{name} from {fixed(low, 3)} to {fixed(high, 3)}" for name, low, high in spans]
        ranges[0] = f"{kind}: {ranges[0]}"
        ranges += [_range_of(name, shown) for name in shown.model.spec.process or []]
    else:
        used = {*(formula.columns if formula else []), *(shown.model.spec.predictors or [])}
        ranges = [_range_of(name, shown) for name in view.results.predictors if name in used]
    ranges += [f"{name}: {listing(levels)}" for name, levels in view.results.factors.items()]
    if where := view.part.study.where:
        ranges.append(f"only where {where}")
    return "; ".join(ranges) + "."


def _range_of(column: str, shown: ModelView) -> str:
    view, study = shown.view, shown.view.part.study
    quantity, derived = view.results.predictors[column], derived_name(column, study)
    name = " = ".join(filter(None, [shown.symbols.get(column), column, derived and study.derived[derived]]))
    unit = quantity.unit if view.titled(column) != column else None
    values = view.observations.columns.numbers[column]
    if np.all((values == quantity.min) | (values == quantity.max)):
        return with_unit(f"{name} at {short(quantity.min, 4)} or {short(quantity.max, 4)}", unit) + " only"
    return with_unit(f"{name} from {short(quantity.min, 4)} to {short(quantity.max, 4)}", unit)


def _pruning(shown: ModelView) -> Iterator[Block]:
    pruning, level = shown.model.pruning, shown.view.results.levels.term_alpha
    if pruning is None:
        return
    if not shown.model.chose_terms:
        yield Paragraph(
            "No term was added or dropped." if shown.model.spec.grow else "Pruning dropped no term."
        )
        return
    steps = [("added", step) for step in pruning.added] + [("dropped", step) for step in pruning.steps]
    rows: list[list[Text]] = [
        [str(index), shown.term(step.term), change, p_value(step.p, level), share(step.r2), number(step.ser)]
        for index, (change, step) in enumerate(
            steps[-MOST_STEPS_PRINTED:], max(len(steps) - MOST_STEPS_PRINTED, 0) + 1
        )
    ]
    note = (
        "The best of the m remaining products and squares is added while its p is below 0.1/m. "
        * shown.model.spec.grow
    )
    note += (
        "The least significant term that no other term contains is dropped, until all are significant at α = "
        f"{short(level, 3)}."
    )
    if pruning.unpruned_f.p is not None:
        note += f" Before these steps, {f_clause(pruning.unpruned_f)}."
    note += f" Only the last {len(rows)} steps are printed." * (len(rows) < len(steps))
    columns = [
        Column("Step"),
        Column("Term", False),
        Column("Change", False),
        *map(Column, ("Its p", "R² after", "SER after")),
    ]
    yield Table(shown.label("pruning"), "How the terms were chosen", columns, rows, note)


def _shares(shown: ModelView) -> Iterator[Block]:
    shares, dataset, components = (
        shown.detail.shares,
        shown.view.part.dataset,
        shown.model.spec.components,
    )
    if shares is None or len(components) > MOST_COMPONENTS_PRINTED:
        return
    kind = "pseudo components" if shown.model.spec.vertices else "shares"
    titles = shares.names if shown.model.spec.vertices else [f"Share of {name}" for name in shares.names]
    for which, observations, values in (
        ("fitted", dataset.fitted, shares.fitted),
        ("control", dataset.control, shares.control),
    ):
        if observations is None or values is None:
            continue
        rows: list[list[Text]] = [
            [
                *row_cells(observations, index),
                *(short(observations.columns.numbers[name][index], 4) for name in components),
                *(fixed(value, 3) for value in values[:, index]),
            ]
            for index in printed_rows(observations.n)
        ]
        yield Table(
            shown.label(f"{which}-components"),
            f"Real components and {kind} of the {which} mixes",
            [*row_columns(observations), *map(Column, [*components, *titles])],
            rows,
            cap_note(
                len(rows),
                observations.n,
                "the first",
                shown.csv("residuals" if which == "fitted" else "control"),
            ),
        )
