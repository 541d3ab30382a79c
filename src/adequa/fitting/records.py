"""What the fit stage hands on."""

from typing import Any

from msgspec import Struct

from adequa.families.forms import Form, LinearForm
from adequa.records.findings import Finding
from adequa.stats.arrays import Floats
from adequa.study.schema import ModelSpec


class TermStep(Struct, frozen=True):
    """A term that was added or dropped, and the fit after that."""

    term: str
    p: float
    ss_residual: float
    df_residual: int


class Choice(Struct, frozen=True):
    """How a model's terms were chosen from the data."""

    start: "Fit"  # the full model that was pruned, or the linear one that was grown
    pool: LinearForm  # the terms that there were to choose from
    added: list[TermStep]
    dropped: list[TermStep]


class BatchEffect(Struct, frozen=True):
    """The error that the rows of a group share. `drift` and `vagueness` are those of `Freedom`."""

    ratio: float  # of its variance to `variance`
    variance: float  # within groups
    drift: float
    vagueness: float
    separable: bool  # the data can tell the two variances apart


class Fit(Struct, frozen=True, tag=True):
    """One candidate as fitted, with its rows."""

    spec: ModelSpec
    form: Form
    coded: Floats  # the coefficients as `form` uses them
    estimates: Floats  # the coefficients in natural units
    to_natural: Floats  # estimates = to_natural · coded
    triangle: Floats  # R of the coded columns, or of a curve's Jacobian, whitened
    plain_triangle: Floats  # the same without whitening
    natural_triangle: Floats  # and that for the columns in natural units
    fitted: Floats  # on the scale of the fit
    residuals: Floats  # all zero for an exact fit
    batch: BatchEffect | None
    choice: Choice | None = None

    @property
    def p(self) -> int:
        return self.spec.k + 1 if self.spec.k else len(self.coded)


class Failure(Struct, frozen=True, tag=True):
    """A candidate that could not be fitted."""

    spec: ModelSpec
    code: str
    values: dict[str, Any]

    @property
    def finding(self) -> Finding:
        return Finding(self.code, **self.values)


class Fits(Struct, frozen=True):
    """Every candidate of one response."""

    candidates: dict[str, Fit | Failure]
    not_tried: dict[str, Failure]  # default candidates that the data cannot carry, and why
    with_excluded: "Fits | None"


class NotEstimable(Exception):
    """Ends one candidate; the others still run."""

    def __init__(self, code: str, **values: Any) -> None:
        super().__init__(code)
        self.code, self.values = code, values
