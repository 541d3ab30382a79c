"""The default candidates by name, each a shape and its scales; and the formats of a new study."""

from adequa.study.schema import ModelSpec

SHAPES = {
    "linear": ModelSpec("linear"),
    "linear-pruned": ModelSpec("linear", prune=True),
    "interactions": ModelSpec("interactions"),
    "interactions-pruned": ModelSpec("interactions", prune=True),
    "quadratic": ModelSpec("quadratic"),
    "quadratic-pruned": ModelSpec("quadratic", prune=True),
    "grown": ModelSpec("quadratic", grow=True),
    "linear-by-factor": ModelSpec("linear", prune=True, by_factor=True),
    "quadratic-by-factor": ModelSpec("quadratic", prune=True, by_factor=True),
}
POLYNOMIALS = tuple(SHAPES)[:6]
LOG_AGE, LOG_X, LOG_Y = "-log-age", "-log-x", "-log-y"
# Each name that a default candidate can have, with its shape and its scales of predictors and response.
NAMES = {shape + x + y: (shape, x, y) for y in ("", LOG_Y) for x in ("", LOG_AGE, LOG_X) for shape in SHAPES}

FIRST_FORMATS = ["html", "pdf", "docx"]  # of a study that adequa writes
