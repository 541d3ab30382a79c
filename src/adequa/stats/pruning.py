"""Backward elimination, for one fit or for all the folds of a cross-validation at once."""

from dataclasses import dataclass

import numpy as np

from adequa.stats.arrays import SMALL_MATRIX, Floats, Ints, Mask
from adequa.stats.moments import Moments
from adequa.stats.reml import Solved, solve
from adequa.stats.satterthwaite import wald
from adequa.stats.terms import Terms

BEYOND_DOUBT = 1e-30  # a wide term with such a p is costly to test, and is not tested at each further step
WIDE = 50


@dataclass(frozen=True)
class Criterion:
    """What a term is tested against."""

    alpha: float
    trials: tuple[float, int] | None  # a variance from extra trials, and its degrees of freedom
    exact_below: float  # a residual sum of squares up to here is rounding, and tests nothing


@dataclass(frozen=True)
class Step:
    """A term that was dropped or added."""

    term: int
    p: float
    coefficients: Floats  # of all columns, once the step is made


def prune(
    moments: Moments, terms: Terms, retained: Mask, criterion: Criterion
) -> tuple[Floats, Mask, list[Step]]:
    """The coefficients of each pruned fit, the terms that each retains, and the steps of the first."""
    retained, steps, guess = retained.copy(), [], None
    while True:
        fits = solve(moments, retained[:, terms.term_of], guess)
        # A fresh fit follows every step where the batch effect could change much, and else shrinks the work.
        width, guess = fits.columns.shape[1], fits.ratio
        most = max(1, width // 16) if moments.has_groups else max(64, width // 2)
        sweep, before = Sweep(fits, terms, criterion), retained.sum(1)
        steps += _eliminate(sweep, retained, most)
        made = int((before - retained.sum(1)).max())
        # A last fresh fit gives back the digits that the steps cost, but a large one is not worth its time.
        if not made or (made < most and not moments.has_groups and width - sweep.drops > SMALL_MATRIX):
            return (
                fits.on_all_columns(sweep.coefficients, len(terms.term_of)) * retained[:, terms.term_of],
                retained,
                steps,
            )


def _eliminate(sweep: "Sweep", retained: Mask, most: int) -> list[Step]:
    terms, steps = sweep.terms, []
    holders, doubted = terms.holders(retained), terms.testable.copy()
    for _ in range(most):
        p = sweep.p_values(retained & doubted & (holders == 0) & (retained.sum(1, keepdims=True) > 1))
        highest = p.max(1, keepdims=True)
        dropping = np.flatnonzero(highest >= sweep.criterion.alpha)
        if not len(dropping):
            break
        doubted[sweep.wide] &= ~np.all((p[:, sweep.wide] >= 0) & (p[:, sweep.wide] < BEYOND_DOUBT), axis=0)
        worst = _last(p >= highest * (1 - 1e-9))[dropping]
        retained[dropping, worst] = False
        holders[dropping] -= terms.contains[worst]
        sweep.drop(dropping, worst)
        if dropping[0] == 0:
            coefficients = sweep.fits.on_all_columns(sweep.coefficients, len(terms.term_of))[0]
            steps.append(Step(int(worst[0]), float(highest[0, 0]), coefficients))
    return steps


def _last(tied: Mask) -> Ints:
    """Balanced designs give ties. Rounding must not settle them: the later term goes."""
    return tied.shape[1] - 1 - tied[:, ::-1].argmax(1)


class Sweep:
    """A stack of fits whose terms can be dropped. A step computes only the column that it needs."""

    def __init__(self, fits: Solved, terms: Terms, criterion: Criterion) -> None:
        self.fits, self.terms, self.criterion = fits, terms, criterion
        count, width = fits.coefficients.shape
        self.tables = np.arange(count)[:, None]
        self.places = np.zeros((count, len(terms.term_of)), np.int64)
        self.places[self.tables, fits.columns] = np.arange(width)
        self.leading = self.places[:, [columns[0] for columns in terms.columns]]
        self.single, self.wide = terms.widths == 1, np.flatnonzero(terms.widths >= WIDE)
        self.several = [np.flatnonzero(terms.widths == own) for own in set(terms.widths.tolist()) - {1}]
        self.coefficients, self.variances = (
            fits.coefficients.copy(),
            np.einsum("fii->fi", fits.inverse).copy(),
        )
        self.ss, self.df = fits.ss_residual.copy(), fits.freedom.residual.copy()
        self.lost, self.drops = np.zeros((count, min(width, 64), width)), 0  # inverse − lostᵀ·lost is current
        self.own_df = None
        if fits.slopes is not None:
            each = fits.freedom.df(np.einsum("fii->fi", fits.slopes) / self.variances)
            self.own_df = each[self.tables, self.leading]

    @np.errstate(all="ignore")
    def p_values(self, wanted: Mask) -> Floats:
        """The p of the wanted terms that could be the weakest. The others get −1."""
        from scipy.special import fdtrc  # a fit that prunes nothing need not wait for it

        trials = self.criterion.trials
        if not trials:
            wanted = wanted & ((self.df > 0) & (self.ss > self.criterion.exact_below))[:, None]
        squares = (self.coefficients**2 / self.variances)[self.tables, self.leading]
        df1, df2 = np.ones(squares.shape), np.empty(squares.shape)
        if self.own_df is None:  # tail areas are costly, and of single columns only the smallest F can go
            rivals = np.where(wanted & self.single, squares, np.inf)
            wanted = wanted & (~self.single | (rivals <= rivals.min(1, keepdims=True) * (1 + 1e-9) + 1e-18))
            df2[:] = np.inf if trials else self.df[:, None]
        else:
            df2[:] = self.own_df
        for alike in self.several:
            if len(alike := alike[wanted[:, alike].any(0)]):
                squares[:, alike], df1[:, alike], own = self._joint(alike, wanted[:, alike])
                df2[:, alike] = df2[:, alike] if own is None else own
        variance = trials[0] / (1 + self.fits.ratio) if trials else self.ss / self.df
        f = (squares / variance[:, None])[wanted]
        found = fdtrc(df1[wanted], np.minimum(df2[wanted], trials[1] if trials else np.inf), f)
        p = np.full(squares.shape, -1.0)
        # A term that cannot be tested is not shown to matter.
        p[wanted] = np.where(np.isnan(found), 1 - 1e-6 * np.nan_to_num(f / (1 + f)), found)
        return p

    def _joint(self, alike: Ints, wanted: Mask) -> tuple[Floats, Floats, Floats | None]:
        places = self.places[:, np.array([self.terms.columns[term] for term in alike])]
        tables, width = self.tables[..., None], places.shape[-1]
        cells = tables[..., None], places[..., None], places[..., None, :]
        lost = self.lost[:, : self.drops].transpose(0, 2, 1)[tables, places]
        blocks = self.fits.inverse[cells] - lost @ lost.swapaxes(-1, -2)
        blocks[~wanted] = np.eye(width)
        values = self.coefficients[tables, places][..., None]
        if self.fits.slopes is None:
            return np.sum(values * np.linalg.solve(blocks, values), (-1, -2)) / width, np.array(width), None
        root = np.linalg.inv(np.linalg.cholesky(blocks))
        slopes = root @ self.fits.slopes[cells] @ root.swapaxes(-1, -2)
        return wald((root @ values)[..., 0], slopes, self.fits.freedom)

    def drop(self, among: Ints, dropped: Ints) -> None:
        """Holds one term of each of these fits at zero."""
        widths = self.terms.widths[dropped]
        for index in range(widths.max()):
            own = among[widths > index]
            columns = [self.terms.columns[term][index] for term in dropped[widths > index].tolist()]
            self._drop_column(own, self.places[own, columns])

    def _drop_column(self, among: Ints, places: Ints) -> None:
        if self.drops == self.lost.shape[1]:
            self.lost = np.concatenate([self.lost, np.zeros_like(self.lost)], axis=1)
        lost = self.lost[:, : self.drops]
        overlaps = np.zeros((len(lost), 1, self.drops))  # zero leaves the other fits alone, without a copy
        overlaps[among, 0] = lost[among, :, places]
        column = self.fits.inverse[among, places] - (overlaps @ lost)[among, 0]
        size = np.sqrt(column[np.arange(len(among)), places])
        column /= size[:, None]
        effect = self.coefficients[among, places] / size
        self.coefficients[among] -= effect[:, None] * column
        self.variances[among] -= column**2
        self.lost[among, self.drops] = column
        self.ss[among] += effect**2
        self.df[among] += 1
        self.drops += 1
