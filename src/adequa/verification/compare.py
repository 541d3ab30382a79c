"""Finds where a recorded result or file differs from the one made again."""

import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from adequa.audit.record import TOLERANCE

NUMBER = re.compile(r"([-−]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)")
PICTURE = re.compile(r"data:(image|font)/[^\"')]*|<svg.*?</svg>", re.DOTALL)
OBJECT_STREAM = re.compile(rb"/ObjStm[^>]{0,200}>>\s*stream\r?\n")
OTHER_FONT = re.compile(rb"/BaseFont\s*/[A-Z]{6}\+(?!Adequa)")
MOST_BYTES_OF_OBJECTS = 1 << 26
TEXT_FILES = (".html", ".csv", ".tex", ".bib")
OFFICE_FILES = (".docx", ".xlsx")
P_VALUE = re.compile(r"p|p_\w+|beta")
NOISE_FACTOR = 100
MOST_BYTES_IN_OFFICE_FILE = 2 << 30
ABSENT = "(absent)"


@dataclass(frozen=True)
class Difference:
    place: str
    recorded: object
    recomputed: object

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


def file_difference(recorded: Path, rebuilt: Path, ignored: list[str]) -> Difference | None:
    """The first place where the text of two files differs, pictures and the `ignored` words aside."""
    texts = []
    for path in (recorded, rebuilt):
        text = PICTURE.sub("", _text_of(path))
        for word in ignored:
            text = text.replace(word, "")
        texts.append(text)
    return text_difference(*texts)


def uses_system_fonts(pdf: Path) -> bool:
    """True if a PDF needed a font that adequa does not ship, as for Chinese or a user's style sheet."""
    content = pdf.read_bytes()
    objects = [content]
    if stream := OBJECT_STREAM.search(content):  # WeasyPrint writes one
        with suppress(zlib.error):
            objects.append(zlib.decompressobj().decompress(content[stream.end() :], MOST_BYTES_OF_OBJECTS))
    return any(map(OTHER_FONT.search, objects))


def has_text(name: str) -> bool:
    return name.endswith(TEXT_FILES + OFFICE_FILES)


def text_difference(recorded: str, recomputed: str) -> Difference | None:
    """Numbers may differ within the tolerance. The words between them must be equal."""
    if recorded == recomputed:
        return None
    lines = zip_longest(recorded.splitlines(), recomputed.splitlines(), fillvalue="")
    for number, (ours, theirs) in enumerate(lines, 1):
        if ours == theirs:
            continue
        pieces = NUMBER.split(ours), NUMBER.split(theirs)
        for index, (one, other) in enumerate(zip_longest(*pieces, fillvalue="")):
            if one != other and not (index % 2 and one and other and _is_close(one, other)):
                start = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0)
                start = 0 if index % 2 else max(start - 20, 0)
                return Difference(f"line {number}", one[start:], other[start:])
    return None


def _is_close(one: str, other: str) -> bool:
    values = [float(text.replace("−", "-")) for text in (one, other)]
    return math.isclose(*values, rel_tol=TOLERANCE)


def _text_of(path: Path) -> str:
    if not path.name.endswith(OFFICE_FILES):
        return path.read_text(encoding="utf-8", errors="replace")
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".xml")]
            if sum(member.file_size for member in members) > MOST_BYTES_IN_OFFICE_FILE:
                return "too large"
            return "\n".join(archive.read(member).decode(errors="replace") for member in members)
    except zipfile.BadZipFile:
        return "damaged"


def _short(value: object) -> str:
    text = ABSENT if value is ABSENT else "null" if value is None else repr(value)
    return text if len(text) <= 70 else f"{text[:67]}..."
