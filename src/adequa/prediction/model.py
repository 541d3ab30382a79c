"""The fitted model. It holds all that a prediction needs, and no row of the data."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from adequa.errors import InputError, suggestion
from adequa.families.forms import Form, columns_read, coordinates
from adequa.families.transforms import Transform
from adequa.prediction.intervals import ControlSpread, Spread
from adequa.prediction.region import Region
from adequa.records.details import Predictions
from adequa.records.results import Verdict
from adequa.records.table import Columns
from adequa.stats.arrays import Floats
from adequa.study.columns import weight_columns
from adequa.study.schema import ModelSpec


class Rival(Struct, frozen=True):
    """A candidate that predicts nearly as well. Where they disagree, the data leave the answer open."""

    spec: ModelSpec
    form: Form
    coded: Floats
    usual_gap: float  # its mean square over the fitted rows, for where the rival cannot predict

    def squared_gaps(self, columns: Columns, values: Floats, scale: Transform) -> Floats:
        numbers, labels = columns_read(self.form)
        if not (set(numbers) <= set(columns.numbers) and set(labels) <= set(columns.labels)):
            return np.full(columns.size, self.usual_gap)
        own = np.concatenate([each for _, each, _ in self.form.blocks(columns, self.coded)])
        gaps = scale.forward(self.spec.scale.back(own)) - values
        return np.where(np.isfinite(gaps), gaps**2, self.usual_gap)


class FittedModel(Struct, frozen=True):
    """One candidate, able to predict with intervals and to flag extrapolation."""

    name: str
    verdict: Verdict
    spec: ModelSpec
    form: Form
    coded: Floats  # the coefficients as `form` uses them
    region: Region
    spread: Spread | None  # None if the fit's own scatter says nothing about new mixes
    rivals: list[Rival]
    from_controls: ControlSpread | None  # what stands in for it then

    def needed_columns(self) -> tuple[list[str], list[str]]:
        """The number columns and the label columns without which there is no prediction or no interval."""
        return _united([columns_read(self.form), weight_columns(self.spec)])

    def useful_columns(self) -> tuple[list[str], list[str]]:
        """Those that sharpen the interval, or whose range can be checked, if they are given."""
        return _united([(self.spec.predictors or [], []), *(columns_read(own.form) for own in self.rivals)])

    def one_sided(self, assurance: float) -> "FittedModel":
        """The same model, with intervals each of whose ends holds with this chance."""
        spread, from_controls = (
            own and replace(own, tail=1 - assurance) for own in (self.spread, self.from_controls)
        )
        return replace(self, spread=spread, from_controls=from_controls)

    @np.errstate(all="ignore")
    def fitted(self, columns: Columns) -> tuple[Floats, Floats]:
        """The values on the scale of the fit, and their leverage."""
        values, leverage = np.full((2, columns.size), np.nan)
        for rows, own, block in self.form.blocks(columns, self.coded):
            values[rows], leverage[rows] = own, np.sum((self.region.root.T @ block) ** 2, axis=0)
        return values, leverage

    @np.errstate(all="ignore")
    def predict(self, columns: Columns, of_mean: bool = False, caution: float = 0) -> Predictions:
        """With a prediction interval for a new batch, or `of_mean` a confidence interval.

        `caution` widens it by that share of the confidence interval.
        """
        scale, spread = self.spec.scale, self.spread
        (values, leverage), half_width = self.fitted(columns), np.full(columns.size, np.nan)
        values[~np.isfinite(values) | self.region.lacks_a_level(columns)] = np.nan
        if spread:
            gaps = (rival.squared_gaps(columns, values, scale) for rival in self.rivals)
            doubt = sum(gaps, np.zeros(columns.size)) / max(len(self.rivals), 1)
            variances = spread.own_variance(columns)
            for rows, _, block in self.form.blocks(columns, self.coded):
                new = None if of_mean else variances[rows]
                half_width[rows] = spread.half_widths(block, values[rows], new, scale, doubt[rows])
                if caution:
                    half_width[rows] += caution * spread.half_widths(
                        block, values[rows], None, scale, doubt[rows]
                    )
        predicted, (low, high) = scale.back(values), scale.interval_back(values, half_width)
        if self.from_controls and not of_mean:
            reach = self.from_controls.half_widths(leverage, caution)
            low, high = predicted - reach, predicted + reach
        outside = self.region.excludes(coordinates(self.form, self.spec, columns), leverage)
        return Predictions(predicted, low, high, outside)

    @np.errstate(all="ignore")
    def differences(self, columns: Columns, others: Columns) -> tuple[Floats, Floats]:
        """Each row's prediction less that of the same row of `others`, and its confidence half-width."""

        def contrast(own: "FittedModel | Rival") -> tuple[Floats, Floats]:
            """With its derivatives by the coefficients, on the response's own scale."""
            ends = []
            for rows in (columns, others):
                _, values, blocks = zip(*own.form.blocks(rows, own.coded), strict=True)
                predicted = own.spec.scale.back(np.concatenate(values))
                ends.append((predicted, np.hstack(blocks) / own.spec.scale.slope_at(predicted)))
            return ends[0][0] - ends[1][0], ends[0][1] - ends[1][1]

        difference, slopes = contrast(self)
        if not self.spread:
            return difference, np.full(columns.size, np.nan)
        gaps = [np.nan_to_num(contrast(rival)[0] - difference) ** 2 for rival in self.rivals]
        doubt = sum(gaps, np.zeros(columns.size)) / max(len(gaps), 1)
        reach = self.spread.half_widths(slopes, difference, None, self.spec.scale, doubt)
        # A model without the column in which two mixes differ takes them to be alike, untested.
        return difference, np.where(slopes.any(0), reach, np.nan)


def _united(each: list[tuple[list[str], list[str]]]) -> tuple[list[str], list[str]]:
    numbers, labels = (list(dict.fromkeys(name for own in each for name in own[kind])) for kind in (0, 1))
    return numbers, labels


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
