"""What was measured, summed up before any model: the batches, and each mix against the plain one."""

from msgspec import Struct

from adequa.records.table import Columns
from adequa.stats.arrays import Floats, Ints, Mask


class Summary(Struct, frozen=True):
    """The count, mean and scatter of several sets of values. The scatter of a single value is NaN."""

    count: Ints
    mean: Floats
    sd: Floats
    variation: Floats  # the SD as a percentage of the mean


class Source(Struct, frozen=True):
    """One line of an analysis of variance."""

    name: str
    ss: float
    df: int
    ms: float | None = None
    f: float | None = None
    critical: float | None = None
    p: float | None = None


class Comparison(Struct, frozen=True):
    """Each cell against the plain mix under the same conditions. NaN where a figure cannot be had."""

    reference: Ints  # the cell of that plain mix, or −1
    percent: Floats
    difference: Floats
    model_difference: Floats
    model_low: Floats
    model_high: Floats
    dunnett_t: Floats
    dunnett_p: Floats
    anova: list[Source]  # mix, age, both, error and total, as far as the design has them
    shares_batches: bool  # the customary tests count the specimens of one batch as separate results


class Experiment(Struct, frozen=True):
    """The fitted observations and then the control ones. A cell is one mix at one age."""

    age: str | None  # the column
    varied: list[str]  # the other columns that differ between mixes
    values: Floats  # every specimen
    owners: Ints  # the observation of each
    batches: Summary  # of each observation
    cell_of: Ints  # each observation's; cells are in the order of their mixes, and then by age
    cells: Summary
    settings: Columns  # of each cell
    mixes: Ints  # of each cell, numbered as they first appear
    is_control: Mask  # of each cell
    level_means: dict[str, Floats]  # for a column with few levels: the mean at each cell's level and age
    comparison: Comparison | None = None
