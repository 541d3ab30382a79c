"""New mixes that are given as a lattice's pseudo components, X1, X2, ..., in place of real amounts."""

from dataclasses import replace

import msgspec
import numpy as np

from adequa.errors import InputError
from adequa.ingest.new_rows import NewRows
from adequa.stats.arrays import Floats
from adequa.study.columns import model_columns
from adequa.study.schema import ModelSpec

TYPED = 0.02  # what rounding the shares may do to their sum


def with_real_amounts(new: NewRows, chosen: ModelSpec) -> tuple[NewRows, dict[str, Floats]]:
    """The rows with each component derived from the vertices, and those amounts, if the table needs that."""
    study = new.study
    spec = next((own for own in (chosen, *study.models.values()) if own.vertices), None)
    if spec is None or not spec.vertices:
        return new, {}
    components = [name for name in model_columns(spec, study)[0] if name not in (spec.process or [])]
    shares = [f"X{index + 1}" for index in range(len(components))]
    needed = [name for name in model_columns(chosen, study)[0] if name in components]
    if all(map(new.has, needed or components)) or not all(map(new.has, shares)):
        return new, {}
    rows, given = new.read("the pseudo components", shares, [])
    total = np.sum([given.numbers[name] for name in shares], axis=0)
    if len(wrong := np.flatnonzero((np.abs(total - 1) > TYPED) & (np.abs(total / 100 - 1) > TYPED))):
        raise InputError(
            f"{new.table.grid.source}, row {rows[wrong[0]]}: the pseudo components add up to "
            f"{total[wrong[0]]:g}. Correct them, so that they add up to 1."
        )
    amounts = {
        name: "({}) / ({})".format(
            " + ".join(f"{amount!r} * {share}" for amount, share in zip(own, shares, strict=True)),
            " + ".join(shares),
        )
        for name, own in zip(components, zip(*spec.vertices, strict=True), strict=True)
    }
    new = replace(new, study=msgspec.structs.replace(study, derived=study.derived | amounts))
    real = new.read("the pseudo components", components, [])[1].numbers
    return new, {name: own.round(12) for name, own in real.items() if name not in new.names}
