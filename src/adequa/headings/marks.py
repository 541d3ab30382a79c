"""The marks that count specimens or labels: 1, 2, 3, or A, B, C in any alphabet, or I, II, III."""

import re
from collections.abc import Collection

LETTER = r"[^\W\d_]"
MARK = re.compile(
    rf"(?i)(\d+(?:[.,]\d+)?)(?:st|nd|rd|th)?|(?<!{LETTER})([a-zα-ωа-я]|i{{2,3}}|iv|vi{{1,3}})(?!{LETTER})"
)
SERIES = (
    [str(count) for count in range(1, 100)],
    list("abcdefghijkl"),
    list("абвгдежз"),
    list("αβγδεζηθ"),
    ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"],
)


def frame_of(text: str) -> str:
    """Equal for texts that differ only in their marks, as M1 and M2 do."""
    return MARK.sub("#", text).casefold()


def marks_in(text: str) -> list[tuple[float, str]]:
    """Each as a number and a letter, which sort as the marks count."""
    return [
        (float(number.replace(",", ".") or 0), letter.casefold()) for number, letter in MARK.findall(text)
    ]


def can_count(mark: str) -> bool:
    """Beside A, B and C, an 'm' or an 's' is something else."""
    return mark[0].isdigit() or any(mark.casefold() in series for series in SERIES)


def count_from_the_start(marks: Collection[str]) -> bool:
    """Whether these are the first few of one series, in any order."""
    found = {mark.casefold().lstrip("0") for mark in marks}
    return len(marks) > 1 and any(found == set(series[: len(marks)]) for series in SERIES)
