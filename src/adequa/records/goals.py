"""What results.json says about which mix to make."""

from typing import Literal

from msgspec import Struct

from adequa.records.findings import Sentence

Setting = dict[str, float | str]  # each predictor and factor, in the units of the study's own columns


class Predicted(Struct, frozen=True):
    """A prediction with its interval, as `predict` gives them."""

    value: float | None
    low: float | None
    high: float | None
    extrapolated: bool = False  # only ever of a response that the goal does not name


class Mix(Struct, frozen=True):
    setting: Setting
    predicted: dict[str, Predicted]
    pseudo: dict[str, float] = {}  # X1, X2, ... of a lattice
    objective: float | None = None


class LimitCheck(Struct, frozen=True):
    """A limit, and what its left side comes to: for a response, at the one-sided prediction bound."""

    limit: str
    value: float | None
    assured: bool  # it names a response, and the assurance is above 0.5


class Answer(Struct, frozen=True):
    """The answer to one goal."""

    status: Literal["found", "infeasible", "no_model"]
    setting: Setting = {}
    objective: float | None = None
    predicted: dict[str, Predicted] = {}
    pseudo: dict[str, float] = {}
    question: Sentence = ""
    to_try: bool = False  # a model behind it is fit for decisions only
    weighed: Mix | None = None  # rounded as a laboratory would weigh it, and still within the limits
    limits: list[LimitCheck] = []  # at the weighed mix; if infeasible, the one that is not met
    nearest: Mix | None = None  # of an infeasible goal
    alternatives: list[Mix] = []  # other settings that hit a target
    inverse: dict[str, list[float | None]] = {}  # a target's interval in its one predictor; None is open
    alike: dict[str, list[float]] = {}  # the range of the settings that the data cannot tell from this one
    test_next: dict[str, Literal["higher", "lower"]] = {}  # where it lies on the edge of the data
    notes: list[Sentence] = []


class Goals(Struct, frozen=True):
    """The part of any results.json that answers the goals."""

    goals: dict[str, Answer] = {}


class Tested(Struct, frozen=True):
    """A mix that was made, and the mean of its results."""

    label: str
    setting: Setting
    measured: float


class Extremes(Struct, frozen=True):
    """The highest and the lowest prediction in the valid region, at one age if there are ages."""

    at: Setting
    highest: Answer
    lowest: Answer
    highest_tested: Tested
    lowest_tested: Tested


class Stationary(Struct, frozen=True):
    """Where a quadratic is level. On a ridge there is no one such place."""

    kind: Literal["peak", "trough", "saddle", "ridge"]
    setting: Setting
    inside: bool  # the data
    along: list[str] = []  # the predictors of which alone this is true, if others are straight or held


class Grade(Struct, frozen=True):
    grade: float
    characteristic: float  # the one-sided 95% prediction bound
    mix: Mix


class Optimum(Struct, frozen=True):
    """What is said of a recommended model without being asked."""

    extremes: list[Extremes]
    main: int  # which of them the rest is about: that of 28 days, or else of the latest age
    stationary: Stationary | None
    grades: list[Grade]
