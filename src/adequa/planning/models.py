"""The model that a design is made for."""

import numpy as np
from msgspec.structs import replace

from adequa.families.family import form_of
from adequa.families.forms import Form, LinearForm
from adequa.planning.region import Region
from adequa.records.table import Columns
from adequa.stats.arrays import Floats
from adequa.study.schema import ModelSpec


def spec_of(model: str, region: Region) -> ModelSpec:
    """Parts with lower limits are modelled in the pseudo components that those limits leave."""
    if not (q := len(region.parts)):
        return ModelSpec("polynomial", degree=3) if model == "cubic" else ModelSpec(model)
    corners = region.from_unit(np.eye(len(region.limits)))[:q, :q].round(12).tolist()
    vertices = region.vertices or (corners if region.bounds[0, :q].any() else None)
    return ModelSpec("scheffe", order=model, vertices=vertices, process=region.settings[q:] or None)


def coded_form(spec: ModelSpec, names: list[str], columns: Columns, factors: list[str]) -> LinearForm:
    """With each variable that may be shifted running from −1 to 1 over these rows."""
    form = form_of(spec, names, {name: columns.labels[name].present() for name in factors})
    assert isinstance(form, LinearForm)
    variables = list(form.variables)
    for index, values in form.values(columns).items():
        if variables[index].centred and (span := float(np.ptp(values))):
            variables[index] = replace(variables[index], centre=values.min() + span / 2, scale=span / 2)
    return replace(form, variables=variables)


def term_rows(form: Form, columns: Columns, coefficients: Floats | None = None) -> Floats:
    """A row for each mix. Those of a curve are its derivatives at these coefficients."""
    at = np.zeros(len(form.names)) if coefficients is None else coefficients
    return np.hstack([np.empty((len(at), 0)), *(block for _, _, block in form.blocks(columns, at))]).T
