"""Every key of a study file. The reader, the JSON Schema and the audit record all follow these types."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct

from adequa.families import FAMILIES
from adequa.families.family import Family
from adequa.families.mixtures import ORDERS
from adequa.families.transforms import TRANSFORMS, UNTRANSFORMED, Transform
from adequa.study.data_source import DataSource
from adequa.study.goal_keys import Goal
from adequa.study.loads import LoadKey, LoadTest, load_test

Level = Annotated[float, Meta(gt=0, lt=0.5, description="a probability, such as 0.05 for 5%")]
Share = Annotated[float, Meta(gt=0, lt=1, description="a share, such as 0.9 for 90%")]
Positive = Annotated[float, Meta(gt=0)]
Count = Annotated[int, Meta(ge=1)]

if TYPE_CHECKING:
    FamilyName = str
    OrderName = str
    TransformName = str
else:
    FamilyName, OrderName, TransformName = Literal[*FAMILIES], Literal[*ORDERS], Literal[*TRANSFORMS]
Claim = Literal[
    "ss_regression", "ss_residual", "ss_total", "ser", "r2", "r2_adjusted", "f", "f_critical", "p"
]
Format = Literal["html", "pdf", "docx", "latex", "xlsx", "figures", "bundle"]


class Keys(Struct, frozen=True, forbid_unknown_fields=True):
    """A mapping in a study file."""

    pass


class Exclusion(Keys, frozen=True):
    """Rows left out on purpose, by their `id` or by the spreadsheet's row number."""

    reason: str
    id: str | None = None
    row: Count | None = None
    part: str | None = None  # of a stack, as the report names it


class AlphaRule(Keys, frozen=True):
    """Derives the significance level from the cost of each kind of error."""

    rule: Literal["minimise", "balance"]
    r2: Share = 0.5
    cost_ratio: Positive = 1.0
    prior_odds: Positive = 1.0
    min: Level = 0.001
    max: Level = 0.2


class Criteria(Keys, frozen=True):
    """The limits of the checklist, and the bias that control mixes may show."""

    r2: Share = 0.9
    r2_gap: Positive = 0.05
    ser: Positive | None = None
    margin: Positive | None = None


class ModelSpec(Keys, frozen=True, omit_defaults=True):
    """One candidate model."""

    family: FamilyName
    predictors: list[str] | None = None
    prune: bool = False
    intercept: bool = True
    transform: TransformName | None = None
    degree: Count | None = None
    terms: list[str] | None = None
    column: str | None = None
    k: Count | None = None
    order: OrderName | None = None
    vertices: list[list[float]] | None = None
    expression: str | None = None
    start: dict[str, float] | None = None
    claims: dict[Claim, str] | None = None
    log: list[str] | None = None
    grow: bool = False
    by_factor: bool = False
    process: list[str] | None = None
    weights: str | None = None
    batch_effect: bool | None = None

    @property
    def definition(self) -> Family:
        return FAMILIES[self.family]

    @property
    def is_mixture(self) -> bool:
        return self.definition.kind == "mixture"

    @property
    def components(self) -> list[str]:
        """Of a mixture whose `predictors` are filled in."""
        return [name for name in self.predictors or [] if name not in (self.process or [])]

    @property
    def chooses_terms(self) -> bool:
        return self.prune or self.grow

    @property
    def allows_batch_effect(self) -> bool:
        """A publication's figures come from plain least squares, so `claims` turns it off."""
        return not self.claims if self.batch_effect is None else self.batch_effect

    @property
    def scale(self) -> Transform:
        """The scale of the fit: the transform of the response, which may be none."""
        return TRANSFORMS[self.transform] if self.transform else UNTRANSFORMED


class Plan(Keys, frozen=True):
    """What `adequa design` fixed before any mix was cast."""

    fingerprint: str  # of all the other keys
    kind: str
    seed: int
    limits: dict[str, list[float]]  # the lowest, the highest and the step
    settings: list[str]
    mixes: dict[str, list[float]]  # each one's settings, in casting order
    analysis: "Study"
    controls: list[str] = []
    ages: list[float] = []
    where: list[str] = []
    parts: list[str] = []  # of a mixture
    total: float = 1
    vertices: list[list[float]] = []


class Study(Keys, frozen=True):
    """An adequa study. `data`, `response` and `predictors` are required here or in config/config.yaml."""

    title: str | None = None
    source: str | None = None
    data: str | DataSource | None = None
    id: str | None = None
    response: str = ""
    specimens: list[str] = []
    replicates: Literal["specimens", "independent"] | None = None
    once_per_mix: bool | None = None
    load: dict[LoadKey, str | list[str]] = {}
    units: dict[str, str] = {}
    ratios: dict[str, list[str]] = {}
    derived: dict[str, str] = {}
    predictors: list[str] = []
    factors: list[str] = []
    age: list[str] | None = None
    group: str | None = None
    where: str | None = None
    exclude: list[Exclusion] = []
    control: str | None = None
    baseline: str | None = None
    extra_trials: list[float] = []
    alpha: Level | AlphaRule = 0.05
    term_alpha: Level | None = None
    diagnostic_alpha: Level = 0.05
    intervals: Literal["default", "classical"] = "default"
    criteria: Criteria = Criteria()
    primary: str | None = None
    detail: list[str] = []
    models: dict[str, ModelSpec] = {}
    responses: dict[str, "Study"] = {}
    goals: dict[str, Goal] = {}
    plan: Plan | None = None

    formats: list[Format] | None = None
    author: str | None = None
    institution: str | None = None
    date: str | None = None
    paper: Literal["A4", "Letter"] = "A4"
    appendix: Annotated[str, Meta(pattern="^[A-Z]$", description="one capital letter, such as B")] | None = (
        None
    )
    first_page: Count = 1
    css: str | None = None
    template: str | None = None

    @property
    def data_source(self) -> DataSource:
        return self.data if isinstance(self.data, DataSource) else DataSource(self.data or "")

    @property
    def measured(self) -> list[str]:
        """The columns that hold the results, or the loads that they come from."""
        return self.specimens or [str(self.load.get("column", self.response))]

    @property
    def load_test(self) -> LoadTest | None:
        return load_test(self.load) if self.load else None

    @property
    def areas(self) -> list[str]:
        """The column of the areas that bore the loads, if there is one."""
        return [str(self.load["area"])] if "area" in self.load else []

    @property
    def conditions(self) -> dict[str, str]:
        """The keys that pick rows, where they are given."""
        every = {"where": self.where, "control": self.control, "baseline": self.baseline}
        return {key: text for key, text in every.items() if text is not None}

    @property
    def term_level(self) -> float:
        return self.term_alpha or (0.05 if isinstance(self.alpha, AlphaRule) else self.alpha)

    @property
    def wanted_formats(self) -> list[Format]:
        return ["html", "pdf"] if self.formats is None else self.formats


class StudyFile(Struct, frozen=True):
    """A study with its defaults filled in, split into the analyses that it asks for."""

    name: str
    study: Study
    parts: dict[str, Study]  # one for each of `responses`; a study without them has the single part ""
    declared: dict[str, object]  # the keys as the study file gives them
    defaults: dict[str, object]  # the keys as config/config.yaml gives them

    @property
    def titles(self) -> dict[str, str]:
        """What each part is called where people read it."""
        return part_titles({part: study.response for part, study in self.parts.items()})

    @property
    def declared_keys(self) -> dict[str, frozenset[str]]:
        """The keys that the user set, such as alpha and criteria.ser: for all parts (""), and for each."""
        shared = _dotted_keys(self.defaults) | _dotted_keys(self.declared)
        responses: Any = (self.defaults | self.declared).get("responses", {})
        return {"": shared} | {part: shared | _dotted_keys(own) for part, own in responses.items()}


def part_titles(responses: dict[str, str]) -> dict[str, str]:
    """A part's name is its folder's. It is shown only where two parts have one response."""
    counts = Counter(responses.values())
    return {part: name if counts[name] == 1 else f"{part}: {name}" for part, name in responses.items()}


def _dotted_keys(keys: dict[str, object]) -> frozenset[str]:
    nested = (f"{key}.{inner}" for key, value in keys.items() if isinstance(value, dict) for inner in value)
    return frozenset([*keys, *nested])
