"""What the fit stage hands on."""

from typing import Any

from msgspec import Struct

from adequa.families.forms import Form
from adequa.records.findings import Finding
from adequa.stats.arrays import Floats
from adequa.study.schema import ModelSpec


class Dropped(Struct, frozen=True):
    term: str
    p: float
    ss_residual: float
    df_residual: int


class Fit(Struct, frozen=True, tag=True):
    spec: ModelSpec
    form: Form
    coded: Floats  # the coefficients as `form` uses them
    estimates: Floats  # the coefficients in natural units
    to_natural: Floats  # estimates = to_natural · coded
    triangle: Floats  # R of the coded columns, or of a curve's Jacobian
    natural_triangle: Floats  # the same for the columns in natural units
    fitted: Floats  # on the scale of the fit
    residuals: Floats  # all zero for an exact fit
    unpruned: "Fit | None" = None
    dropped: list[Dropped] = []

    @property
    def p(self) -> int:
        return self.spec.k + 1 if self.spec.k else len(self.coded)


class Failure(Struct, frozen=True, tag=True):
    spec: ModelSpec
    code: str
    values: dict[str, Any]

    @property
    def finding(self) -> Finding:
        return Finding(self.code, **self.values)


class Fits(Struct, frozen=True):
    candidates: dict[str, Fit | Failure]
    not_tried: dict[str, Failure]  # default candidates that the data cannot carry, and why
    with_excluded: "Fits | None"


class NotEstimable(Exception):
    """Ends one candidate; the others still run."""

    def __init__(self, code: str, **values: Any) -> None:
        super().__init__(code)
        self.code, self.values = code, values
