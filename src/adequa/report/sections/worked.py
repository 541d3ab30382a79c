"""Every formula of the two source texts: in symbols, with this study's numbers, and its result."""

import math
from collections.abc import Iterator

from adequa.formatting import number, share, short
from adequa.records.results import Model
from adequa.report.document import Block, Formula, Paragraph, Strong, Text
from adequa.report.maths import Atom, Maths, maths
from adequa.report.sections.coefficients import printed_coefficients
from adequa.report.typeset import as_maths, figure, word
from adequa.report.view import ModelView

SUMMED_IN_FULL = 6


def worked(shown: ModelView) -> Iterator[Block]:
    model, n = shown.model, shown.view.results.n
    yield shown.heading("Worked calculation", "worked")
    yield Paragraph(
        (
            f"Here y is the {shown.scale}, n = {n:,} is the number of observations and k = {model.df_model}. The rows are "
            "those of ", shown.ref("residuals"), ". ", Strong("Mind the symbols:"),
            " the chapter's RSS is the regression sum of squares and its SSR the residual one, the reverse of common use.",
        )
    )  # fmt: skip
    yield from _sums_of_squares(shown)
    yield from _measures(model, n)
    if model.tests["overall_f"].statistic is not None:
        yield from _f_tests(model)
    yield from _t_tests(shown)


def _step(title: str, symbols: str, *more: Text) -> Paragraph:
    return Paragraph(
        (
            Strong(title),
            f" ({symbols})",
            *(span for text in more for span in ((text,) if isinstance(text, str) else text)),
        ),
        "lead-in",
    )


def _line(source: str, *values: float | Maths | None) -> Formula:
    """`#0`, `#1`, ... are the values. A negative one is bracketed, unless it is the last, which is the result."""
    parts: list[Maths] = []
    for index, value in enumerate(values):
        if isinstance(value, int):
            parts.append(Atom("number", str(value)))
        elif value is None or isinstance(value, float):
            parts.append(as_maths(number(value, 6)) if index == len(values) - 1 else figure(value))
        else:
            parts.append(value)
    return Formula(maths(source, *parts))


def _sums_of_squares(shown: ModelView) -> Iterator[Block]:
    model, rows, n = shown.model, shown.exhibit.rows, shown.view.results.n

    def squares(values: list[float]) -> tuple[str, list[Maths]]:
        terms = [figure(value, 5) for value in (values if n <= SUMMED_IN_FULL else [*values[:2], values[-1]])]
        terms = [maths("(#0)", term) if isinstance(term, type(maths(""))) else term for term in terms]
        source = [f"{{#{index}}}^2" for index in range(len(terms))]
        return " + ".join(source if n <= SUMMED_IN_FULL else [*source[:2], "…", source[2]]), terms

    yield _step("Mean", "Ȳ in the chapter")
    yield _line(r"\bar{y} = \frac{\sum y_j}{n} = \frac{#0}{#1} = #2", rows.total, n, rows.mean)
    yield _step("Total sum of squares", "the chapter's TSS, the lecture's Q")
    source, terms = squares(
        [*rows.deviations[:SUMMED_IN_FULL].tolist(), *([float(rows.deviations[-1])] * (n > SUMMED_IN_FULL))]
    )
    name = "total" if model.spec.intercept else "mean"
    yield _line(
        rf"SS_{{{name}}} = \sum (y_j - \bar{{y}})^2 = {source} = #{len(terms)}", *terms, model.ss_about_mean
    )
    if not model.spec.intercept:
        yield _line(r"SS_{total} = \sum y_j^2 = #0", model.ss_total)
    yield _step("Residual sum of squares", "the chapter's SSR, the lecture's Q res")
    source, terms = squares(
        [*rows.residuals[:SUMMED_IN_FULL].tolist(), *([float(rows.residuals[-1])] * (n > SUMMED_IN_FULL))]
    )
    yield _line(
        rf"SS_{{residual}} = \sum (y_j - \hat{{y}}_j)^2 = {source} = #{len(terms)}", *terms, model.ss_residual
    )
    yield _step("Regression sum of squares", "the chapter's RSS, the lecture's Q R")
    yield _line(
        "SS_{regression} = SS_{total} - SS_{residual} = #0 - #1 = #2",
        model.ss_total,
        model.ss_residual,
        model.ss_regression,
    )


def _r2(value: float | None) -> Maths:
    """With enough decimals for 1 − R² to keep five digits."""
    lost = -math.floor(math.log10(1 - value)) - 1 if value is not None and 0 < value < 1 else 0
    return figure(value) if value is None or value < 0 else Atom("number", share(value, min(6 + lost, 14)))


def _df(model: Model) -> str:
    return "n - k - 1" if model.spec.intercept else "n - k"


def _measures(model: Model, n: int) -> Iterator[Block]:
    total = "SS_{total}" if model.spec.intercept else "SS_{mean}"
    yield _step("Coefficient of determination", "chapter eq. 5.1, lecture eq. 2.18")
    yield _line(
        rf"R^2 = 1 - \frac{{SS_{{residual}}}}{{{total}}} = 1 - \frac{{#0}}{{#1}} = #2",
        model.ss_residual,
        model.ss_about_mean,
        _r2(model.r2),
    )
    if not model.df_residual:
        yield Paragraph(
            "No residual degree of freedom is left, so the formulas for adjusted R², SER and F divide by zero."
        )
        return
    yield _step("Adjusted R²", "chapter eq. 5.2")
    yield _line(
        rf"R_{{adj}}^2 = 1 - \frac{{n - 1}}{{{_df(model)}}} (1 - R^2) = 1 - \frac{{#0}}{{#1}} (1 - #2) = #3",
        n - 1, model.df_residual, _r2(model.r2), _r2(model.r2_adjusted),
    )  # fmt: skip
    yield _step("Standard error of regression", "chapter eq. 5.3")
    yield _line(
        rf"SER = \sqrt{{\frac{{SS_{{residual}}}}{{{_df(model)}}}}} = \sqrt{{\frac{{#0}}{{#1}}}} = #2",
        model.ss_residual,
        model.df_residual,
        model.ser,
    )


def _f_tests(model: Model) -> Iterator[Block]:
    overall, df = model.tests["overall_f"], _df(model)
    yield _step("Mean squares", "the chapter's MSR and MSE, lecture eqs. 2.13 to 2.15")
    yield _line(
        r"MS_{regression} = \frac{SS_{regression}}{k} = \frac{#0}{#1} = #2",
        model.ss_regression,
        model.df_model,
        model.ms_regression,
    )
    yield _line(
        rf"MS_{{residual}} = \frac{{SS_{{residual}}}}{{{df}}} = \frac{{#0}}{{#1}} = #2",
        model.ss_residual,
        model.df_residual,
        model.ms_residual,
    )
    df_total = sum(overall.df)
    yield _line(
        rf"MS_{{total}} = \frac{{SS_{{total}}}}{{{'n - 1' if model.spec.intercept else 'n'}}} = \frac{{#0}}{{#1}} = #2",
        model.ss_total, df_total, model.ms_total,
    )  # fmt: skip
    decision = "significant" if overall.reject else "not significant"
    yield _step(
        "F test",
        "chapter eq. 5.5, lecture eq. 2.16",
        f": the model is {decision} at α = {short(model.alpha, 3)}.",
    )
    yield _line(
        r"F = \frac{MS_{regression}}{MS_{residual}} = \frac{#0}{#1} = #2" + (" > " if overall.reject else " ≤ ") + "F_{critical}(#3) = #4",
        model.ms_regression, model.ms_residual, overall.statistic, word(f"{short(model.alpha, 3)}; {overall.df[0]}, {overall.df[1]}"), overall.critical,
    )  # fmt: skip
    if model.tests["multiple_r"].statistic is not None and model.multiple_r is not None:
        yield _step(
            "Multiple correlation",
            "lecture eq. 2.19",
            f": R is {decision}. This is the same F again, not a second piece of evidence.",
        )
        yield _line(r"R = \sqrt{R^2} = \sqrt{#0} = #1", _r2(model.r2), _r2(model.multiple_r))
        yield _line(
            r"F = \frac{R^2 (n - k - 1)}{(1 - R^2) k} = \frac{#0 × #1}{(1 - #0) × #2} = #3",
            _r2(model.r2), model.df_residual, model.df_model, overall.statistic,
        )  # fmt: skip


def _t_tests(shown: ModelView) -> Iterator[Block]:
    model, trials = shown.model, shown.view.part.study.extra_trials
    by_trials = model.sd_trials is not None
    spread, critical = (
        (model.sd_trials, model.t_critical_trials) if by_trials else (model.ser, model.t_critical)
    )
    tested = {name: each for name, each in printed_coefficients(shown).items() if each.role != "component"}
    if critical is None or not tested:
        return
    if by_trials:
        yield _step("Scatter of the extra trials", "lecture eq. 2.20")
        yield _line(
            r"S_l = \sqrt{\frac{\sum (y_i - \bar{y})^2}{l - 1}} = \sqrt{\frac{#0}{#1}} = #2",
            model.ss_trials,
            len(trials) - 1,
            spread,
        )
    yield _step(
        "Each coefficient's t", "lecture eq. 2.21", ": a coefficient a is significant where |t| exceeds the critical t. ",
        (maths("c_{ii}"), " is its diagonal element of the inverse of ", maths("X^T X"), "."),
    )  # fmt: skip
    level = short(shown.view.results.levels.term_alpha, 3)
    yield _line(
        r"t_i = \frac{a_i}{" + ("S_l" if by_trials else "SER") + r" \sqrt{c_{ii}}} #0 t_{critical}(#1) = #2",
        word(",   "), word(f"{level}; {len(trials) - 1 if by_trials else model.df_residual}"), critical,
    )  # fmt: skip
    for name, each in tested.items():
        t = (each.t_trials if by_trials else each.t) or 0.0
        remark = {
            "intercept": "does not count",
            "contained": "kept for a higher term",
            "level": "tested with its factor",
        }
        decision = remark.get(each.role) or ("significant" if abs(t) > critical else "not significant")
        yield _line(
            r"t(#0) = #1 / (#2 × \sqrt{#3}) = #4 #5",
            word(name), as_maths(number(each.estimate, 5)), figure(spread, 5), figure(each.c_ii, 5), as_maths(number(t)), word(f": {decision}"),
        )  # fmt: skip
