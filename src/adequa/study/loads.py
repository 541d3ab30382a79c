"""The key `load`: the specimen that turns a failure load into a strength."""

import math
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from msgspec import Struct

from adequa.errors import InputError, listing

LoadKey = Literal["cube", "cylinder", "split", "beam", "centre", "area", "column"]
LoadKeys = Mapping[LoadKey, str | list[str]]
SMALLEST_SIZE, LARGEST_SIZE = 20, 5000  # mm: anything else was typed in another unit


class Shape(NamedTuple):
    """A test, whose formula gives MPa from the load P in N and sizes in mm."""

    strength: str
    specimens: str
    sizes: dict[str, str]  # what each symbol is
    formula: str
    example: str


BEAM_SIZES = {"b": "width", "d": "depth", "L": "span"}
SHAPES: dict[str, Shape] = {
    "cube": Shape("Compressive strength", "cubes", {"a": "side"}, "P / a^2", "150"),
    "cylinder": Shape("Compressive strength", "cylinders", {"d": "diameter"}, "4 * P / (π * d^2)", "150"),
    "split": Shape(
        "Split tensile strength",
        "cylinders that were split",
        {"d": "diameter", "L": "length"},
        "2 * P / (π * d * L)",
        "150x300",
    ),
    "beam": Shape(
        "Flexural strength",
        "beams loaded at the third points",
        BEAM_SIZES,
        "P * L / (b * d^2)",
        "100x100x400",
    ),
    "centre": Shape(
        "Flexural strength",
        "beams loaded at the centre",
        BEAM_SIZES,
        "3 * P * L / (2 * b * d^2)",
        "40x40x100",
    ),
    "area": Shape("Compressive strength", "specimens", {}, "P / A", "COLUMN"),
}


class LoadTest(Struct, frozen=True):
    """One of the shapes, with its sizes in mm or its column of areas."""

    kind: str
    sizes: dict[str, float]
    area: str | None

    @property
    def shape(self) -> Shape:
        return SHAPES[self.kind]


def load_test(keys: LoadKeys) -> LoadTest:
    """Raises an InputError unless the keys describe one specimen."""
    given = {kind: value for kind, value in keys.items() if kind in SHAPES}
    if len(given) != 1:
        raise InputError(f"give exactly one of {listing(list(SHAPES))}, as in {{cube: 150}}.", key="load")
    ((kind, value),) = given.items()
    text = value if isinstance(value, str) else "x".join(value)
    if isinstance(keys.get("area"), list) or isinstance(keys.get("column"), list):
        raise InputError("`area` and `column` each name one column. Remove the brackets.", key="load")
    if kind == "area":
        return LoadTest(kind, {}, text)
    shape = SHAPES[kind]
    sizes = [_size(part) for part in re.split(r"[x×*]", text.casefold().replace("mm", ""))]
    if len(sizes) != len(shape.sizes) or not all(SMALLEST_SIZE <= size <= LARGEST_SIZE for size in sizes):
        raise InputError(
            f"'{text}' is not the {listing(list(shape.sizes.values()))} of {shape.specimens} in mm, from "
            f"{SMALLEST_SIZE} to {LARGEST_SIZE:,}. Write it like {shape.example}.",
            key="load",
        )
    return LoadTest(kind, dict(zip(shape.sizes, sizes, strict=True)), None)


def _size(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
