"""Finds the column behind each name in a study, or says all that is wrong at once."""

from collections.abc import Iterator

from adequa.errors import InputError, listing, suggestion
from adequa.ingest.cells.grid import Grid, letter
from adequa.ingest.cells.units import split_unit
from adequa.ingest.table.header import Header, Lookup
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
            problem = _twice(header, name, key, columns) if columns else _absent(grid, header, name, key)
            faults.append(f"{grid.place}: {problem}")
    faults += [f"{grid.place}: {problem}" for problem in _shared(found, needs)]
    if faults:
        raise InputError(*faults)
    return found


def _shared(found: dict[str, int], needs: Needs) -> Iterator[str]:
    """One column under two spellings would count twice, or explain itself."""
    first_name: dict[int, str] = {}
    for name, key in needs.numbers.items():
        if name in found and (first := first_name.setdefault(found[name], name)) != name:
            first_key = needs.numbers[first]
            explains_itself = first_key in MEASURED_KEYS and key not in ("where", "control")
            if explains_itself or key == first_key == "predictors":
                yield (
                    f"'{first}' (`{first_key}`) and '{name}' (`{key}`) are the same column, "
                    f"{letter(found[name])}. Use it once."
                )


def _absent(grid: Grid, header: Header, name: str, key: str) -> str:
    names = [heading.name for heading in header.headings.values()]
    with_unit = [other for other in names if folded(split_unit(other)[0]) == folded(name)]
    cure = f"Did you mean '{with_unit[0]}'?" if with_unit else suggestion(name, names)
    if key.endswith(".expression"):
        cure += " If it is a parameter, give it a value under `start`."
    is_code_page = grid.encoding is not None and not grid.encoding.casefold().startswith("utf")
    if is_code_page or not all(map(str.isprintable, names)):
        cure += " If names look garbled, set `data.encoding` to the file's code page."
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
