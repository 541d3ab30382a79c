"""What the tests have in common."""

from adequa.records.results import Test
from adequa.stats.distributions import f_critical, f_tail

STRICT_LEVEL = 0.01  # for curvature, RESET and outliers: three more chances to fail a sound model
FITTED_ELSEWHERE = Test(reason="The predictions were made elsewhere, so the model's terms are not known.")


def f_test(
    f: float, df1: int, df2: int, level: float, found: str | None = None, clear: str | None = None
) -> Test:
    """An upper-tail F test, with the sentence for each outcome."""
    p = f_tail(f, df1, df2)
    reject = p < level
    return Test(
        float(f), [df1, df2], p, f_critical(level, df1, df2), reject, None, level, found if reject else clear
    )
