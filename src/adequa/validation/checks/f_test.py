"""The F test that most checks end in, and the standards that the checks share."""

from typing import Any

from msgspec.structs import replace

from adequa.records.findings import Finding
from adequa.records.results import Test
from adequa.stats.distributions import f_critical, f_tail

STRICT_LEVEL = 0.01  # for the tests of shape and outliers: each is one more chance to fail a sound model
MATTERS_FROM = 1.05  # the scatter over what a fault's remedy would leave


def f_test(f: float, df1: int, df2: float, level: float, topic: str = "", **values: Any) -> Test:
    """An upper-tail F test. With a `topic`, it has a finding."""
    p = f_tail(f, df1, df2)
    finding = outcome(topic, p < level, **values) if topic else None
    df = [df1, round(df2) if abs(df2 - round(df2)) < 1e-6 else df2]
    return Test(float(f), df, p, f_critical(level, df1, df2), p < level, None, level, finding)


def weighed(test: Test, scatter: float, remedied: float) -> Test:
    """Says whether a fault that was found matters: on a large table, the slightest is significant."""
    if not test.reject:
        return test
    if scatter > MATTERS_FROM * remedied:
        return replace(test, matters=True)
    return replace(test, matters=False, finding=Finding("slight", gain=max(1 - remedied / scatter, 0)))


def outcome(topic: str, reject: bool, **values: Any) -> Finding:
    """TOPIC.found where a test rejects, and TOPIC.clear where it does not."""
    return Finding(f"{topic}.{'found' if reject else 'clear'}", **values)


def not_run(code: str, **values: Any) -> Test:
    return Test(reason=Finding(code, **values))
