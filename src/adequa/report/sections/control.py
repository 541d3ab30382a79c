"""The model against the control mixes."""

from collections.abc import Iterator

import numpy as np

from adequa.errors import counted
from adequa.formatting import fixed, share, short
from adequa.report.document import Block, Column, Paragraph, Table, Text, spans
from adequa.report.figures.agreement import control_intervals
from adequa.report.sections.table_shapes import (
    aligned,
    cap_note,
    printed_rows,
    row_cells,
    row_columns,
    tests_table,
)
from adequa.report.view import ModelView


def control(shown: ModelView) -> Iterator[Block]:
    view, evidence, table = shown.view, shown.model.control, shown.detail.control
    observations = view.part.dataset.control
    if not (evidence and table and observations):
        return
    yield shown.heading("Control mixes", "control")
    if evidence.rmse is not None:
        yield Paragraph(
            f"On {counted(evidence.n, 'observation')} that took no part in the fit, the root mean square "
            f"error is {view.amount(evidence.rmse)}, the bias (observed less predicted) is "
            f"{view.amount(evidence.bias)}, and R² is {share(evidence.r2, 3)}."
        )
    found = table.predictions
    missed = (observations.response < found.low) | (observations.response > found.high)
    indices = printed_rows(observations.n, missed, table.difference)
    value, has_intervals = aligned(observations.response), not np.isnan(found.low).all()
    confidence = f"{short(100 * (1 - view.results.levels.diagnostic_alpha), 5)}%"
    values = {"Observed": observations.response, "Predicted": found.predicted}
    values |= {f"Lower {confidence}": found.low, f"Upper {confidence}": found.high} if has_intervals else {}
    values["Difference"] = table.difference
    rows: list[list[Text]] = [
        [
            *row_cells(observations, index),
            *(value(column[index]) for column in values.values()),
            fixed(table.percent[index], 1),
            "beyond" if found.extrapolated[index] else "within",
        ]
        for index in indices
    ]
    note = (
        "Rows in bold miss their prediction interval. "
        if missed.any()
        else "All lie within their intervals. "
    )
    note = note if has_intervals else "The fit has no scatter to give intervals. "
    if (
        has_intervals
        and view.part.study.intervals == "default"
        and (shown.model.spec.column or not shown.model.ss_residual)
    ):
        note = "The intervals come from the error on these same mixes, so they test nothing. "
    yield Table(
        shown.label("control-rows"),
        f"Observed and predicted {view.response} of the control mixes",
        [*row_columns(observations), *map(Column, [*values, "% of observed"]), Column("Fitted data", False)],
        rows,
        (
            note,
            *spans(
                cap_note(
                    len(rows), observations.n, "misses and the largest differences", shown.csv("control")
                )
            ),
        ),
        frozenset(np.flatnonzero(missed[indices]).tolist()),
    )
    names = [
        "joint_f" if shown.model.df_residual else "tracking",
        "equivalence",
        "paired_t",
        "variance_ratio",
    ]
    yield from tests_table(
        shown.label("control-tests"),
        "Tests on the control mixes",
        {name: getattr(evidence, name) for name in names},
        "The customary tests are printed because examiners ask for them. They never decide: predictions "
        "unrelated to the observations pass both if only their mean and spread are right.",
    )
    if has_intervals:
        yield control_intervals(shown, indices)
