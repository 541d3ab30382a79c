"""The chapter's three tables: residuals, analysis of variance and summary measures."""

from collections.abc import Iterator

import numpy as np

from adequa.formatting import BLANK, number, p_value, share
from adequa.report.document import Block, Column, Formula, Paragraph, Table, Text
from adequa.report.sections.table_shapes import aligned, cap_note, printed_rows, row_cells, row_columns
from adequa.report.typeset import equation
from adequa.report.view import ModelView
from adequa.report.vocabulary import f_clause, why_tests_differ


def fit_tables(shown: ModelView) -> Iterator[Block]:
    yield shown.heading("Residuals, analysis of variance and summary measures", "fit")
    yield _residuals(shown)
    yield _anova(shown)
    yield _measures(shown)
    if refit := shown.model.refit:
        tested = (
            f", SER = {number(refit.ser, 3)}, {f_clause(refit.overall_f)}"
            if refit.overall_f.p is not None
            else ""
        )
        yield Paragraph(
            f"For information only, and with no part in any verdict: refitted to all {refit.n:,} "
            f"observations, the control mixes included, the model has R² = {share(refit.r2)}{tested}.",
            "lead-in",
        )
        yield Formula(equation(shown, refit.printed))


def _residuals(shown: ModelView) -> Table:
    table, observations, model = shown.detail.rows, shown.view.observations, shown.model
    indices = printed_rows(observations.n, table.flagged, table.residuals)
    # Enough decimals to show the residuals, however small they are beside the values.
    spread = np.abs(table.residuals).max() or np.abs(table.deviations).max()
    value = aligned(
        table.measured,
        min(
            max(4, 3 + int(np.floor(np.log10(np.abs(table.measured).max())) - np.floor(np.log10(spread)))), 10
        ),
    )
    squared_residual, squared_deviation = (
        aligned(table.residuals[indices] ** 2),
        aligned(table.deviations[indices] ** 2),
    )
    rows: list[list[Text]] = [
        [
            *row_cells(observations, index),
            *(
                value(column[index])
                for column in (table.measured, table.fitted, table.residuals, table.deviations)
            ),
            squared_residual(table.residuals[index] ** 2),
            squared_deviation(table.deviations[index] ** 2),
        ]
        for index in indices
    ]
    columns = [
        *row_columns(observations),
        *map(Column, ("Measured y", "Predicted ŷ", "y − ŷ", "y − mean", "(y − ŷ)²", "(y − mean)²")),
    ]
    total = "Sum" if len(rows) == observations.n else "Sum of all"
    rows.append(
        [total, *[""] * (len(columns) - 3), number(model.ss_residual, 6), number(model.ss_about_mean, 6)]
    )
    marked = frozenset(np.flatnonzero(table.flagged[indices]).tolist())
    note = cap_note(
        len(indices), observations.n, "any flagged rows and the largest residuals", shown.csv("residuals")
    )
    flags = ("Rows in bold are outliers, or steer the fit. ",) if marked else ()
    return Table(
        shown.label("residuals"),
        f"Residuals of the {shown.scale}"
        if model.spec.transform
        else shown.view.axis("Measured and predicted"),
        columns,
        rows,
        (*flags, *note) if note else "".join(flags),
        marked,
    )


def _anova(shown: ModelView) -> Table:
    model = shown.model
    overall, lack = model.plain_test("overall_f"), model.plain_test("lack_of_fit")
    rows: list[list[Text]] = [
        [
            "Regression",
            number(model.ss_regression, 6),
            f"{model.df_model:,}",
            number(model.ms_regression, 6),
            number(overall.statistic),
            number(overall.critical),
            p_value(overall.p, overall.level),
        ],
        [
            "Residual",
            number(model.ss_residual, 6),
            f"{model.df_residual:,}",
            number(model.ms_residual, 6),
            "",
            "",
            "",
        ],
    ]
    if split := model.lack_of_fit:
        rows += [
            [
                "of which lack of fit",
                number(split.ss_lack, 6),
                f"{lack.df[0]:,}",
                number(split.ms_lack, 6),
                number(lack.statistic),
                number(lack.critical),
                p_value(lack.p, lack.level),
            ],
            [
                "of which pure error",
                number(split.ss_pure, 6),
                f"{lack.df[1]:,}",
                number(split.ms_pure, 6),
                "",
                "",
                "",
            ],
        ]
    df_total = shown.view.results.n - (not model.about_zero)
    rows.append(
        [
            "Total, about zero" if model.about_zero else "Total",
            number(model.ss_total, 6),
            f"{df_total:,}",
            "",
            "",
            "",
            "",
        ]
    )
    columns = [
        Column("Source", False),
        *map(Column, ("Sum of squares", "df", "Mean square", "F", "Critical F", "p")),
    ]
    return Table(
        shown.label("anova"), "Analysis of variance", columns, rows, overall.reason or why_tests_differ(model)
    )


def _measures(shown: ModelView) -> Table:
    model, view = shown.model, shown.view
    results = view.results
    units = "groups" if view.observations.groups else "observations"
    folds = (
        f"{results.folds} folds of {units}"
        if results.folds == 10
        else f"leaving out each of {results.folds} {units}"
    )
    rows: list[list[Text]] = [
        ["R²", share(model.r2), "Share of the variation about the mean that the model explains"],
        ["Adjusted R²", share(model.r2_adjusted), "The same, allowing for the number of coefficients"],
        ["Uncentred R²", share(model.r2_uncentred), "About zero; not comparable with R²"],
        ["Multiple correlation R", share(model.multiple_r), "The root of R²; its test is the F test"],
        [
            "SER",
            shown.amount(model.ser) if model.ser is not None else BLANK,
            "Standard error of regression: the typical residual",
        ],
        [
            "Repeatability",
            view.amount(results.replicates.repeatability, 4)
            if results.replicates.repeatability is not None
            else BLANK,
            "Scatter of single specimens within a batch or setting",
        ],
        *_batch_rows(shown),
        ["PRESS", number(model.press), "Sum of squared errors when each observation is left out"],
        ["Predicted R²", share(model.r2_predicted), "R² with PRESS for the residual sum of squares"],
        [
            "Cross-validated error",
            view.amount(model.cv_rmse, 4) if model.cv_rmse is not None else BLANK,
            f"Root mean square, {folds}{', choosing terms anew' if model.spec.chooses_terms else ''}",
        ],
        ["Cross-validated R²", share(model.r2_cv), "R² with the errors of that cross-validation"],
        ["AICc", number(model.aicc, 5), "Lower is better; comparable across the candidates"],
    ]
    always = ("R²", "Adjusted R²", "SER")
    columns = [Column("Measure", False), Column("Value"), Column("Meaning", False)]
    return Table(
        shown.label("measures"),
        "Summary measures",
        columns,
        [row for row in rows if row[1] != BLANK or row[0] in always],
    )


def _batch_rows(shown: ModelView) -> list[list[Text]]:
    if not (batch := shown.model.batch):
        return []
    between = BLANK if batch.sd is None else shown.amount(batch.sd)
    return [
        ["Batch effect", between, "Standard deviation of the error that all results of one mix share"],
        ["Within a mix", shown.amount(batch.within_sd), "Standard deviation of each result's own error"],
    ]
