"""Finds the column behind each name in a study, or says all that is wrong at once."""

from adequa.errors import InputError, listing, suggestion
from adequa.ingest.grid import Grid, letter
from adequa.ingest.header import Header, Lookup
from adequa.ingest.units import split_unit
from adequa.study.columns import Needs, folded
from adequa.study.schema import DataSource

MEASURED_KEYS = ("response", "specimens")


def needed_names(needs: Needs) -> dict[str, str]:
    """Each name, with the study key that asks for it."""
    return dict.fromkeys(needs.ratios, "ratios") | needs.labels | needs.numbers


def match_columns(grid: Grid, header: Header, source: DataSource, needs: Needs) -> dict[str, int]:
    lookup = Lookup(header.headings)
    asked = dict.fromkeys(source.blank_is_zero, "data.blank_is_zero") | needed_names(needs)
    found: dict[str, int] = {}
    faults: list[str] = []
    for name, key in asked.items():
        columns = lookup.columns(name)
        if len(columns) == 1:
            found[name] = columns[0]
        else:
            problem = _twice(header, name, key, columns) if columns else _absent(header, name, key)
            faults.append(f"{grid.place}: {problem}")
    first_use: dict[int, str] = {}
    for name, key in needs.numbers.items():
        other = first_use.setdefault(found[name], name) if name in found else name
        keys = needs.numbers[other], key
        if other != name and keys[0] in (*MEASURED_KEYS, "predictors") and key not in ("where", "control"):
            is_explaining = key in (*MEASURED_KEYS, "predictors") or keys[0] in MEASURED_KEYS
            if is_explaining:
                faults.append(
                    f"{grid.place}: '{other}' (`{keys[0]}`) and '{name}' (`{key}`) are the same column, "
                    f"{letter(found[name])}. Use it once, spelt one way."
                )
    if faults:
        raise InputError(*faults)
    return found


def _absent(header: Header, name: str, key: str) -> str:
    names = [heading.name for heading in header.headings.values()]
    with_unit = [other for other in names if folded(split_unit(other)[0]) == folded(name)]
    cure = f"Did you mean '{with_unit[0]}'?" if with_unit else suggestion(name, names)
    return f"there is no column '{name}' (`{key}`). {cure}"


def _twice(header: Header, name: str, key: str, columns: list[int]) -> str:
    names = list(dict.fromkeys(header.headings[column].name for column in columns))
    cure = (
        f"Write the name in full: {listing([repr(other) for other in names])}."
        if len(names) > 1
        else "Give each a name of its own, or if the row above tells them apart, list both rows in "
        "`data.header_row`."
    )
    return f"'{name}' (`{key}`) could be any of the columns {listing(list(map(letter, columns)))}. {cure}"
