"""What the specimens of a batch say about the laboratory's own scatter."""

import numpy as np

from adequa.records.findings import Finding
from adequa.records.results import Replicates, Test
from adequa.records.table import Dataset, Specimens
from adequa.stats.arrays import Floats, Ints
from adequa.stats.distributions import f_critical, f_tail, t_critical
from adequa.validation.checks.f_test import STRICT_LEVEL, not_run, outcome

MOST_STRAYS_NAMED = 20


def replicates(dataset: Dataset, level: float) -> Replicates:
    specimens = dataset.specimens
    if specimens is None:
        return Replicates(not_run("cochran.no_repeats"), dataset.sampling.averages)
    counts = np.bincount(specimens.batches)
    deviations = (
        specimens.values - (np.bincount(specimens.batches, specimens.values) / counts)[specimens.batches]
    )
    deviations[np.abs(deviations) <= 1e-14 * np.abs(specimens.values)] = 0
    squares, df = np.bincount(specimens.batches, deviations**2).astype(float), len(deviations) - len(counts)
    return Replicates(
        _cochran(specimens, squares, counts, level),
        dataset.sampling.averages,
        batches=len(counts),
        repeatability=float(np.sqrt(squares.sum() / df)),
        df=df,
        strays=_strays(specimens, deviations, counts[specimens.batches], df),
    )


def _cochran(specimens: Specimens, squares: Floats, counts: Ints, level: float) -> Test:
    if counts.min() != counts.max() or len(counts) < 2:
        return not_run("cochran.unequal")
    if not squares.any():
        return not_run("cochran.identical")
    batches, df = len(counts), int(counts[0]) - 1
    g = float(squares.max() / squares.sum())
    critical = 1 / (1 + (batches - 1) / f_critical(level / batches, df, (batches - 1) * df))
    p = min(batches * f_tail((batches - 1) * g / max(1 - g, 1e-300), df, (batches - 1) * df), 1.0)
    row = specimens.row_number(int(np.argmax(specimens.batches == squares.argmax())))
    finding = outcome("cochran", g > critical, row=row)
    return Test(g, [df, batches], p, critical, g > critical, None, level, finding)


def _strays(specimens: Specimens, deviations: Floats, sizes: Ints, df: int) -> list[Finding]:
    """Specimens far from their batch, by the scatter of all others; and zeros, which were never loaded."""
    own = deviations**2 * sizes / np.maximum(sizes - 1, 1)
    stray = (specimens.values == 0) & (deviations < 0) & (specimens.values.min() >= 0)
    if df > 1:
        worst = np.zeros(specimens.batches.max() + 1)
        np.maximum.at(worst, specimens.batches, own)
        limit = t_critical(STRICT_LEVEL / (2 * np.sum(sizes > 1)), df - 1) ** 2
        others = np.maximum(deviations @ deviations - own, 0) / (df - 1)
        is_worst = own >= worst[specimens.batches] * (1 - 1e-9)
        stray |= (own > limit * others) & (others > 1e-12 * own) & is_worst & ((sizes > 2) | (deviations < 0))
    found = np.flatnonzero(stray)
    named = [
        _pair(specimens, i)
        if sizes[i] == 2
        else Finding(
            "stray",
            row=specimens.row_number(i),
            column=specimens.columns.levels[specimens.columns.codes[i]],
            value=specimens.values[i],
            others=specimens.values[i] - deviations[i] * sizes[i] / (sizes[i] - 1),
        )
        for i in found[np.argsort(-own[found].astype(np.float32), kind="stable")][:MOST_STRAYS_NAMED]
    ]
    return named + [Finding("stray.more", count=len(found) - len(named))] * (len(found) > len(named))


def _pair(specimens: Specimens, lower: int) -> Finding:
    """Of two that disagree, either may be the wrong one."""
    both = np.flatnonzero(specimens.batches == specimens.batches[lower])
    return Finding(
        "stray.pair",
        rows=specimens.rows[both].tolist(),
        columns=specimens.columns.take(both).texts(),
        values=specimens.values[both].tolist(),
    )
