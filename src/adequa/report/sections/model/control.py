"""The model against the control mixes."""

from collections.abc import Iterator

import numpy as np

from adequa.errors import counted
from adequa.formatting import fixed, number, share, short
from adequa.records.details import ControlTable
from adequa.records.table import Observations
from adequa.report.document import Block, Column, Formula, Once, Paragraph, Span, Table, Text, spans
from adequa.report.figures.agreement import control_intervals
from adequa.report.sections.model import control_workings
from adequa.report.sections.table_shapes import (
    MOST_ROWS_PRINTED,
    aligned,
    cap_note,
    label_column,
    label_of,
    tests_table,
    worst_first,
)
from adequa.report.typeset import equation
from adequa.report.view import ModelView
from adequa.report.vocabulary import f_clause
from adequa.stats.arrays import Ints, Mask

CUSTOMARY = Once(
    "These two tests are given because they are customary. They decide nothing: predictions "
    "unrelated to the results pass both, if only their mean and spread are right."
)


def control(shown: ModelView) -> Iterator[Block]:
    """The section "The control mixes"."""
    view, model, table = shown.view, shown.model, shown.detail.control
    rows, evidence = view.part.dataset.control, model.control
    if not (evidence and table and rows):
        return
    yield shown.heading("The control mixes", "control")
    if evidence.rmse is not None:
        yield Paragraph(
            f"On {counted(evidence.n, 'result')} that took no part in the fit, the RMSE is "
            f"{view.amount(evidence.rmse)} and R² is {share(evidence.r2, 3)}. The bias, which is the mean of "
            f"measured less predicted, is {view.amount(evidence.bias)}."
        )
    found = table.predictions
    # Intervals that come from the error on these same mixes would test nothing.
    is_circular = view.part.study.intervals == "default" and bool(model.spec.column or not model.ss_residual)
    has_intervals = not (is_circular or np.isnan(found.low).all())
    missed = ((rows.response < found.low) | (rows.response > found.high)) & has_intervals
    order = worst_first(table.difference, missed)
    customary = {"paired_t": evidence.paired_t, "variance_ratio": evidence.variance_ratio}
    is_worked = (
        (model.spec.is_mixture or not model.df_residual)
        and rows.n <= MOST_ROWS_PRINTED
        and all(test.p is not None for test in customary.values())
    )
    yield _rows(shown, table, rows, order, missed if has_intervals else None, is_worked)
    if is_worked:
        yield from control_workings.t_test(shown, table, evidence.paired_t)
        yield from control_workings.fisher_test(shown, table, evidence.variance_ratio, rows, order)
        yield Paragraph(CUSTOMARY)
    tests = {"joint_f": evidence.joint_f} if model.df_residual else {"tracking": evidence.tracking}
    tests |= {"equivalence": evidence.equivalence} if view.part.study.criteria.margin else {}
    tests |= {} if is_worked else customary
    joint = Once("The joint F compares the misses with the scatter of the fit. " * bool(model.df_residual))
    caption = "Further tests on the control mixes" if is_worked else "Tests on the control mixes"
    yield from tests_table(shown.label("control-tests"), caption, tests, (joint, CUSTOMARY))
    if has_intervals:
        yield control_intervals(shown, order)
    yield from _refit(shown)


def _rows(
    shown: ModelView,
    table: ControlTable,
    rows: Observations,
    order: Ints,
    missed: Mask | None,
    is_worked: bool,
) -> Table:
    view, found, spread = shown.view, table.predictions, table.deviations[0]
    value = aligned(rows.response, 5 if is_worked else 4)
    confidence = f"{short(100 * (1 - view.results.levels.diagnostic_alpha), 5)}%"
    values = {"Measured y": rows.response, "Predicted ŷ": found.predicted}
    values |= {} if missed is None else {f"Lower {confidence}": found.low, f"Upper {confidence}": found.high}
    values["d = y − ŷ"] = table.difference
    cells = {title: list(map(value, column[order])) for title, column in values.items()}
    cells["d as % of y"] = [fixed(own, 1) for own in table.percent[order]]
    square = aligned(spread.each**2)
    if is_worked:
        cells["d − mean"] = list(map(value, spread.each[order]))
        cells["(d − mean)²"] = list(map(square, spread.each[order] ** 2))
    beyond, marks = found.extrapolated[order], np.zeros(len(order), bool) if missed is None else missed[order]
    labels = [
        label_of(rows, index) + " †" * bool(out) + " ‡" * bool(miss)
        for index, out, miss in zip(order, beyond, marks, strict=True)
    ]
    lines: list[list[Text]] = [list(row) for row in zip(labels, *cells.values(), strict=True)]
    if is_worked:
        for name, title, text in (
            ("Mean", "d = y − ŷ", value(spread.mean)),
            ("Sum", "(d − mean)²", square(spread.ss)),
        ):
            lines.append([name, *(text if own == title else "" for own in cells)])
    notes: list[Span] = ["The worst prediction comes first, in bold. "]
    if missed is not None:
        notes.append("Lower and upper are the ends of the prediction interval. ")
        notes.append("‡ marks a result outside it. " if missed.any() else "Every result lies within it. ")
    notes += ["† marks a mix beyond the valid range of this model. "] * bool(beyond.any())
    return Table(
        shown.label("control-rows"),
        f"{view.axis('Measured and predicted')} of the control mixes"
        + ", with the sums for the t test" * is_worked,
        [label_column(rows), *map(Column, cells)],
        lines,
        (
            *notes,
            *spans(cap_note(len(order), rows.n, "misses and the largest differences", shown.csv("control"))),
        ),
        frozenset([0]),
    )


def _refit(shown: ModelView) -> Iterator[Block]:
    if refit := shown.model.refit:
        tested = (
            f", SER = {number(refit.ser, 3)}, {f_clause(refit.overall_f)}"
            if refit.overall_f.p is not None
            else ""
        )
        yield Paragraph(
            f"Fitted again to all {refit.n:,} observations, the control mixes included, the model has R² = "
            f"{share(refit.r2)}{tested}. This fit takes no part in the verdict. Its equation is",
            "lead-in",
        )
        yield Formula(equation(shown, refit.printed), shown.label("refit"))
