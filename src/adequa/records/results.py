"""What results.json holds. A number that cannot be computed is None."""

from typing import Literal

from msgspec import Struct

from adequa.records.findings import Sentence
from adequa.records.goals import Answer, Optimum
from adequa.study.schema import ModelSpec

FORMAT = 1
RULES = 3  # the edition of the methods: a change to a default, a test or a verdict rule raises it

Verdict = Literal["forecast", "decision", "inadequate", "untestable", "not_estimable"]
BEST_FIRST: tuple[Verdict, ...] = ("forecast", "decision", "untestable", "inadequate", "not_estimable")
FEWEST_CONTROLS = 3


class Test(Struct, frozen=True):
    """The one record of every test. One that cannot run has no statistic, and a reason."""

    statistic: float | None = None
    df: list[int | float] = []
    p: float | None = None
    critical: float | None = None
    reject: bool | None = None
    reason: Sentence | None = None
    level: float | None = None
    finding: Sentence | None = None  # what was found, where, and what to do about it
    matters: bool | None = None  # of a fault of shape or an outlier that was found: false if it is slight


class Reason(Struct, frozen=True):
    """Why a verdict is no better, or a note on a figure."""

    code: str
    text: Sentence


class Coefficient(Struct, frozen=True):
    estimate: float
    se: float | None = None
    t: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None
    vif: float | None = None
    p_coded: float | None = None
    se_trials: float | None = None
    t_trials: float | None = None
    p_trials: float | None = None
    se_robust: float | None = None
    c_ii: float | None = None  # the diagonal of the inverse of XᵀX
    t_coded: float | None = None  # the statistic behind p_coded
    # tested: must be significant; contained: a higher term holds it; level: its factor is tested instead
    role: Literal["intercept", "tested", "contained", "component", "level"] = "tested"
    df: float | None = None  # Satterthwaite's, with a batch effect
    t_coded_critical: float | None = None
    # With weights or a batch effect: what the formulas for equal, independent errors give.
    se_textbook: float | None = None
    t_textbook: float | None = None
    p_textbook: float | None = None


class Checklist(Struct, frozen=True):
    """Whether each of the four thesis criteria is met."""

    r2: bool | None = None
    r2_gap: bool | None = None
    ser: bool | None = None
    f: bool | None = None


class Rung(Struct, frozen=True):
    """The overall test and the verdict at one α of the ladder."""

    critical: float | None = None
    reject: bool | None = None
    beta: float | None = None
    verdict: Verdict | None = None


class Significance(Struct, frozen=True):
    """How the verdict depends on α, and what the F test could have found."""

    ladder: dict[str, Rung]
    confidence_reached: float | None = None
    detectable_r2: float | None = None
    power: float | None = None
    beta: float | None = None
    power_r2: float | None = None  # the declared R² that power and β refer to
    n_for_power: int | None = None  # observations that give power 0.8 there
    noise_passes_r2: float | None = None  # how often pure noise would pass the checklist's R²


class PruningStep(Struct, frozen=True):
    term: str
    p: float
    r2: float  # after the step
    ser: float | None


class Pruning(Struct, frozen=True):
    steps: list[PruningStep]
    unpruned_f: Test  # of the model that the choice started from
    added: list[PruningStep] = []  # the steps of a grown model, which come first


class Control(Struct, frozen=True):
    """How a model predicts the control rows, which it was not fitted to."""

    n: int
    rmse: float | None = None
    bias: float | None = None
    r2: float | None = None
    paired_t: Test = Test()
    variance_ratio: Test = Test()
    joint_f: Test = Test()
    equivalence: Test = Test()
    tracking: Test = Test()
    units: int | None = None  # how many of them are separate mixes
    leverage: float | None = None  # their mean
    rmse_bound: float | None = None  # the true error is below this, with 90% confidence


class Batch(Struct, frozen=True):
    """Standard deviations on the scale of the fit. `sd` is None if the groups cannot tell it."""

    sd: float | None
    within_sd: float


class BoxCox(Struct, frozen=True):
    """The best power of the response, and its 95% interval. An end beyond the powers tried is None."""

    power: float
    low: float | None
    high: float | None

    def allows(self, power: float) -> bool:
        return (self.low is None or self.low <= power) and (self.high is None or power <= self.high)


class Unseen(Struct, frozen=True):
    """What the data could not have detected."""

    text: Sentence
    bow: float | None = None  # in the response's unit
    along: str | None = None


class Refit(Struct, frozen=True):
    """A saturated model fitted again to its own and its control rows. It decides nothing."""

    n: int
    printed: str  # the right-hand side of its equation
    r2: float
    r2_adjusted: float | None
    ser: float | None
    overall_f: Test


class ClaimCheck(Struct, frozen=True):
    """A published figure beside the one that the data gives."""

    claimed: str
    recomputed: float | None
    agrees: bool | None
    allowance: float | None = None  # the gap that rounding can explain


class LackOfFit(Struct, frozen=True):
    ss_lack: float
    ss_pure: float
    ms_lack: float
    ms_pure: float


class Formula(Struct, frozen=True):
    """The fitted value, on the scale of the fit, in the language of a study's expressions."""

    helpers: dict[str, str]  # further columns, in order, such as a mixture's shares
    expression: str  # `#0`, `#1`, ... stand for the coefficients
    printed: str  # with the coefficients put in, to enough digits
    columns: list[str]  # the number columns that it reads


class Model(Struct, frozen=True):
    """All the results of one candidate."""

    spec: ModelSpec
    verdict: Verdict
    reasons: list[Reason]
    equation: str | None = None
    formula: Formula | None = None
    adequacy: Verdict | None = None
    checklist: Checklist = Checklist()
    terms: list[str] = []
    coefficients: dict[str, Coefficient] = {}
    df_model: int | None = None
    df_residual: int | None = None
    ss_regression: float | None = None
    ss_residual: float | None = None
    ss_total: float | None = None
    ms_regression: float | None = None
    ms_residual: float | None = None
    ms_total: float | None = None
    ss_about_mean: float | None = None  # ss_total, unless `intercept` is false
    r2: float | None = None
    r2_adjusted: float | None = None
    r2_uncentred: float | None = None
    multiple_r: float | None = None
    ser: float | None = None
    ser_response: float | None = None  # on the response's own scale: the checklist's SER
    press: float | None = None
    r2_predicted: float | None = None
    r2_cv: float | None = None
    cv_rmse: float | None = None
    aicc: float | None = None
    alpha: float | None = None
    t_critical: float | None = None
    t_critical_trials: float | None = None
    ss_trials: float | None = None
    sd_trials: float | None = None
    max_leverage: float | None = None
    significance: Significance | None = None
    tests: dict[str, Test] = {}
    factor_tests: dict[str, Test] = {}
    lack_of_fit: LackOfFit | None = None
    pruning: Pruning | None = None
    control: Control | None = None
    refit: Refit | None = None
    claims: dict[str, ClaimCheck] = {}
    claims_findings: list[Sentence] = []
    notes: list[Reason] = []  # why a figure is blank or approximate; these lower no verdict
    same_as: str | None = None  # an earlier candidate that spans the same model
    qualifies: bool = False
    verdict_with_excluded: Verdict | None = None
    batch: Batch | None = None
    textbook: dict[
        str, Test
    ] = {}  # with weights or a batch effect: tests as the analysis of variance gives them
    box_cox: BoxCox | None = None
    cv_rmse_fixed: float | None = None  # with the chosen terms taken as given
    unseen: Unseen | None = None  # for the models that are printed in full

    @property
    def about_zero(self) -> bool:
        """Its analysis of variance and F compare it with 0, and not with the mean."""
        return self.r2_uncentred is not None

    @property
    def chose_terms(self) -> bool:
        """Pruning or growing changed it, so that its p-values are after selection."""
        return bool(self.pruning and (self.pruning.steps or self.pruning.added))

    @property
    def is_judged_by_controls(self) -> bool:
        """It has a coefficient for every observation, and enough control mixes to give the verdict alone."""
        return bool(self.df_residual == 0 and self.control and self.control.n >= FEWEST_CONTROLS)

    def plain_test(self, name: str) -> Test:
        """The test that follows from the printed sums of squares."""
        return self.textbook.get(name) or self.tests[name]


class Quantity(Struct, frozen=True):
    """A predictor's unit and range."""

    unit: str | None
    min: float | None
    max: float | None


class Response(Struct, frozen=True):
    name: str
    unit: str | None
    mean: float
    min: float
    max: float


class Replicates(Struct, frozen=True):
    """How well the specimens of one batch agree."""

    cochran: Test
    averaged: bool
    batches: int | None = None
    repeatability: float | None = None  # pooled standard deviation within batches
    df: int | None = None
    strays: list[Sentence] = []


class Selection(Struct, frozen=True):
    """How the candidates were compared, and which are printed."""

    models_tried: int  # m in α/m
    ranked_by: Literal["cv_rmse", "control_rmse"]
    lead: str | None  # the model that page 1 is about
    in_full: list[str]  # the models printed in full, the lead first
    explanation: Sentence
    advice: list[Sentence] = []  # what to try next
    not_tried: dict[str, Sentence] = {}  # default candidates that the data cannot carry, and why


class Levels(Struct, frozen=True):
    """The significance levels and the error limit that were used."""

    term_alpha: float
    diagnostic_alpha: float
    ser_limit: float | None


class WithExcluded(Struct, frozen=True):
    """The outcome with the rows under `exclude` put back."""

    n: int
    recommended: str | None


class Results(Struct, frozen=True):
    """The results of one response."""

    format: int
    study: str
    response: Response
    predictors: dict[str, Quantity]
    factors: dict[str, list[str]]
    n: int
    settings: int
    folds: int
    recommended: str | None
    selection: Selection
    levels: Levels
    replicates: Replicates
    with_excluded: WithExcluded | None
    models: dict[str, Model]
    rules: int = 1
    groups: int | None = None  # declared, or inferred from the ages
    optimum: Optimum | None = None
    goals: dict[str, Answer] = {}  # with `responses`, they stand beside those


class CombinedResults(Struct, frozen=True):
    """The results of a study with `responses`."""

    format: int
    study: str
    responses: dict[str, Results]
    goals: dict[str, Answer] = {}


def results_file(name: str, parts: dict[str, Results], goals: dict[str, Answer]) -> Results | CombinedResults:
    """What the results.json at the top of a study's folder holds."""
    return parts[""] if "" in parts else CombinedResults(FORMAT, name, parts, goals)
