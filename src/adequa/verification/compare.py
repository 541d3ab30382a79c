"""Finds where a recorded result or text differs from the one made again."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from adequa.audit.record import TOLERANCE

NUMBER = re.compile(r"([-−]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)")
P_VALUE = re.compile(r"p|p_\w+|beta")
NOISE_FACTOR = 100
ROUNDING_NOISE = 1e-9
ABSENT = "(absent)"


@dataclass(frozen=True)
class Difference:
    place: str
    recorded: object
    recomputed: object
    is_rounding: bool = False  # another processor's last bit can tip a printed number so

    def __str__(self) -> str:
        return f"{self.place} is {_short(self.recorded)}, but the data gives {_short(self.recomputed)}"


def differences(recorded: Any, recomputed: Any, jittered: Any, place: str = "") -> Iterator[Difference]:
    """Compares JSON values.

    `jittered` is recomputed from data moved by a rounding error. Whatever that moves, such as a
    coefficient that is truly zero, is rounding noise, and another machine may move it as far.
    """
    if isinstance(recorded, list) and isinstance(recomputed, list):
        recorded, recomputed = dict(enumerate(recorded)), dict(enumerate(recomputed))
        jittered = dict(enumerate(jittered)) if isinstance(jittered, list) else jittered
    if isinstance(recorded, dict) and isinstance(recomputed, dict):
        noise = jittered if isinstance(jittered, dict) else recomputed
        for key in recomputed | recorded:
            ours, theirs, moved = (own.get(key, ABSENT) for own in (recorded, recomputed, noise))
            yield from differences(ours, theirs, moved, f"{place}.{key}" if place else str(key))
    elif not _agrees(recorded, recomputed, jittered, place.rpartition(".")[2]):
        yield Difference(place, recorded, recomputed)


def _agrees(recorded: Any, recomputed: Any, jittered: Any, key: str) -> bool:
    if type(recomputed) is float and type(recorded) in (int, float) and abs(recorded) < 1e308:
        noise = abs(jittered - recomputed) if type(jittered) is float else 0
        relative = TOLERANCE * (100 if P_VALUE.fullmatch(key) else 1)  # a far tail magnifies any error
        return math.isclose(recorded, recomputed, rel_tol=relative, abs_tol=NOISE_FACTOR * noise)
    if isinstance(recorded, str) and isinstance(recomputed, str) and " " in recomputed:
        return jittered != recomputed or text_difference(recorded, recomputed) is None
    return type(recorded) is type(recomputed) and recorded in (recomputed, jittered)


def text_difference(recorded: str, recomputed: str) -> Difference | None:
    """Numbers may differ within the tolerance. The words between them must be equal."""
    if recorded == recomputed:
        return None
    found = None
    lines = zip_longest(recorded.split("\n"), recomputed.split("\n"), fillvalue="")
    for number, (ours, theirs) in enumerate(lines, 1):
        for gap in _line_differences(ours, theirs, f"line {number}") if ours != theirs else ():
            if not gap.is_rounding:
                return gap
            found = found or gap
    return found


def _line_differences(ours: str, theirs: str, place: str) -> Iterator[Difference]:
    for index, (one, other) in enumerate(zip_longest(NUMBER.split(ours), NUMBER.split(theirs), fillvalue="")):
        if one != other and index % 2 and one and other:
            first, second = (float(text.replace("−", "-")) for text in (one, other))
            if not math.isclose(first, second, rel_tol=TOLERANCE):
                last_place = 10.0 ** -len(other.partition(".")[2]) if "." in other else 0
                yield Difference(
                    place, one, other, abs(first - second) < max(1.5 * last_place, ROUNDING_NOISE)
                )
        elif one != other:
            first_change = next((at for at, (a, b) in enumerate(zip_longest(one, other)) if a != b), 0)
            start = max(first_change - 20, 0)
            yield Difference(place, one[start:], other[start:])


def _short(value: object) -> str:
    text = ABSENT if value is ABSENT else "null" if value is None else repr(value)
    return text if len(text) <= 70 else f"{text[:67]}..."
