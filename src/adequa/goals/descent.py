"""From one start to the nearest optimum, by SciPy's SLSQP, and then to its last digits by Newton's method."""

import numpy as np

from adequa.goals.problem import LEAST_DESIRABLE, TOLERANCE, Problem
from adequa.goals.trial import Trial
from adequa.stats.arrays import Floats

STEP, CURVATURE_STEP = 1e-5, 1e-4
ACTIVE = 1e-6  # a margin or a bound that is this near is one that the optimum rests on
FLAT = 1e-4  # less curvature than this is a ridge, along which a point stays where it is
STALLED = 1e-2
MOST_ITERATIONS, NEWTON_STEPS = 80, 3


class Descent:
    """Moves the free numbers of a point, and the levels of any wishes. The point's choices stay."""

    def __init__(self, problem: Problem, start: Floats) -> None:
        self.problem, self.size = problem, problem.space.size
        self.choices = start[self.size :]
        levels = problem.levels(Trial.at(problem.space, start))[:, 0] if problem.wishes else np.empty(0)
        self.start = np.concatenate([start[: self.size], np.nan_to_num(levels, nan=LEAST_DESIRABLE)])
        self.low = np.concatenate([np.zeros(self.size), np.full(len(levels), LEAST_DESIRABLE)])
        self.margins = self.gaps = slice(0)
        self._last: tuple[bytes, Floats, Floats] = (b"", np.empty(0), np.empty(0))

    def nearest_optimum(self) -> Floats:
        from scipy.optimize import minimize

        if not self.size:
            return self.choices
        slopes = self._at(self.start)[1]
        constraints = []
        for kind, rows in (("ineq", self.margins), ("eq", self.gaps)):
            # An equation that no step can change, as one on a value that is held, would be singular.
            moving = np.arange(len(slopes))[rows]
            moving = moving[np.abs(slopes[rows]).max(axis=1) > 1e-8] if kind == "eq" else moving
            slack = 1e-10 * (kind == "ineq")
            if len(moving):
                constraints.append(
                    {
                        "type": kind,
                        "fun": lambda z, own=moving, slack=slack: self._at(z)[0][own] + slack,
                        "jac": lambda z, own=moving: self._at(z)[1][own],
                    }
                )
        found = minimize(
            lambda z: self._at(z)[0][0],
            self.start,
            jac=lambda z: self._at(z)[1][0].copy(),
            bounds=[(low, 1) for low in self.low],
            constraints=constraints,
            method="SLSQP",
            options={"ftol": 1e-9, "maxiter": MOST_ITERATIONS},
        )
        self.start = np.clip(found.x, self.low, 1) if np.isfinite(found.x).all() else self.start
        values = self._at(self.start)[0]
        missed = max([0, *-values[self.margins], *np.abs(values[self.gaps])])
        # SLSQP can stall just outside a curved limit.
        return self.polished() if TOLERANCE < missed < STALLED else self._point(self.start)

    def polished(self) -> Floats:
        """Solves the conditions for an optimum, so that machines agree on more digits than SLSQP gives."""
        z = np.where(
            self.start < self.low + ACTIVE, self.low, np.where(self.start > 1 - ACTIVE, 1, self.start)
        )
        free = np.flatnonzero((z > self.low) & (z < 1))
        steps = np.where(z[free] < 0.5, CURVATURE_STEP, -CURVATURE_STEP)
        active = None
        for _ in range(NEWTON_STEPS if len(free) else 0):
            values, slopes = self._with_slopes(np.vstack([z, z + steps[:, None] * np.eye(len(z))[free]]))
            slopes = slopes[:, :, free]
            if active is None:
                rows = np.arange(values.shape[1])
                active = np.append(rows[self.margins][values[0, self.margins] < ACTIVE], rows[self.gaps])
            inverse = np.linalg.pinv(slopes[0, active], rtol=1e-6) * (
                np.abs(slopes[0, active]).max(initial=0) > 1e-8
            )
            lagrangian = slopes[:, 0] - np.einsum("a,paf->pf", slopes[0, 0] @ inverse, slopes[:, active])
            hessian = (lagrangian[1:] - lagrangian[0]) / steps[:, None]
            along = np.eye(len(free)) - inverse @ slopes[0, active]
            curvatures, directions = np.linalg.eigh(along @ (hessian + hessian.T) / 2 @ along)
            curved = directions[:, curvatures > FLAT]
            move = -inverse @ values[0, active] - curved @ (
                lagrangian[0] @ curved / curvatures[curvatures > FLAT]
            )
            z[free] = np.clip(z[free] + move, self.low[free], 1)
            if np.abs(move).max() < 1e-10:
                break
        return self._point(z)

    def _point(self, z: Floats) -> Floats:
        return np.concatenate([np.clip(z[: self.size], 0, 1), self.choices])

    def _at(self, z: Floats) -> tuple[Floats, Floats]:
        if self._last[0] != z.tobytes():
            values, slopes = self._with_slopes(np.clip(z, self.low, 1)[None])
            self._last = z.tobytes(), values[0], slopes[0]
        return self._last[1:]

    def _with_slopes(self, centres: Floats) -> tuple[Floats, Floats]:
        """The cost, margins and gaps at each centre, and their slopes, from one trial of all the points.

        Each slope is that of a parabola through three points, none of which leaves the bounds.
        """
        count, n = centres.shape
        first = np.where(centres > 1 - STEP, -2.0, np.where(centres < self.low + STEP, 2.0, -1.0))
        second = np.where(centres > 1 - STEP, -1.0, 1.0)
        moved = (centres[:, None] + STEP * own[:, :, None] * np.eye(n) for own in (first, second))
        z = np.concatenate([centres[:, None], *moved], axis=1).reshape(-1, n)
        points = np.hstack([z[:, : self.size], np.tile(self.choices, (len(z), 1))])
        scores = self.problem.scores(Trial.at(self.problem.space, points), points, z[:, self.size :].T)
        self.margins, self.gaps = slice(1, 1 + len(scores.margins)), slice(1 + len(scores.margins), None)
        table = np.vstack(scores).reshape(-1, count, 2 * n + 1)
        one, other = table[:, :, 1 : n + 1] - table[:, :, :1], table[:, :, n + 1 :] - table[:, :, :1]
        slopes = (one * second / first - other * first / second) / (STEP * (second - first))
        return table[:, :, 0].T, slopes.transpose(1, 0, 2)
