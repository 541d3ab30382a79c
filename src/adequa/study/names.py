"""The one rule for the name of a study or of one of its responses. Each names a folder, on any system."""

import re
import unicodedata
from collections.abc import Iterable

MOST_BYTES = 100  # leaves room for the project's folder in a path on Windows
# Braces are Snakemake's wildcards. Windows bars the rest, or expands it in a command.
UNSAFE_SIGNS = '{}/\\<>:"|?*%'
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
REPETITION = re.compile(r"(.+)\1{19}$")  # Snakemake takes it for a rule that calls itself
BESIDE_THE_REPORTS = ("index.html", "readme.md", "_edited")


def name_fault(name: str, others: Iterable[str] = ()) -> str | None:
    """Why this cannot be a name, beside these other ones, and the cure. None if it can."""
    if not name.isprintable() or set(name) & set(UNSAFE_SIGNS):
        reason = f"it may hold none of {' '.join(UNSAFE_SIGNS)}, and no invisible sign"
    elif not name or name != name.strip(". ") or name.startswith("~$"):
        reason = "it may not be empty, start with ~$, or start or end with a dot or a space"
    elif len(name.encode()) > MOST_BYTES:
        reason = f"it is longer than {MOST_BYTES} bytes (as many plain letters)"
    elif REPETITION.search(name):
        reason = "it ends in the same signs twenty times over"
    elif WINDOWS_DEVICE.fullmatch(name) or name.casefold() in BESIDE_THE_REPORTS:
        reason = "Windows or adequa keeps that name for itself"
    elif rivals := [other for other in others if _folded(other) == _folded(name)]:
        reason = f"it would share one with '{rivals[0]}'"
    else:
        return None
    return f"this cannot name a folder: {reason}. Use a name like cubes-28d."


def usable_name(text: str) -> str:
    """The nearest name that keeps the rule."""
    plain = "".join(sign if sign.isprintable() and sign not in UNSAFE_SIGNS else "-" for sign in text)
    name = plain.encode()[:MOST_BYTES].decode(errors="ignore").strip(". ")
    return next(choice for choice in (name, f"study-{name}", "study") if not name_fault(choice))


def part_names(titles: list[str]) -> list[str]:
    """A different folder for each of a study's responses, such as strength-28-days."""
    names: list[str] = []
    for title in titles:
        name = re.sub(r"[\W_]+", "-", title.casefold())[:30].strip("-") or "result"
        while usable_name(name) in names:
            name += "-2"
        names.append(usable_name(name))
    return names


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
