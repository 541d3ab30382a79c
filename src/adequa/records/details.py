"""The row tables and curves behind a report's tables and figures, for the models printed in full."""

from msgspec import Struct

from adequa.records.experiment import Experiment, Source
from adequa.records.results import Coefficient
from adequa.stats.arrays import Floats, Mask


class RowTable(Struct, frozen=True):
    """One value for each fitted observation. All but `predicted` are on the scale of the fit."""

    total: float
    mean: float
    measured: Floats
    fitted: Floats
    residuals: Floats
    deviations: Floats  # from the mean
    whitened: Floats  # the residuals that are tested: weighted, and less the batch effect
    predicted: Floats  # `fitted` on the response's own scale
    leverage: Floats | None
    studentised: Floats | None
    cook: Floats | None
    flagged: Mask  # an outlier, a leverage of 1 or a Cook's distance above 1
    normal_quantiles: Floats  # in rising order, to set against the sorted residuals


class Predictions(Struct, frozen=True):
    """On the response's own scale. NaN where there is no interval."""

    predicted: Floats
    low: Floats
    high: Floats
    extrapolated: Mask


class Deviations(Struct, frozen=True):
    """Some values about their mean."""

    mean: float
    each: Floats
    ss: float
    variance: float | None


class ControlTable(Struct, frozen=True):
    predictions: Predictions
    difference: Floats
    percent: Floats
    # The workings of the t test and Fisher's test: of the differences, the observed and the predicted values.
    deviations: list[Deviations]


class Trace(Struct, frozen=True):
    """The model along one column, with the others held at a reference setting."""

    column: str
    x: Floats
    predictions: Predictions
    mean_low: Floats
    mean_high: Floats


class Surface(Struct, frozen=True):
    """The model over two columns, or over the three components of a mixture (`ternary`)."""

    columns: list[str]
    ternary: bool
    grid: Floats  # one row for each of `columns`
    predictions: Predictions
    points: Floats  # the data in the same coordinates


class Picture(Struct, frozen=True):
    """The model's predictions, ready to draw."""

    traces: list[Trace]
    surfaces: list[Surface]  # over the pairs that matter, the strongest first
    held: dict[str, float]  # the reference setting of the predictors that are not varied
    levels: dict[str, str]  # and of the factors
    mixture: bool


class Curve(Struct, frozen=True):
    """Points to join by a line."""

    x: Floats
    y: Floats


class Shares(Struct, frozen=True):
    """A mixture's shares or pseudo components."""

    names: list[str]
    fitted: Floats  # one line for each of `names`
    control: Floats | None
    decimals: int  # with which the equation still gives the predictions
    as_typed: bool  # the table's own columns add up to 1


class Lattice(Struct, frozen=True):
    """The points of a simplex lattice, corners first, and the coefficients that Scheffé's formulas give."""

    points: list[list[int]]  # the one or two corners that each blends
    rows: list[int]  # its observation
    betas: list[float]
    is_exact: bool  # no mix was rounded off its point, so these are the fitted coefficients


class Coding(Struct, frozen=True):
    """A coded predictor is its expression less the centre, over the half range."""

    letter: str
    expression: str
    centre: float
    half_range: float


class Coded(Struct, frozen=True):
    """A response surface in coded units."""

    codings: list[Coding]
    printed: str  # the right-hand side of its equation
    digits: int
    coefficients: dict[str, Coefficient]
    terms: dict[str, Source]  # the analysis of variance, under each term's name in actual units


class ModelDetail(Struct, frozen=True):
    """What the report needs, beyond results.json, to print one model in full."""

    rows: RowTable
    control: ControlTable | None
    picture: Picture | None
    f_density: Curve | None  # the density of log F when the model explains nothing
    beta_by_alpha: Curve | None
    shares: Shares | None
    box_cox: Curve | None  # −2 ln L, less its lowest value, against the power
    digits: int  # of the coefficients in the printed equation
    coded: Coded | None
    lattice: Lattice | None
    uncovered: dict[str, float | str] | None  # a setting within every limit, and yet beyond the data
    experiment: Experiment | None  # with the model that the report leads with
