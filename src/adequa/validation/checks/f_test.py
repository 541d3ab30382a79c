"""The F test that most checks end in, and the level that the strict ones share."""

from typing import Any

from adequa.records.findings import Finding
from adequa.records.results import Test
from adequa.stats.distributions import f_critical, f_tail

STRICT_LEVEL = 0.01  # for curvature, RESET and outliers: three more chances to fail a sound model


def f_test(f: float, df1: int, df2: int, level: float, topic: str = "", **values: Any) -> Test:
    """An upper-tail F test. With a `topic`, it has a finding."""
    p = f_tail(f, df1, df2)
    finding = outcome(topic, p < level, **values) if topic else None
    return Test(float(f), [df1, df2], p, f_critical(level, df1, df2), p < level, None, level, finding)


def outcome(topic: str, reject: bool, **values: Any) -> Finding:
    """TOPIC.found where a test rejects, and TOPIC.clear where it does not."""
    return Finding(f"{topic}.{'found' if reject else 'clear'}", **values)


def not_run(code: str, **values: Any) -> Test:
    return Test(reason=Finding(code, **values))
