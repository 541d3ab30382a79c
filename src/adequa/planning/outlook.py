"""What a design can show. It counts mixes, as the analysis will: specimens and ages add no freedom."""

from itertools import combinations

import numpy as np
from msgspec import Struct

from adequa.planning.exchange import Terms, best_runs
from adequa.planning.models import coded_form, spec_of, term_rows
from adequa.planning.region import Region
from adequa.stats.arrays import Floats
from adequa.stats.least_squares import dependent_columns
from adequa.stats.power import detectable_r2
from adequa.validation.checks.f_test import STRICT_LEVEL

FURTHER_MIXES = (4, 8)
WHOLE_LEVERAGE = 1 - 1e-7
ALIKE = 0.99  # the cosine of two terms that the runs can hardly tell apart


class Reach(Struct, frozen=True):
    """What some fitted mixes can detect four times in five, in standard deviations between repeated mixes."""

    mixes: int
    df_residual: int
    df_pure_error: int
    mean_variance: float | None  # of a prediction, over the region
    effects: dict[str, float]  # from one end to the other of each setting, or of each trade of two parts
    bows: dict[str, float]  # how far the middle lies off the straight line between those ends


class Outlook(Struct, frozen=True):
    coefficients: int
    alpha: float  # of the tests of single terms
    bow_alpha: float  # a model without squares is tested for them at a level of its own
    planned: Reach
    larger: list[Reach]  # with a few more mixes, each where it does most good
    aliased: list[list[str]]  # terms of the quadratic that cannot be told apart
    irreplaceable: int  # mixes that the others cannot predict


def outlook(terms: Terms, fitted: Floats, model: str, alpha: float, random: np.random.Generator) -> Outlook:
    region = terms.region
    lacks_squares = not region.parts and model in ("linear", "interactions")
    so_far = Terms(terms.raw, region, region.columns(fitted))
    designs = [fitted, *(np.vstack([fitted, best_runs([so_far], n, random, 0.1)]) for n in FURTHER_MIXES)]
    planned, *larger = (_reach(terms, own, alpha, lacks_squares) for own in designs)
    return Outlook(
        terms.size,
        alpha,
        STRICT_LEVEL if lacks_squares else alpha,
        planned,
        larger,
        _aliased(region, fitted),
        int(np.sum(terms.leverage(fitted, fitted) > WHOLE_LEVERAGE)),
    )


def _reach(terms: Terms, fitted: Floats, alpha: float, lacks_squares: bool) -> Reach:
    rows, df, effects, bows = terms.at(fitted), len(fitted) - terms.size, {}, {}
    inverse, needed = terms.inverse(rows), _noncentrality(alpha, 1, df)
    lines = _lines(terms.region, fitted) if df else {}
    for name, (start, end) in lines.items():
        low, middle, high = terms.at(np.array([start, (start + end) / 2, end]))
        effect, bow = high - low, (high + low) / 2 - middle
        effects[name] = float(needed * effect @ inverse @ effect) ** 0.5
        if np.linalg.norm(bow) > 1e-2 * np.linalg.norm(effect):  # more than the rounding of real amounts
            bows[name] = float(needed * bow @ inverse @ bow) ** 0.5
    if lacks_squares:  # as the test of curvature: all the squares at once, as far as they raise the rank
        squares = (2 * (fitted - fitted.min(0)) / np.ptp(fitted, axis=0) - 1) ** 2
        unexplained = squares - rows @ inverse @ rows.T @ squares
        if 0 < (rank := int(np.linalg.matrix_rank(unexplained, tol=1e-6))) < df:
            needed = _noncentrality(STRICT_LEVEL, rank, df - rank)
            reached = np.sum([end - start for start, end in lines.values()], axis=0) / np.ptp(fitted, axis=0)
            each = zip(lines, reached.tolist(), np.linalg.norm(unexplained, axis=0).tolist(), strict=True)
            bows = {name: needed**0.5 * share**2 / length for name, share, length in each if length > 1e-6}
    repeats = len(fitted) - len(np.unique(fitted, axis=0))
    return Reach(len(fitted), df, repeats, terms.mean_variance(fitted), effects, bows)


def _noncentrality(alpha: float, df1: int, df2: int) -> float:
    """That at which the F test has power 0.8."""
    r2 = detectable_r2(alpha, 1, df1, df2) if df2 else 0
    return r2 / (1 - r2)


def _lines(region: Region, fitted: Floats) -> dict[str, Floats]:
    """The ends of each setting, with the others at their middle; and the longest trade of each two parts."""
    low, high, q, names = fitted.min(0), fitted.max(0), len(region.parts), list(region.limits)
    axes, centre, lines = np.eye(len(names)), (low + high) / 2, {}
    centre[:q] = fitted[:, :q].mean(0)
    for i, j in combinations(range(q), 2):
        back = np.minimum(fitted[:, i] - low[i], high[j] - fitted[:, j])
        forth = np.minimum(high[i] - fitted[:, i], fitted[:, j] - low[j])
        run = np.argmax((back + forth).round(9))
        through = np.append(fitted[run, :q], centre[q:])
        lines[f"{names[i]} for {names[j]}"] = through + np.outer([-back[run], forth[run]], axes[i] - axes[j])
    for i in range(q, len(names)):
        lines[names[i]] = centre + np.outer([low[i] - centre[i], high[i] - centre[i]], axes[i])
    for name, (start, end) in lines.items() if region.where else ():  # as far as the limits let it go
        line = region.centre + np.outer(np.linspace(-1, 1, 2001), end - start)
        lines[name] = line[region.allows(line)][[0, -1]]
    return lines


def _aliased(region: Region, fitted: Floats) -> list[list[str]]:
    """Terms that are all but one column in these runs, and then any others that depend on one another."""
    form = coded_form(spec_of("quadratic", region), region.settings, columns := region.columns(fitted), [])
    rows, groups = term_rows(form, columns), dict[int, list[str]]()
    rows[np.abs(rows) < 1e-9] = 0
    unit = rows / np.linalg.norm(rows, axis=0).clip(1e-300)
    for index, name in enumerate(form.names):
        twin = next((own for own in groups if abs(unit[:, own] @ unit[:, index]) > ALIKE), index)
        groups.setdefault(twin, []).append(name)
    distinct = np.vstack([unit[:, list(groups)], np.zeros((len(groups),) * 2)])
    tangled = [form.names[list(groups)[index]] for index in dependent_columns(distinct)]
    return [own for own in groups.values() if own[1:]] + [tangled] * bool(tangled)
