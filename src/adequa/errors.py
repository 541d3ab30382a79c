"""The error that users see, and the wording that its messages share."""

from collections.abc import Iterable, Sequence

MOST_FAULTS_SHOWN = 12


class InputError(ValueError):
    """Something the user can mend. Each fault names the place and the cure."""

    def __init__(self, *faults: str) -> None:
        self.faults = faults
        shown = list(faults[:MOST_FAULTS_SHOWN])
        if hidden := len(faults) - len(shown):
            shown.append(f"... and {hidden:,} more.")
        super().__init__("\n".join(shown))


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Choose from {listing(list(by_folded.values()), most=30)}." if by_folded else ""


def listing(items: Sequence[object], most: int = 8) -> str:
    """'a, b and c', cut short after `most` items."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
