"""The error that users see, and the wording that its messages share."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

MOST_FAULTS_SHOWN = 12


class Fault(NamedTuple):
    """One thing to mend."""

    text: str  # names the place and the cure
    key: str = ""  # the dotted study key or the option that it is about, such as data.sheet or --response


class InputError(ValueError):
    """Something the user can mend. `key` applies to each fault that is given as plain text."""

    def __init__(self, *faults: str | Fault, key: str = "") -> None:
        self.faults = tuple(Fault(fault, key) if isinstance(fault, str) else fault for fault in faults)
        shown = [fault.text for fault in self.faults[:MOST_FAULTS_SHOWN]]
        if hidden := len(faults) - len(shown):
            shown.append(f"... and {hidden:,} more.")
        super().__init__("\n".join(shown))

    @property
    def key(self) -> str:
        """The key of the first fault that has one."""
        return next((fault.key for fault in self.faults if fault.key), "")

    def under(self, key: str) -> "InputError":
        """The same faults, told as belonging to one entry of the study, such as models.plane."""
        return InputError(
            *(Fault(f"{key}: {own.text}", f"{key}.{own.key}".rstrip(".")) for own in self.faults)
        )


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Choose from {listing(list(by_folded.values()), most=30)}." if by_folded else ""


def listing(items: Sequence[object], most: int = 8) -> str:
    """'a, b and c', cut short after `most` items."""
    most += len(items) == most + 1  # "and 1 more" is no shorter
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def counted(count: int, noun: str, plural: str = "") -> str:
    """As in "1 row" and "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
