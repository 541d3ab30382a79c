"""What defines a family of models."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from adequa.families.forms import Form, LinearForm
from adequa.stats.arrays import Floats

if TYPE_CHECKING:
    from adequa.study.schema import ModelSpec


@dataclass(frozen=True)
class Family:
    kind: Literal["polynomial", "terms", "mixture", "curve", "given"]
    description: str  # may name keys of the model, as in {degree}
    build: Callable[["ModelSpec", list[str]], Form]  # from the model and the number columns that it reads
    size: Callable[["ModelSpec", int], int]  # its coefficients for k columns, without building them
    required_keys: tuple[str, ...] = ()
    optional_keys: tuple[str, ...] = ()
    start: Callable[[Floats, Floats], list[float]] | None = None  # a law's, from its one predictor and y

    @property
    def is_linear(self) -> bool:
        """Linear in its coefficients, so that it takes factors and can be pruned."""
        return self.kind not in ("curve", "given")


def form_of(spec: "ModelSpec", columns: list[str], levels: Mapping[str, Sequence[str]]) -> Form:
    """A model's terms, from its number columns and the levels of each factor."""
    form = spec.definition.build(spec, columns)
    return form.with_factors(levels, spec.by_factor) if isinstance(form, LinearForm) else form
