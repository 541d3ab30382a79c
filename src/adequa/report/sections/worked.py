"""Every formula of the two source texts: in symbols, with this study's numbers, and its result."""

import math
from collections.abc import Iterator

from adequa.formatting import number, share, short
from adequa.records.results import Model
from adequa.report.document import Block, Formula, Paragraph, Span, Strong, Text, spans
from adequa.report.maths import Atom, Brackets, Maths, Row, Scripts, maths
from adequa.report.sections.coefficients import printed_coefficients
from adequa.report.typeset import as_maths, figure, word
from adequa.report.view import ModelView
from adequa.stats.arrays import Floats

SUMMED_IN_FULL = 5
MOST_BUILT_UP_FRACTIONS = 12  # with more coefficients, each t takes a single line
UNTESTED = {
    "intercept": "does not count",
    "contained": "kept for a higher term",
    "level": "tested with its factor",
}


def worked(shown: ModelView) -> Iterator[Block]:
    model, n = shown.model, shown.view.results.n
    yield shown.heading("Worked calculation", "worked")
    yield Paragraph(
        (
            f"Here y stands for {shown.scale}, n = {n:,} is the number of observations and k = "
            f"{model.df_model}. The rows are those of ",
            shown.ref("residuals"),
            ". ",
            Strong("Mind the symbols:"),
            " the chapter's RSS is the regression sum of squares and its SSR the residual one, the "
            "reverse of common use.",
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


def _step(title: str, in_the_texts: Text, *more: Span) -> Paragraph:
    return Paragraph((Strong(title), " (", *spans(in_the_texts), ")", *more), "lead-in")


def _line(source: str, *values: float | Maths | None) -> Formula:
    """`#0`, `#1`, ... are the values. A negative one is bracketed, unless it is the last: the result."""
    parts: list[Maths] = []
    for index, value in enumerate(values):
        if isinstance(value, int):
            parts.append(Atom("number", str(value)))
        elif value is None or isinstance(value, float):
            parts.append(as_maths(number(value, 6)) if index == len(values) - 1 else figure(value))
        else:
            parts.append(value)
    return Formula(maths(source, *parts))


def _sum_of_squares(opening: str, values: Floats, total: float | None) -> Formula:
    def squared(value: float) -> Maths:
        base = figure(value, 5)
        return Scripts(Brackets(base) if isinstance(base, Row) else base, sup=Atom("number", "2"))

    if len(values) > SUMMED_IN_FULL:
        return _line(opening + " = #0 + #1 + … + #2 = #3", *map(squared, values[[0, 1, -1]]), total)
    terms = " + ".join(f"#{index}" for index in range(len(values)))
    return _line(f"{opening} = {terms} = #{len(values)}", *map(squared, values), total)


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
    model, rows = shown.model, shown.detail.rows
    yield _step("Mean", ("the chapter's ", maths(r"\bar{Y}")))
    yield _line(
        r"\bar{y} = \frac{\sum y_j}{n} = \frac{#0}{#1} = #2", rows.total, shown.view.results.n, rows.mean
    )
    yield _step("Total sum of squares", ("the chapter's TSS, the lecture's ", maths("Q")))
    yield _sum_of_squares(
        _about_mean(model) + r" = \sum (y_j - \bar{y})^2", rows.deviations, model.ss_about_mean
    )
    if model.about_zero:
        yield _sum_of_squares(r"SS_{total} = \sum {y_j}^2", rows.measured, model.ss_total)
    yield _step("Residual sum of squares", ("the chapter's SSR, the lecture's ", maths("Q_{res}")))
    yield _sum_of_squares(r"SS_{residual} = \sum (y_j - \hat{y}_j)^2", rows.residuals, model.ss_residual)
    yield _step("Regression sum of squares", ("the chapter's RSS, the lecture's ", maths("Q_R")))
    yield _line(
        "SS_{regression} = SS_{total} - SS_{residual} = #0 - #1 = #2",
        *(model.ss_total, model.ss_residual, model.ss_regression),
    )


def _measures(model: Model, n: int) -> Iterator[Block]:
    yield _step("Coefficient of determination", "chapter eq. 5.1, lecture eq. 2.18")
    yield _line(
        r"R^2 = 1 - \frac{SS_{residual}}{" + _about_mean(model) + r"} = 1 - \frac{#0}{#1} = #2",
        *(model.ss_residual, model.ss_about_mean, _r2(model.r2)),
    )
    if not model.df_residual:
        yield Paragraph("With no residual degree of freedom, adjusted R², SER and F would divide by zero.")
        return
    yield _step("Adjusted R²", "chapter eq. 5.2")
    yield _line(
        r"R_{adj}^2 = 1 - \frac{n - 1}" + _df(model) + r" (1 - R^2) = 1 - \frac{#0}{#1} (1 - #2) = #3",
        *(n - 1, model.df_residual, _r2(model.r2), _r2(model.r2_adjusted)),
    )
    yield _step("Standard error of regression", "chapter eq. 5.3")
    yield _line(
        r"SER = \sqrt{\frac{SS_{residual}}" + _df(model) + r"} = \sqrt{\frac{#0}{#1}} = #2",
        *(model.ss_residual, model.df_residual, model.ser),
    )


def _f_tests(model: Model) -> Iterator[Block]:
    overall, alpha = model.plain_test("overall_f"), short(model.alpha, 3)
    yield _step("Mean squares", "the chapter's MSR and MSE, lecture eqs. 2.13 to 2.15")
    for name, symbols, values in (
        ("regression", "{k}", (model.ss_regression, model.df_model, model.ms_regression)),
        ("residual", _df(model), (model.ss_residual, model.df_residual, model.ms_residual)),
        (
            "total",
            "{n}" if model.about_zero else "{n - 1}",
            (model.ss_total, sum(overall.df), model.ms_total),
        ),
    ):
        yield _line(rf"MS_{name} = \frac{{SS_{name}}}{symbols} = \frac{{#0}}{{#1}} = #2", *values)
    decision, relation = ("significant", ">") if overall.reject else ("not significant", "≤")
    yield _step("F test", "chapter eq. 5.5, lecture eq. 2.16", f": the model is {decision} at α = {alpha}.")
    yield _line(
        r"F = \frac{MS_{regression}}{MS_{residual}} = \frac{#0}{#1} = #2"
        + relation
        + "F_{critical}(#3) = #4",
        *(model.ms_regression, model.ms_residual, overall.statistic),
        *(word(f"{alpha}; {model.df_model}, {model.df_residual}"), overall.critical),
    )
    if model.tests["multiple_r"].statistic is not None and model.multiple_r is not None:
        same = f": R is {decision}. This is the same F again, not a second piece of evidence."
        yield _step("Multiple correlation", "lecture eq. 2.19", same)
        yield _line(r"R = \sqrt{R^2} = \sqrt{#0} = #1", _r2(model.r2), _r2(model.multiple_r))
        yield _line(
            r"F = \frac{R^2 (n - k - 1)}{(1 - R^2) k} = \frac{#0 × #1}{(1 - #0) × #2} = #3",
            *(_r2(model.r2), model.df_residual, model.df_model, overall.statistic),
        )


def _t_tests(shown: ModelView) -> Iterator[Block]:
    model, trials = shown.model, len(shown.view.part.study.extra_trials)
    symbol, spread, critical, df = "SER", model.ser, model.t_critical, model.df_residual
    if trials:
        symbol, spread, critical, df = "S_l", model.sd_trials, model.t_critical_trials, trials - 1
    tested = {name: each for name, each in printed_coefficients(shown).items() if each.role != "component"}
    if critical is None or not tested:
        return
    if trials:
        yield _step("Scatter of the extra trials", "lecture eq. 2.20")
        source = r"S_l = \sqrt{\frac{\sum (y_i - \bar{y})^2}{l - 1}} = \sqrt{\frac{#0}{#1}} = #2"
        yield _line(source, model.ss_trials, df, spread)
    yield _step(
        "Each coefficient's t",
        "lecture eq. 2.21",
        *(
            ", where ",
            maths("c_{ii}"),
            " is the coefficient's diagonal element of ",
            maths("(X^T X)^{#0}", as_maths("−1")),
        ),
        ". A term is significant if its t exceeds the critical one in size.",
    )
    level = short(shown.view.results.levels.term_alpha, 3)
    yield _line(r"t_i = \frac{a_i}{" + symbol + r" \sqrt{c_{ii}}}")
    yield _line("t_{critical}(#0) = #1", word(f"{level}; {df}"), critical)
    quotient = (
        r"\frac{#1}{#2 × \sqrt{#3}}" if len(tested) <= MOST_BUILT_UP_FRACTIONS else r"#1 / (#2 × \sqrt{#3})"
    )
    for name, each in tested.items():
        t = (each.t_trials if trials else each.t_textbook or each.t) or 0.0
        decision = UNTESTED.get(each.role) or ("significant" if abs(t) > critical else "not significant")
        yield _line(
            f"t(#0) = {quotient} = #4 #5",
            *(word(name), as_maths(number(each.estimate, 5)), figure(spread, 5), figure(each.c_ii, 5)),
            *(as_maths(number(t)), word(f": {decision}")),
        )
