"""From the text of one cell to a number."""

import math
import re
import unicodedata
from typing import NamedTuple

from adequa.headings.units import is_unit

DASHES = frozenset(("-", "--", "---", "–", "—", "−"))
GAPS = DASHES | {"", "n/a", "na", "n.a.", "nan"}
UNCALCULATED = "#UNCALCULATED!"  # stands in a cell whose formula has no stored value
ERROR = re.compile(r"#(?:[^\W\d][\w/]*[!?]|N/[AVD]|NV|GETTING_DATA|#{2,})|Err:\d+")
OTHER_MARK = {".": ",", ",": "."}

_SPELLINGS = str.maketrans(
    dict.fromkeys("−–‐‑－", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff\0")
    | {"’": "'", "．": ".", "，": ",", "：": ":", "∶": ":"}
    | {chr(0xFF10 + digit): str(digit) for digit in range(10)}
)
_QUANTITY = {
    mark: re.compile(
        rf"""(?P<below>(?:<=?|≤)\ ?)?(?P<sign>[-+]\ ?)?(?=[{mark}]?\d|[¼½¾])
        (?P<whole>[1-9]\d{{0,2}}(?P<gap>[{other} '])(?:\d{{3}}(?P=gap))*\d{{3}}(?!\d)
            |[1-9]\d?(?:,\d\d)+,\d{{3}}(?![\d,])(?#lakhs)|\d*)
        (?:\ ?(?P<fraction>[¼½¾])|(?:[{mark}](?P<decimals>\d*))?(?:[eE](?P<power>[-+]?\d+))?)
        \ ?(?P<unit>.*)""",
        re.VERBOSE | re.ASCII,
    )
    for mark, other in OTHER_MARK.items()
}


class Quantity(NamedTuple):
    """A number as it was typed in a cell."""

    value: float
    below: bool  # written as "<0.5"
    unit: str
    grouped: bool


def plain(text: str) -> str:
    """Typographic signs in their keyboard form, without the apostrophe that keeps a cell as text."""
    return text.translate(_SPELLINGS).strip().removeprefix("'")


def is_gap(text: str) -> bool:
    """Whether a text says that there is no value, in any table."""
    return plain(text).casefold() in GAPS


def quantity(text: str, mark: str) -> Quantity | None:
    """The number in a cell whose decimal mark is `mark`, or None. Digits are grouped in threes only."""
    found = _QUANTITY[mark].fullmatch(plain(text))
    if not found or (found["unit"] and (found["unit"][0].isdigit() or not is_unit(found["unit"]))):
        return None
    whole = re.sub(r"\D", "", found["whole"])
    decimals = f"{unicodedata.numeric(found['fraction'])}"[2:] if found["fraction"] else found["decimals"]
    value = float(f"{(found['sign'] or '').strip()}{whole or 0}.{decimals or 0}e{found['power'] or 0}")
    if not math.isfinite(value):
        return None
    return Quantity(value, bool(found["below"]), found["unit"], whole != found["whole"])


def any_quantity(text: str) -> Quantity | None:
    """For judging a table's layout, before its decimal mark is known."""
    return quantity(text, ".") or quantity(text, ",")
