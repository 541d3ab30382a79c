"""The fitted model. It holds all that a prediction needs, and no row of the data."""

import numpy as np
from msgspec import Struct

from adequa.errors import InputError, suggestion
from adequa.families.forms import Form, coordinates
from adequa.prediction.region import Region
from adequa.records.details import Predictions
from adequa.records.results import Verdict
from adequa.records.table import Columns
from adequa.stats.arrays import Floats
from adequa.study.schema import ModelSpec


class FittedModel(Struct, frozen=True):
    name: str
    verdict: Verdict
    spec: ModelSpec
    form: Form
    coded: Floats  # the coefficients as `form` uses them
    region: Region
    reach: float | None  # t times the SER; None if the fit has no scatter

    @np.errstate(all="ignore")
    def predict(self, columns: Columns, of_mean: bool = False) -> Predictions:
        """With a prediction interval, or `of_mean` a confidence interval."""
        values, leverage = np.empty(columns.size), np.empty(columns.size)
        for rows, own, block in self.form.blocks(columns, self.coded):
            values[rows], leverage[rows] = own, np.sum((self.region.root.T @ block) ** 2, axis=0)
        values[~np.isfinite(values) | self.region.lacks_a_level(columns)] = np.nan
        half_width = (self.reach or np.nan) * np.sqrt(leverage + (not of_mean))
        low, high = self.spec.scale.interval_back(values, half_width)
        outside = self.region.excludes(coordinates(self.form, self.spec.predictors or [], columns), leverage)
        return Predictions(self.spec.scale.back(values), low, high, outside)


class FittedModels(Struct, frozen=True):
    """The candidates of one response: what models.zip holds for each."""

    study: str
    recommended: str | None
    models: dict[str, FittedModel]
    failures: dict[str, str]  # the candidates that could not be fitted, and why

    def choose(self, name: str | None) -> FittedModel:
        """The named model, or else the recommended one. A model that failed is never used unasked."""
        name, known = name or self.recommended, [*self.models, *self.failures]
        if name is None:
            problem = f"no model of {self.study} is recommended. To predict anyway, name a model."
            raise InputError(f"{problem} {suggestion('', known)}", key="--model")
        if name in self.failures:
            raise InputError(f"the model '{name}' could not be fitted. {self.failures[name]}", key="--model")
        if name not in self.models:
            raise InputError(f"{self.study} has no model '{name}'. {suggestion(name, known)}", key="--model")
        return self.models[name]
