"""Backward elimination without refitting, for one fit or for all the folds of a cross-validation at once."""

from dataclasses import dataclass

import numpy as np

from adequa.stats.arrays import Floats, Ints, Mask, row_blocks


@dataclass(frozen=True)
class Terms:
    """How the columns of a design form terms. A factor is one term with several columns."""

    columns: list[list[int]]
    testable: Mask  # not the intercept, nor a mixture's component
    contains: Mask  # [i, j]: term i contains term j

    def tested(self, retained: Mask) -> Mask:
        """The terms that must be significant, and may be pruned if they are not."""
        return (
            retained & self.testable & ~(retained.astype(np.float32) @ self.contains.astype(np.float32) > 0)
        )


@dataclass(frozen=True)
class Factorised:
    """A stack of fits. In each, coefficients = root · effects, and (XᵀX)⁻¹ = root · rootᵀ."""

    root: Floats
    effects: Floats
    ss_residual: Floats
    df_residual: Ints

    def coefficients(self) -> Floats:
        return (self.root @ self.effects[..., None])[..., 0]


@dataclass(frozen=True)
class Step:
    term: int
    p: float
    ss_residual: float
    df_residual: int


def prune(
    fits: Factorised, terms: Terms, alpha: float, trials: tuple[float, int] | None, exact_below: float
) -> tuple[Factorised, list[Step]]:
    """The pruned fits, and the steps of the first. `trials` is a variance and its degrees of freedom."""
    fits = Factorised(fits.root.copy(), fits.effects.copy(), fits.ss_residual.copy(), fits.df_residual.copy())
    widths = np.array([len(columns) for columns in terms.columns])
    padded = np.array([columns + [-1] * (widths.max() - len(columns)) for columns in terms.columns])
    retained = np.ones((len(fits.root), len(widths)), bool)
    steps: list[Step] = []
    while True:
        variance, df = trials or (fits.ss_residual / np.maximum(fits.df_residual, 1), fits.df_residual)
        can_test = (fits.df_residual > 0) & (fits.ss_residual > exact_below) | (trials is not None)
        open_terms = terms.tested(retained) & (can_test & (retained.sum(1) > 1))[:, None]
        with np.errstate(all="ignore"):
            f = extra_squares(fits, terms, open_terms) / widths / np.reshape(variance, (-1, 1))
        p = _p_of_weakest(f, open_terms, widths, np.broadcast_to(df, len(f)))
        worst = p.argmax(1)
        dropping = np.flatnonzero(p.max(1) >= alpha)
        if not len(dropping):
            return fits, steps
        retained[dropping, worst[dropping]] = False
        for columns in padded[worst[dropping]].T:
            _drop(fits, dropping[columns >= 0], columns[columns >= 0])
        if dropping[0] == 0:
            steps.append(
                Step(int(worst[0]), float(p[0].max()), float(fits.ss_residual[0]), int(fits.df_residual[0]))
            )


def extra_squares(fits: Factorised, terms: Terms, wanted: Mask) -> Floats:
    """By how much the residual sum of squares grows when each wanted term is dropped."""
    first = [columns[0] for columns in terms.columns]
    extra = (fits.coefficients() ** 2 / np.einsum("fij,fij->fi", fits.root, fits.root))[:, first]
    for term, columns in enumerate(terms.columns):
        if len(columns) > 1 and (among := wanted[:, term]).any():
            directions = np.linalg.qr(fits.root[among][:, columns].transpose(0, 2, 1))[0]
            extra[among, term] = np.sum((fits.effects[among, None] @ directions) ** 2, axis=(1, 2))
    return extra


def _p_of_weakest(f: Floats, open_terms: Mask, widths: Ints, df: Ints) -> Floats:
    """Tail areas are costly, and among terms of one width only the smallest F can go. The rest get −1."""
    from scipy import special  # a fit that prunes nothing need not wait for it

    p = np.full(f.shape, -1.0)
    every = np.arange(len(f))
    for width in set(widths.tolist()):
        rivals = np.where(open_terms & (widths == width), f, np.inf)
        # Balanced designs give ties. Rounding must not settle them: the later term goes.
        tied = rivals <= rivals.min(1, keepdims=True) * (1 + 1e-9) + 1e-18
        weakest = f.shape[1] - 1 - tied[:, ::-1].argmax(1)
        among = np.isfinite(rivals[every, weakest])
        p[among, weakest[among]] = special.fdtrc(width, df[among], rivals[among, weakest[among]])
    return p


def _drop(fits: Factorised, among: Ints, columns: Ints) -> None:
    """Holds one coefficient of each fit at zero, by projecting its direction out of the factorisation."""
    direction = np.zeros_like(fits.effects)  # zero leaves the other fits as they are, without copying any
    direction[among] = fits.root[among, columns]
    direction[among] /= np.linalg.norm(direction[among], axis=1, keepdims=True)
    lost = np.einsum("fi,fi->f", direction, fits.effects)
    np.subtract(fits.effects, lost[:, None] * direction, out=fits.effects)
    for rows in row_blocks(fits.root.shape[1], direction.size, at_least=1):
        block = fits.root[:, rows]
        block -= (block @ direction[..., None]) * direction[:, None]
    fits.ss_residual[among] += lost[among] ** 2
    fits.df_residual[among] += 1
