"""How well a model fits: its residuals, its analysis of variance and its summary measures."""

from collections.abc import Iterator

import numpy as np

from adequa.formatting import BLANK, fixed, number, p_value, share, short
from adequa.records.experiment import Source
from adequa.records.results import Test
from adequa.report.document import Block, Column, Once, Paragraph, Span, Table, Text, spans
from adequa.report.figures.agreement import measured_against_predicted
from adequa.report.sections.table_shapes import (
    ANOVA_COLUMNS,
    aligned,
    anova_row,
    cap_note,
    row_cells,
    row_columns,
    setting_columns,
    worst_first,
)
from adequa.report.view import ModelView, cell_text, product
from adequa.report.vocabulary import why_errors_differ, why_tests_differ
from adequa.stats.arrays import Ints

MOST_TERMS_PRINTED = 120
INDENT = "\u2003"


def fit_tables(shown: ModelView) -> Iterator[Block]:
    """Left out for a model that passes through every result, whose residuals are all zero."""
    model = shown.model
    if not model.ss_residual:
        return
    yield shown.heading("How well it fits", "fit")
    told = [own.text for own in model.reasons]
    if notes := [own.text for own in model.notes if own.text not in told and own.code != "after_selection"]:
        yield Paragraph(shown.sentence(" ".join(notes)))
    yield _residuals(shown)
    if model.df_residual:
        yield _anova(shown)
    yield _measures(shown)
    if shown.name != shown.view.results.selection.lead:
        yield measured_against_predicted(shown)


def residual_order(shown: ModelView) -> Ints:
    """The rows of the table of residuals."""
    return worst_first(
        shown.view.observations.response - shown.detail.rows.predicted, shown.detail.rows.flagged
    )


def _residuals(shown: ModelView) -> Table:
    view, table, model, order = shown.view, shown.detail.rows, shown.model, residual_order(shown)
    observations, cells = view.observations, {}
    if model.spec.transform:
        plain, misses = aligned(observations.response), observations.response - table.predicted
        own = {"Measured": observations.response, "Predicted": table.predicted, "Difference": misses}
        cells = {title: list(map(plain, values[order])) for title, values in own.items()}
    # Enough decimals to show the residuals, however small they are beside the values.
    sizes = np.floor(np.log10([np.abs(table.measured).max(), np.abs(table.residuals).max()]))
    value = aligned(table.measured, int(np.clip(3 + sizes[0] - sizes[1], 4, 10)))
    own = {
        "Measured y": table.measured,
        "Predicted ŷ": table.fitted,
        "y − ŷ": table.residuals,
        "y − mean": table.deviations,
    }
    if model.spec.transform:
        own = {"y": table.measured, "y − ŷ": table.residuals}
    cells |= {title: list(map(value, values[order])) for title, values in own.items()}
    for title, values in (("(y − ŷ)²", table.residuals[order]), ("(y − mean)²", table.deviations[order])):
        cells[title] = list(map(aligned(values**2), values**2))
    # One or two settings name a mix better than its row does.
    names = [*observations.columns.numbers, *observations.columns.labels]
    names = names if len(names) <= 2 and not (observations.ids or model.spec.column) else []
    naming = [Column("Row"), *setting_columns(view, names)] if names else row_columns(observations)
    rows: list[list[Text]] = [
        [
            *row_cells(observations, index)[: 1 if names else None],
            *(cell_text(observations.columns, name, index) for name in names),
            *(column[place] for column in cells.values()),
        ]
        for place, index in enumerate(order)
    ]
    total = "Sum" if len(rows) == observations.n else "Sum of all"
    rows.append(
        [total, *[""] * (len(rows[0]) - 3), number(model.ss_residual, 6), number(model.ss_about_mean, 6)]
    )
    marked = frozenset(np.flatnonzero(table.flagged[order]).tolist())
    notes: list[Span] = ["A residual is a measured value less the predicted one. The largest come first. "]
    if model.spec.transform:
        notes.append(
            f"The fit works on y, the {model.spec.scale.words} of the result, which it predicts as ŷ. "
        )
    notes += ["Rows in bold are outliers, or steer the fit. "] * bool(marked)
    notes += spans(
        cap_note(
            len(order), observations.n, "any flagged rows and the largest residuals", shown.csv("residuals")
        )
    )
    columns = [*naming, *map(Column, cells)]
    return Table(
        shown.label("residuals"), view.axis("Measured and predicted"), columns, rows, tuple(notes), marked
    )


def _anova(shown: ModelView) -> Table:
    model, levels = shown.model, shown.view.results.levels
    overall, lack = model.plain_test("overall_f"), model.plain_test("lack_of_fit")
    terms = list(shown.detail.coded.terms.items())[:MOST_TERMS_PRINTED] if shown.detail.coded else []

    def line(name: str, ss: float | None, df: float | None, ms: float | None, test: Test) -> list[Text]:
        source = Source(name, ss or 0, int(df or 0), ms, test.statistic, test.critical, test.p)
        return anova_row(name, source, test.level)

    rows = [line("Regression", model.ss_regression, model.df_model, model.ms_regression, overall)]
    rows += [anova_row(INDENT + product(own.name), own, levels.term_alpha) for _, own in terms]
    rows.append(line("Residual", model.ss_residual, model.df_residual, model.ms_residual, Test()))
    if split := model.lack_of_fit:
        rows.append(line(INDENT + "Lack of fit", split.ss_lack, lack.df[0], split.ms_lack, lack))
        rows.append(line(INDENT + "Pure error", split.ss_pure, lack.df[1], split.ms_pure, Test()))
    total = "Total, about zero" if model.about_zero else "Total"
    rows.append(line(total, model.ss_total, shown.view.results.n - (not model.about_zero), None, Test()))

    notes: list[Span] = [f"The regression is tested at α = {short(model.alpha, 3)}. "]
    if terms:
        notes.append(
            Once(
                "The terms are in coded units. Each one's sum of squares is what would be lost if it alone "
                "were dropped, so they need not add up to that of the regression. "
            )
        )
    if split:
        notes.append(
            Once("Pure error is the scatter between repeats of one mix, and lack of fit is the rest. ")
        )
    columns = list(ANOVA_COLUMNS)
    if terms and (model.textbook or model.sd_trials):
        deciding = [p_value(model.tests["overall_f"].p, model.alpha)] + [
            p_value(
                model.factor_tests[name].p
                if name in model.factor_tests
                else model.coefficients[name].p_coded,
                levels.term_alpha,
            )
            for name, _ in terms
        ]
        columns.append(Column("p that decides"))
        rows = [[*row, p] for row, p in zip(rows, deciding + [""] * len(rows), strict=False)]
    kind = shown.view.observations.group_kind
    notes.append(overall.reason or why_tests_differ(model, kind))
    notes += [Once(f" {why_errors_differ(model, kind)}")] * bool(terms and model.textbook)
    caption = "Analysis of variance (ANOVA)" + ", term by term" * bool(terms)
    return Table(shown.label("anova"), caption, columns, rows, tuple(notes))


def _measures(shown: ModelView) -> Table:
    model, view = shown.model, shown.view
    results = view.results
    units = "groups" if view.observations.groups else "observations"
    folds = (
        f"leaving out each tenth of the {units}"
        if results.folds == 10
        else f"leaving out each of {results.folds} {units}"
    )
    rows: list[list[Text]] = [
        ["R²", share(model.r2), "Share of the variation about the mean that the model explains"],
        ["Adjusted R²", share(model.r2_adjusted), "The same, allowing for the number of coefficients"],
        ["Uncentred R²", share(model.r2_uncentred), "About zero; not comparable with R²"],
        ["Multiple correlation R", share(model.multiple_r), "The square root of R²; its test is the F test"],
        [
            "SER",
            shown.amount(model.ser) if model.ser is not None else BLANK,
            "Standard error of regression: the typical residual",
        ],
        *_batch_rows(shown),
        [
            "PRESS",
            number(model.press),
            "Predicted residual sum of squares: each observation is left out in turn",
        ],
        ["Predicted R²", share(model.r2_predicted), "R² with PRESS for the residual sum of squares"],
        [
            "Cross-validated error",
            view.amount(model.cv_rmse, 4) if model.cv_rmse is not None else BLANK,
            f"RMSE, {folds}{', choosing terms anew' if model.spec.chooses_terms else ''}",
        ],
        ["Cross-validated R²", share(model.r2_cv), "R² with the errors of that cross-validation"],
        [
            "AICc",
            number(model.aicc, 5),
            "Akaike's corrected criterion, for comparing candidates: lower is better",
        ],
        *_box_cox_rows(shown),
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
    noun = shown.view.observations.group_kind.noun
    return [
        ["Batch effect", between, f"Standard deviation of the error that all results of one {noun} share"],
        [f"Within a {noun}", shown.amount(batch.within_sd), "Standard deviation of each result's own error"],
    ]


def _box_cox_rows(shown: ModelView) -> list[list[Text]]:
    if not (found := shown.model.box_cox):
        return []
    own = shown.model.spec.scale.power
    fits = "fits about as well" if found.allows(own) else "fits less well"
    scale = "no transform (power 1)" if own == 1 else f"this model's power of {short(own)}"
    return [["Box–Cox power", fixed(found.power, 2), f"Best power of the response; {scale} {fits}"]]
