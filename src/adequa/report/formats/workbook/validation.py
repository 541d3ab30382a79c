"""The validation of one model, as live formulas from the residuals to the decision."""

from scipy.special import fdtrc

from adequa.records.results import Model
from adequa.report.formats.workbook.data import DataSheet
from adequa.report.formats.workbook.rows import RowsSheet
from adequa.report.formats.workbook.sheets import Book, Live
from adequa.report.formats.workbook.steps import Steps
from adequa.report.formats.workbook.terms import TermsSheet
from adequa.report.inputs import AnalysedResponse
from adequa.report.vocabulary import why_tests_differ

MET = {True: "met", False: "not met"}
SIGNIFICANT = {True: "significant", False: "not significant"}
CAPPED = (
    "There are too many rows to write out, so the sums of squares are copied. The steps after them are live."
)
CANCELLING = (
    "A step differs because the terms of this model cancel beyond the 15 digits that a spreadsheet keeps. "
    "adequa fits in coded units, which avoids that: the values in results.json are the ones to use."
)


def model_sheets(
    book: Book, stem: str, part: AnalysedResponse, name: str, data: DataSheet, control: DataSheet | None
) -> None:
    model, label = part.results.models[name], f"{stem} {name}".strip()
    called = f"{stem}: model {name}" if stem else f"Model {name}"
    steps = Steps(book.sheet(label, "checks", f"{called}: the validation, step by step"))
    terms = None
    if model.terms:
        terms = TermsSheet(book.sheet(label, "terms", f"{called}: coefficients and their t tests"), model)
    rows = RowsSheet(
        book.sheet(label, "rows", f"{called}: fitted values and residuals"), data, terms, model, part
    )
    rows.add_residuals(float(part.details[name].rows.measured.mean()))

    _sums(steps, rows, model)
    _measures(steps, rows, model)
    _f_test(steps, model, part)
    _checklist(steps, model, part)
    if terms and "ser" in steps.cells:
        terms.add_tests(steps.elsewhere("ser"), steps.elsewhere("df_residual"))
    if control and model.control and model.control.rmse is not None:
        sheet = book.sheet(label, "control", f"{called}: predictions for the control observations")
        _control(steps, RowsSheet(sheet, control, terms, model, part), model)
    steps.heading("Verdict")
    steps.add("verdict", "Verdict", "also weighs the report's further evidence", model.verdict)
    for reason in model.reasons:
        steps.remark(reason.text)
    if not steps.all_agree:
        steps.remark(CANCELLING)


def _summed(
    steps: Steps, rows: RowsSheet, name: str, title: str, how: str, live: Live, value: float | None
) -> None:
    if rows.is_whole:
        steps.add(name, title, how, live, value, rows.model.ss_about_mean or 1)
    else:
        steps.add(name, title, how, value or 0.0)


def _sums(steps: Steps, rows: RowsSheet, model: Model) -> None:
    n, intercept = rows.data.observations.n, not model.about_zero
    steps.heading("Counts")
    if rows.is_whole:
        steps.add("n", "Observations, n", "counted", rows.total("COUNT", "measured"), n)
    else:
        steps.add("n", "Observations, n", "", n)
    how = "k + 1, as the study declares" if model.spec.column else "fitted"
    steps.add("p", "Coefficients, p", how, (model.df_model or 0) + intercept)
    how, df_model = ("p − 1", "p - 1") if intercept else ("p, as there is no intercept", "p")
    steps.add("df_model", "Regression degrees of freedom", how, steps.of(df_model), model.df_model)
    steps.add("df_residual", "Residual degrees of freedom", "n − p", steps.of("n - p"), model.df_residual)

    steps.heading(
        "Sums of squares" + (f", after the {model.spec.transform} transform" if model.spec.transform else "")
    )
    if not rows.is_whole:
        steps.remark(CAPPED)
    spread, total = rows.total("SUM", "spread"), "Total sum of squares"
    if intercept:
        _summed(steps, rows, "total", total, "Σ(y − ȳ)²", spread, model.ss_total)
        steps.cells["spread"] = steps.cells["total"]
    else:
        _summed(
            steps, rows, "spread", "Sum of squares about the mean", "Σ(y − ȳ)²", spread, model.ss_about_mean
        )
        _summed(
            steps, rows, "total", total, "Σy², about zero", rows.total("SUMSQ", "measured"), model.ss_total
        )
    squares = rows.total("SUM", "squared")
    _summed(steps, rows, "residual", "Residual sum of squares", "Σ(y − ŷ)²", squares, model.ss_residual)
    explained, scale = steps.of("total - residual"), model.ss_total or 1
    steps.add(
        "regression", "Regression sum of squares", "total − residual", explained, model.ss_regression, scale
    )


def _measures(steps: Steps, rows: RowsSheet, model: Model) -> None:
    steps.heading("Measures of fit")
    variation = model.ss_about_mean or 1
    for name, title, how, expression, scale in [
        ("r2", "R²", "1 − residual / Σ(y − ȳ)²", "1 - residual / spread", 1),
        ("r2_uncentred", "Uncentred R²", "1 − residual / total", "1 - residual / total", 1),
        (
            "r2_adjusted",
            "Adjusted R²",
            "1 − (1 − R²)(n − 1) / (n − p)",
            "1 - (1 - r2) * (n - 1) / df_residual",
            1,
        ),
        ("multiple_r", "Multiple correlation, R", "√R²", "sqrt(abs(r2))", 1000),
        (
            "ms_regression",
            "Regression mean square",
            "regression / its degrees of freedom",
            "regression / df_model",
            variation,
        ),
        ("ms_residual", "Residual mean square", "residual / (n − p)", "residual / df_residual", variation),
        (
            "ser",
            "Standard error of regression, SER",
            "√(residual mean square)",
            "sqrt(ms_residual)",
            variation**0.5,
        ),
    ]:
        if (recorded := getattr(model, name)) is not None:
            steps.add(name, title, how, steps.of(expression), recorded, scale)
    if model.spec.transform and model.ser_response is not None:
        title = "SER on the response's own scale"
        errors, df = rows.total("SUM", "error"), steps.cells["df_residual"]
        content = Live(f"SQRT({errors.formula}/{df.formula})", (float(errors.value) / float(df.value)) ** 0.5)
        how, size = "√(Σ(value − predicted)² / (n − p))", float(abs(rows.data.observations.response).max())
        if rows.is_whole:
            steps.add("ser_response", title, how, content, model.ser_response, size)
        else:
            steps.add("ser_response", title, how, model.ser_response)


def _f_test(steps: Steps, model: Model, part: AnalysedResponse) -> None:
    test = model.plain_test("overall_f")
    steps.heading("Overall F test")
    if test.statistic is None or test.critical is None or model.alpha is None:
        steps.remark(test.reason or "")
        return
    steps.add("alpha", "Significance level, α", "set before the test", model.alpha)
    f = steps.of("ms_regression / ms_residual")
    steps.add("f", "F", "regression mean square / residual mean square", f, test.statistic)
    alpha, cell, first, second = (
        steps.cells[name].formula for name in ("alpha", "f", "df_model", "df_residual")
    )
    critical = Live(f"_xlfn.F.INV.RT({alpha},{first},{second})", test.critical)
    steps.add("critical", "Critical F", "the upper α point of the F distribution", critical, test.critical)
    # F is negative for a model that does worse than the mean, and Excel refuses that.
    chance = float(fdtrc(model.df_model, model.df_residual, max(float(f.value), 0)))
    p = Live(f"_xlfn.F.DIST.RT(MAX({cell},0),{first},{second})", chance)
    steps.add("p_value", "p", "the chance of so large an F from noise", p, test.p, 1e-3)
    decision = steps.either("f", ">", "critical", SIGNIFICANT[True], SIGNIFICANT[False])
    steps.add(
        "decision", "Decision", "significant if F > critical F", decision, SIGNIFICANT[bool(test.reject)]
    )
    if model.textbook:
        steps.remark(why_tests_differ(model, part.dataset.fitted.group_kind))


def _checklist(steps: Steps, model: Model, part: AnalysedResponse) -> None:
    criteria, checklist = part.study.criteria, model.checklist
    steps.heading("Checklist")

    def item(name: str, title: str, sign: str, limit: float | None, met: bool | None) -> None:
        if met is not None and limit is not None:
            steps.add("limit", f"Limit for {title}", "", limit)
            how = f"{title} {sign.replace('<=', '≤')} its limit"
            steps.add(
                "met",
                f"Check of {title}",
                how,
                steps.either(name, sign, "limit", MET[True], MET[False]),
                MET[met],
            )

    item("r2", "R²", ">", criteria.r2, checklist.r2)
    if checklist.r2_gap is not None:
        steps.add("gap", "Gap", "R² − adjusted R²", steps.of("r2 - r2_adjusted"))
    item("gap", "the gap", "<=", criteria.r2_gap, checklist.r2_gap)
    ser = "ser_response" if model.spec.transform else "ser"
    item(ser, "the SER", "<=", part.results.levels.ser_limit, checklist.ser)


def _control(steps: Steps, rows: RowsSheet, model: Model) -> None:
    assert model.control
    rows.add_differences()
    if rows.is_whole:
        size, square = float(abs(rows.data.observations.response).max()), rows.total("AVERAGE", "squared")
        steps.heading("Control observations")
        bias = rows.total("AVERAGE", "difference")
        steps.add("bias", "Bias", "mean of d = observed − predicted", bias, model.control.bias, size)
        rmse = Live(f"SQRT({square.formula})", float(square.value) ** 0.5)
        steps.add("rmse", "Root mean square error", "√(mean of d²)", rmse, model.control.rmse, size)
