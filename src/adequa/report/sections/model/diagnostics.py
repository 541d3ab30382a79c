"""The checks of the residuals."""

from collections.abc import Iterator

from adequa.report.document import Block, Once
from adequa.report.figures.box_cox import box_cox_plot
from adequa.report.figures.residuals import residual_plots
from adequa.report.sections.table_shapes import tests_table
from adequa.report.view import ModelView


def diagnostics(shown: ModelView) -> Iterator[Block]:
    """Left out where there are no residuals to check."""
    if not shown.model.ss_residual or not shown.model.df_residual:
        return
    tests = {
        name: test for name, test in shown.model.tests.items() if name not in ("overall_f", "multiple_r")
    }
    if not shown.view.results.factors:
        del tests["factor_slopes"]
    if not shown.view.part.study.extra_trials:
        del tests["reproducibility"]
    yield shown.heading("Checks of the residuals", "diagnostics")
    yield from tests_table(
        shown.label("checks"),
        "Checks of the residuals",
        tests,
        Once(
            "Any finding in bold needs attention. Reproducibility, lack of fit, curvature, RESET, unequal "
            "slopes, outliers and clustered errors can lower the verdict; the rest inform. A fault is "
            "slight, and lowers nothing, if the SER is within 5% of what its remedy would leave. A check "
            "that finds nothing is no proof: it may lack the power."
        ),
    )
    yield residual_plots(shown)
    yield from box_cox_plot(shown)
