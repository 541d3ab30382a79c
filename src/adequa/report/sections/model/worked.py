"""The formulas of the fit and its tests: in symbols, with this study's numbers, and its result."""

import math
from collections.abc import Iterator

import numpy as np

from adequa.formatting import number, share, short
from adequa.records.results import Model
from adequa.report.document import Block, Formula, Paragraph, Span, Strong
from adequa.report.maths import Atom, Brackets, Maths, Row, Scripts, maths
from adequa.report.sections.model.coefficients import printed_coefficients
from adequa.report.sections.model.fit_tables import residual_order
from adequa.report.typeset import as_maths, figure, word, worked_line
from adequa.report.view import ModelView
from adequa.stats.arrays import Floats

SUMMED_IN_FULL = 5
MOST_BUILT_UP_FRACTIONS = 5  # with more coefficients, each t takes a single line
UNTESTED = {
    "intercept": "not needed for the verdict",
    "level": "tested with its factor",
}


def worked(shown: ModelView) -> Iterator[Block]:
    """Of several responses, only the first is worked here; each one's own report works it too."""
    model, n = shown.model, shown.view.results.n
    if not model.ss_residual or not shown.view.is_first:
        return
    yield shown.heading("Worked calculation", "worked")
    terms = (
        "coefficients" if model.about_zero else "predictors" if model.spec.column else "coefficients less one"
    )
    yield Paragraph(
        (
            f"Here y stands for {'the ' * bool(model.spec.transform)}{shown.scale}, ŷ for its prediction "
            "and ",
            maths(r"\bar{y}"),
            f" for its mean. There are n\u00a0=\u00a0{n:,} observations, and k\u00a0=\u00a0{model.df_model} "
            f"is the number of {terms}. SS is a sum of squares and MS a mean square. The values are those "
            "of ",
            shown.ref("residuals"),
            ".",
        )
    )
    if model.textbook:
        yield Paragraph(
            (
                "These are the textbook's steps. They do not decide here: see the note to ",
                shown.ref("anova"),
                ".",
            )
        )
    yield from _sums_of_squares(shown)
    yield from _measures(model, n)
    if model.plain_test("overall_f").statistic is not None:
        yield from _f_tests(model)
    yield from _t_tests(shown)


def _step(title: str, *more: Span) -> Paragraph:
    return Paragraph((Strong(title), *more), "lead-in")


def _sum_of_squares(opening: str, values: Floats, total: float | None) -> Formula:
    def squared(value: float) -> Maths:
        base = figure(value, 5)
        return Scripts(Brackets(base) if isinstance(base, Row) else base, sup=Atom("number", "2"))

    if len(values) > SUMMED_IN_FULL:
        return worked_line(opening + " = #0 + #1 + … + #2 = #3", *map(squared, values[[0, 1, -1]]), total)
    terms = " + ".join(f"#{index}" for index in range(len(values)))
    return worked_line(f"{opening} = {terms} = #{len(values)}", *map(squared, values), total)


def _about_mean(model: Model) -> str:
    return "SS_{mean}" if model.about_zero else "SS_{total}"


def _df(model: Model) -> str:
    return "{n - k}" if model.about_zero else "{n - k - 1}"


def _r2(value: float | None) -> Maths:
    """With enough decimals for 1 − R² to keep six digits."""
    if value is None or value < 0:
        return figure(value)
    lost = -math.floor(math.log10(1 - value)) - 1 if 0 < value < 1 else 0
    return Atom("number", share(value, min(6 + lost, 14)))


def _sums_of_squares(shown: ModelView) -> Iterator[Block]:
    model, rows, order = shown.model, shown.detail.rows, residual_order(shown)
    if len(order) < len(rows.measured):  # the sum runs on to a row that the table does not print
        order = np.append(order, np.abs(rows.residuals).argmin())
    yield _step("Mean")
    yield worked_line(
        r"\bar{y} = \frac{\sum y_j}{n} = \frac{#0}{#1} = #2", rows.total, shown.view.results.n, rows.mean
    )
    yield _step("Total sum of squares")
    yield _sum_of_squares(
        _about_mean(model) + r" = \sum (y_j - \bar{y})^2", rows.deviations[order], model.ss_about_mean
    )
    if model.about_zero:
        yield _sum_of_squares(r"SS_{total} = \sum {y_j}^2", rows.measured[order], model.ss_total)
    yield _step("Residual sum of squares")
    yield _sum_of_squares(
        r"SS_{residual} = \sum (y_j - \hat{y}_j)^2", rows.residuals[order], model.ss_residual
    )
    yield _step("Regression sum of squares")
    yield worked_line(
        "SS_{regression} = SS_{total} - SS_{residual} = #0 - #1 = #2",
        *(model.ss_total, model.ss_residual, model.ss_regression),
    )


def _measures(model: Model, n: int) -> Iterator[Block]:
    yield _step("Coefficient of determination")
    yield worked_line(
        r"R^2 = 1 - \frac{SS_{residual}}{" + _about_mean(model) + r"} = 1 - \frac{#0}{#1} = #2",
        *(model.ss_residual, model.ss_about_mean, _r2(model.r2)),
    )
    if not model.df_residual:
        yield Paragraph("With no residual degree of freedom, adjusted R², SER and F would divide by zero.")
        return
    yield _step("Adjusted R²")
    yield worked_line(
        r"R_{adj}^2 = 1 - \frac{n - 1}" + _df(model) + r" (1 - R^2) = 1 - \frac{#0}{#1} (1 - #2) = #3",
        *(n - 1, model.df_residual, _r2(model.r2), _r2(model.r2_adjusted)),
    )
    yield _step("Standard error of regression")
    yield worked_line(
        r"SER = \sqrt{\frac{SS_{residual}}" + _df(model) + r"} = \sqrt{\frac{#0}{#1}} = #2",
        *(model.ss_residual, model.df_residual, model.ser),
    )


def _f_tests(model: Model) -> Iterator[Block]:
    overall, alpha = model.plain_test("overall_f"), short(model.alpha, 3)
    yield _step("Mean squares")
    for name, symbols, values in (
        ("regression", "{k}", (model.ss_regression, model.df_model, model.ms_regression)),
        ("residual", _df(model), (model.ss_residual, model.df_residual, model.ms_residual)),
        (
            "total",
            "{n}" if model.about_zero else "{n - 1}",
            (model.ss_total, sum(overall.df), model.ms_total),
        ),
    ):
        yield worked_line(rf"MS_{name} = \frac{{SS_{name}}}{symbols} = \frac{{#0}}{{#1}} = #2", *values)
    decision, relation = ("significant", ">") if overall.reject else ("not significant", "≤")
    yield _step("F test", f": the model is {decision} at α = {alpha}.")
    yield worked_line(
        r"F = \frac{MS_{regression}}{MS_{residual}} = \frac{#0}{#1} = #2"
        + relation
        + "F_{critical}(#3) = #4",
        *(model.ms_regression, model.ms_residual, overall.statistic),
        *(word(f"{alpha}; {model.df_model}, {model.df_residual}"), overall.critical),
    )
    if model.tests["multiple_r"].statistic is not None and model.multiple_r is not None:
        same = f": R is {decision}. This is the same F again, not a second piece of evidence."
        yield _step("Multiple correlation", same)
        yield worked_line(r"R = \sqrt{R^2} = \sqrt{#0} = #1", _r2(model.r2), _r2(model.multiple_r))
        yield worked_line(
            r"F = \frac{R^2 (n - k - 1)}{(1 - R^2) k} = \frac{#0 × #1}{(1 - #0) × #2} = #3",
            *(_r2(model.r2), model.df_residual, model.df_model, overall.statistic),
        )


def _t_tests(shown: ModelView) -> Iterator[Block]:
    model, trials = shown.model, len(shown.view.part.study.extra_trials)
    symbol, spread, critical, df = "SER", model.ser, model.t_critical, model.df_residual
    if trials:
        symbol, spread, critical, df = "S_l", model.sd_trials, model.t_critical_trials, trials - 1
    tested = {name: each for name, each in printed_coefficients(shown).items() if each.role != "component"}
    tested = {name: each for name, each in tested.items() if shown.detail.coded or each.role != "contained"}
    if critical is None or not tested:
        return
    if trials:
        yield _step("Scatter of the extra trials", f", of which there are l = {trials}")
        source = r"S_l = \sqrt{\frac{\sum (y_i - \bar{y})^2}{l - 1}} = \sqrt{\frac{#0}{#1}} = #2"
        yield worked_line(source, model.ss_trials, df, spread)
    yield _step(
        "Each coefficient's t",
        *(
            f"{', in coded units' * bool(shown.detail.coded)}. Here ",
            maths("a_i"),
            " is the coefficient and ",
            maths("c_{ii}"),
            " is its diagonal element of ",
            maths("(X^T X)^{#0}", as_maths("−1")),
        ),
        ", X being the table of the terms' values. A term is significant if its t exceeds the critical one "
        "in size.",
    )
    level = short(shown.view.results.levels.term_alpha, 3)
    yield worked_line(r"t_i = \frac{a_i}{" + symbol + r" \sqrt{c_{ii}}}")
    yield worked_line("t_{critical}(#0) = #1", word(f"{level}; {df}"), critical)
    quotient = (
        r"\frac{#1}{#2 × \sqrt{#3}}" if len(tested) <= MOST_BUILT_UP_FRACTIONS else r"#1 / (#2 × \sqrt{#3})"
    )
    for name, each in tested.items():
        t = (each.t_trials if trials else each.t_textbook or each.t) or 0.0
        decision = UNTESTED.get(each.role) or ("significant" if abs(t) > critical else "not significant")
        if each.role == "contained" and abs(t) <= critical:
            decision = "not significant, but kept for a higher term"
        yield worked_line(
            f"t(#0) = {quotient} = #4 #5",
            *(word(name), as_maths(number(each.estimate, 5)), figure(spread, 5), figure(each.c_ii, 5)),
            *(as_maths(number(t)), word(f"\u2003({decision})")),
        )
