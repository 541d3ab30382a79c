"""Turns failure loads into strengths."""

import math

from adequa.errors import InputError, listing
from adequa.expressions.evaluate import evaluate
from adequa.headings.meaning import meaning_of
from adequa.headings.units import conversion
from adequa.ingest.derived import Names
from adequa.records.table import Extract
from adequa.stats.arrays import Floats, Ints
from adequa.study.columns import match_name
from adequa.study.loads import LoadTest
from adequa.study.schema import Study

STRENGTH_UNIT = "MPa"
STRONGEST = 1000  # MPa: beyond any concrete or stone
WEIGHTS = {"kg": "kgf", "t": "tf", "lb": "lbf", "lbs": "lbf"}  # as older machines are read


def load_unit(extract: Extract, study: Study) -> str:
    """Loads without a unit are in kN."""
    units = {_unit(extract, study, name, study.response) or "kN" for name in study.measured}
    units = {WEIGHTS.get(unit.casefold(), unit) for unit in units}
    factors = {conversion(unit, "N") for unit in units}
    if None in factors or len(factors) > 1:
        raise InputError(
            f"load: the cells of '{study.measured[0]}' in {extract.source} are in {listing(sorted(units))}, "
            "which is not one unit of force. Remove `load` if they are strengths, or else correct `units`.",
            key="load",
        )
    return min(units)


def strengths(extract: Extract, study: Study, test: LoadTest, loads: Floats, rows: Ints) -> Floats:
    """In MPa. `rows` gives the place in the extract of each load."""
    newtons = loads * (conversion(load_unit(extract, study), "N") or 1)
    symbols = {**test.sizes, "P": newtons, "π": math.pi}
    if test.area:
        symbols["A"] = _areas(extract, study, test.area, rows)
    found = evaluate(test.shape.formula, len(loads), symbols.__getitem__, extract.columns.has_text)
    if 2 * (found > STRONGEST).sum() > (found > 0).sum():
        raise InputError(
            f"load: the loads in {extract.source}, read in {load_unit(extract, study)}, give strengths "
            f"of more than {STRONGEST:,} MPa. Put their unit in their heading, or correct the size.",
            key="load",
        )
    return found


def _areas(extract: Extract, study: Study, column: str, rows: Ints) -> Floats:
    unit = _unit(extract, study, column) or "mm2"
    if (factor := conversion(unit, "mm2")) is None:
        raise InputError(f"load: '{column}' is in {unit}, which is no area. Correct `units`.", key="load")
    areas = factor * Names(extract.columns, study).numbers(column)[rows]
    if len(wrong := rows[~(areas >= 100)]):
        cell = extract.cell(column, int(wrong[0])) if column in extract.columns.numbers else None
        place = f"cell {cell.letter}{cell.row}" if cell else f"row {extract.rows[wrong[0]]}"
        raise InputError(
            f"{extract.source}, {place}: '{column}' is less than 100 mm², which no specimen is. Correct the "
            "cell, or give the column's unit under `units`.",
            key="load",
        )
    return areas


def _unit(extract: Extract, study: Study, column: str, *other_names: str) -> str:
    """As declared, else as read. The strength's own unit says nothing of its loads."""
    declared = [study.units[key] for name in (column, *other_names) if (key := match_name(name, study.units))]
    declared = [unit for unit in declared if conversion(unit, STRENGTH_UNIT) is None]
    return next(iter(declared), "") or extract.units.get(column) or meaning_of(column).unit
