"""Finds fonts on this machine for the scripts that the bundled fonts lack, such as Chinese."""

import re
import unicodedata
from contextlib import suppress
from functools import cache

# Beyond Latin, Greek and Cyrillic letters and the signs of mathematics.
FOREIGN = re.compile(r"[\u0530-\u1cff\u2c00-\U0010ffff]")


def fonts_for(text: str) -> list[str]:
    """The files of the fonts that the text needs besides the bundled ones."""
    return list(dict.fromkeys(filter(None, map(_font_with, sorted(set(FOREIGN.findall(text)))))))


def lacking(text: str) -> list[str]:
    """The characters that no font here has."""
    return [sign for sign in sorted(set(FOREIGN.findall(text))) if sign.isalpha() and not _font_with(sign)]


def font_to_install(signs: list[str]) -> str:
    """A sentence that names the characters and a font that has them."""
    script = unicodedata.name(signs[0], "").partition(" ")[0].title()
    is_east_asian = unicodedata.east_asian_width(signs[0]) in "WF" and signs[0].isalpha()
    font, package = ("Noto Sans CJK", "cjk") if is_east_asian else (f"Noto Sans {script}".strip(), "core")
    if not signs[0].isalpha():
        font, package = "Noto Sans Symbols", "core"
    return (
        f"no font on this machine has the characters {' '.join(signs[:8])}. Install the font {font} (on "
        f"Debian and Ubuntu, the package fonts-noto-{package}), delete the report's folder and run again."
    )


@cache
def _font_with(sign: str) -> str | None:
    return next((path for path, codes in _machine_fonts() if ord(sign) in codes), None)


@cache
def _machine_fonts() -> list[tuple[str, frozenset[int]]]:
    """Regular faces come first, and the order is the same on every run."""
    from matplotlib import font_manager, ft2font

    found = []
    for path in font_manager.findSystemFonts():
        with suppress(OSError, RuntimeError):  # a damaged font, or one of bitmaps
            font = ft2font.FT2Font(path)
            if font.scalable and not font.family_name.startswith("Last Resort"):
                is_regular = font.style_name in ("Regular", "Book")
                found.append((not is_regular, path, frozenset(font.get_charmap())))
    return [(path, codes) for _, path, codes in sorted(found)]
