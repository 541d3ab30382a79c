"""Student's t test and Fisher's test on the control mixes, worked in full as a mixture thesis prints them."""

from collections.abc import Iterator

from adequa.formatting import number, p_clause, short
from adequa.records.details import ControlTable
from adequa.records.results import Test
from adequa.records.table import Observations
from adequa.report.document import Block, Column, Once, Paragraph, Strong, Table, Text
from adequa.report.maths import maths
from adequa.report.sections.table_shapes import aligned, label_column, label_of
from adequa.report.typeset import worked_line
from adequa.report.view import ModelView
from adequa.stats.arrays import Ints


def t_test(shown: ModelView, table: ControlTable, test: Test) -> Iterator[Block]:
    """From the sums in the table of the control mixes."""
    found, count = table.deviations[0], len(table.difference)
    yield Paragraph(
        (
            Strong("Student's t test (customary). "),
            "With ",
            maths("L"),
            f" = {count} control mixes, the variance of the differences in ",
            shown.ref("control-rows"),
            " and their t are",
        ),
        "lead-in",
    )
    yield worked_line(
        r"S_d^2 = \frac{\sum (d - \bar{d})^2}{L - 1} = \frac{#0}{#1} = #2",
        found.ss,
        count - 1,
        found.variance,
    )
    yield worked_line(
        r"t = \frac{\bar{d}}{\sqrt{S_d^2 / L}} = \frac{#0}{\sqrt{#1 / #2}} = #3",
        *(found.mean, found.variance, count, test.statistic),
    )
    yield _outcome("The size of t", test, f"{count - 1}")


def fisher_test(
    shown: ModelView, table: ControlTable, test: Test, rows: Observations, order: Ints
) -> Iterator[Block]:
    """With its own table."""
    _, measured, predicted = table.deviations
    value, square = aligned(rows.response, 5), aligned(measured.each**2, 5)
    lines: list[list[Text]] = [
        [
            label_of(rows, index),
            *(
                value(own[index])
                for own in (rows.response, table.predictions.predicted, measured.each, predicted.each)
            ),
            *(square(own.each[index] ** 2) for own in (measured, predicted)),
        ]
        for index in order
    ]
    lines.append(["Mean", value(measured.mean), value(predicted.mean), "", "", "", ""])
    lines.append(["Sum", "", "", "", "", square(measured.ss), square(predicted.ss)])
    titles = ("Measured y", "Predicted ŷ", "y − mean", "ŷ − mean", "(y − mean)²", "(ŷ − mean)²")
    yield Table(
        shown.label("fisher"),
        "Fisher's test on the control mixes",
        [label_column(rows), *map(Column, titles)],
        lines,
    )
    yield Paragraph(
        (
            Strong("Fisher's test (customary). "),
            Once(
                "This compares the variances of the measured and the predicted values, the larger over the "
                "smaller. "
            ),
            "From ",
            shown.ref("fisher"),
            ",",
        ),
        "lead-in",
    )
    larger, smaller = sorted((measured, predicted), key=lambda own: -own.ss)
    names = ("measured", "predicted") if larger is measured else ("predicted", "measured")
    yield worked_line(
        rf"F = \frac{{S_{names[0]}^2}}{{S_{names[1]}^2}}"
        r" = \frac{#0 / #2}{#1 / #2} = \frac{#3}{#4} = #5",
        *(larger.ss, smaller.ss, rows.n - 1, larger.variance, smaller.variance, test.statistic),
    )
    yield _outcome("F", test, f"{rows.n - 1} and {rows.n - 1}")


def _outcome(statistic: str, test: Test, df: str) -> Paragraph:
    return Paragraph(
        f"{statistic} is {'above' if test.reject else 'below'} the critical {number(test.critical)} for "
        f"{df} degrees of freedom at the level {short(test.level, 3)} ({p_clause(test.p, test.level)}). "
        f"{test.finding}"
    )
