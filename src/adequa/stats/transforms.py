"""Transforms of the response."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from adequa.stats.arrays import Floats


@dataclass(frozen=True)
class Transform:
    forward: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]
    log_slope: Callable[[Floats], Floats]  # ln |d forward / dy|, which puts a likelihood on the scale of y
    pattern: str


TRANSFORMS: dict[str | None, Transform] = {
    None: Transform(lambda y: y, lambda z: z, np.zeros_like, "{}"),
    "log": Transform(np.log, np.exp, lambda y: -np.log(y), "log({})"),
    "sqrt": Transform(
        np.sqrt, lambda z: np.maximum(z, 0) ** 2, lambda y: -np.log(2 * np.sqrt(y)), "sqrt({})"
    ),
    "inverse": Transform(lambda y: 1 / y, lambda z: 1 / z, lambda y: -2 * np.log(np.abs(y)), "1 / {}"),
}


def interval_back(transform: Transform, centre: Floats, half_width: Floats) -> tuple[Floats, Floats]:
    """The interval on the response's own scale. An end that lies past the pole of 1/y is NaN."""
    middle, low, high = (transform.back(centre + sign * half_width) for sign in (0, -1, 1))
    if transform is TRANSFORMS["inverse"]:
        low, high = high, low
    return np.where(low <= middle, low, np.nan), np.where(high >= middle, high, np.nan)
