"""What the report's section on choosing a mix needs beyond results.json."""

from typing import Literal

from msgspec import Struct

from adequa.records.goals import Answer, Mix, Setting
from adequa.stats.arrays import Floats, Mask


class Map(Struct, frozen=True):
    """A slice through an optimum: along one column, over two, or over three shares of a mixture."""

    goal: str  # empty for the optimum that needs no goal
    axes: list[str]
    grid: Floats  # one row for each of `axes`. Shares are scaled so that these three sum to 1.
    response: str  # empty for the overall desirability
    values: Floats
    beyond: Mask  # the data
    allowed: Floats | None  # not negative where every limit is met
    optimum: Floats
    corners: Floats | None  # of a triangle: each component's share in its own corner
    held: Setting
    is_share: bool  # the axes are real shares, and no pseudo components


class Worked(Struct, frozen=True):
    """One prediction, step by step. The texts are expressions in numbers alone."""

    mix: Mix
    helpers: list[tuple[str, str, str]]  # each one's name, expression and value
    expression: str
    products: str  # the same with each term multiplied out; empty for a curve
    total: float  # on the scale of the fit


class Step(Struct, frozen=True, omit_defaults=True):
    """One number in a calculation. Expressions call the steps before it s0, s1, ...

    `larger` passes over an undefined operand, and `otherwise` gives the first that is defined. `t` is
    Student's critical value for a tail and its degrees of freedom. `product` is (Ax)·(Bx), where x is
    the run of steps from its first operand to its last.
    """

    what: str
    operation: Literal["input", "expression", "larger", "otherwise", "t", "product"]
    expression: str = ""
    operands: list[int] = []
    matrices: list[int] = []


class Field(Struct, frozen=True):
    """Something to type, or a level to choose. A level enters the calculation as its place in the list."""

    name: str
    title: str
    start: float
    levels: list[str] = []
    tested: list[float] = []  # the lowest and the highest value


class Output(Struct, frozen=True):
    """The steps that hold one response's answers."""

    title: str
    model: str
    to_try: bool
    confidence: float
    value: int
    low: int
    high: int
    beyond: int


class Calculator(Struct, frozen=True):
    """The recommended models as plain arithmetic, for the report's page and its workbook to carry out."""

    fields: list[Field]  # these are the first steps
    steps: list[Step]
    matrices: list[list[list[float]]]
    outputs: list[Output]
    pseudo: dict[str, int]
    opening: list[float | None] = []  # each step's value for the fields as they start


class Guide(Struct, frozen=True):
    """For one response alone, or for all of a study's together."""

    goals: dict[str, Answer] = {}
    maps: list[Map] = []
    worked: Worked | None = None
    calculator: Calculator | None = None
    seeks_lowest: bool = False  # a goal minimises this response, so its map and example are of the lowest
