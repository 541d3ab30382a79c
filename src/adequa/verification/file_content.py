"""Compares what a reader gets from two files whose bytes differ."""

import io
import re
import zipfile
import zlib
from base64 import b64decode
from collections.abc import Iterable

from adequa.verification.compare import text_difference
from adequa.verification.findings import Mismatch
from adequa.verification.pdf_pages import pdf_mismatch
from adequa.verification.pictures import png_mismatch

EMBEDDED_PNG = re.compile(rb'(?<=src="data:image/png;base64,)([A-Za-z0-9+/=]*)(?=")')
SHAPE_NAME = re.compile(rb"(?<=[#\"])[hmp][0-9a-f]{10}\b")
TAG = re.compile(rb"<[^>]*>")
MOST_TIMES_THE_SIZE = 10


def file_mismatch(name: str, ours: bytes, again: bytes, exact: bool) -> Mismatch | None:
    """If the results were `exact` to the last digit, so must be every number in the file."""
    if ours == again:
        return None
    match name.rpartition(".")[2]:
        case "png":
            return png_mismatch(ours, again)
        case "pdf":
            return pdf_mismatch(ours, again)
        case "html":
            return _html_mismatch(ours, again, exact)
        case "docx" | "xlsx":
            return _office_mismatch(ours, again, exact)
        case "svg":
            return _markup_mismatch(_renumbered(ours), _renumbered(again), exact)
        case "xml":
            return _markup_mismatch(ours, again, exact)
    return _text_mismatch(ours, again, exact)


def _text_mismatch(ours: bytes, again: bytes, exact: bool) -> Mismatch | None:
    one, other = ours.decode(errors="replace"), again.decode(errors="replace")
    if gap := text_difference(one, other):
        return Mismatch(str(gap), innocent=gap.is_rounding and not exact)
    return Mismatch("differs in far digits", innocent=True) if exact and one != other else None


def _html_mismatch(ours: bytes, again: bytes, exact: bool) -> Mismatch | None:
    """All but the figures is compared as text: styles, drawings, scripts and their data too."""
    one, other = EMBEDDED_PNG.split(ours), EMBEDDED_PNG.split(again)
    if found := _text_mismatch(b"".join(one[::2]), b"".join(other[::2]), exact):
        return found
    try:
        pairs = [(b64decode(a), b64decode(b)) for a, b in zip(one[1::2], other[1::2], strict=True)]
    except ValueError:
        return Mismatch("a figure is no picture")
    return _worst((f"figure {at}", file_mismatch(".png", *pair, exact)) for at, pair in enumerate(pairs, 1))


def _markup_mismatch(ours: bytes, again: bytes, exact: bool) -> Mismatch | None:
    if not _text_mismatch(ours, again, exact):
        return None
    one, other = (b" ".join(TAG.sub(b" ", own).split()) for own in (ours, again))
    return _text_mismatch(one, other, exact) or Mismatch("has the right words in other markup", innocent=True)


def _renumbered(svg: bytes) -> bytes:
    """Matplotlib names a shape by a hash of its coordinates, last bits and all."""
    numbers: dict[bytes, int] = {}
    return SHAPE_NAME.sub(lambda name: b"\0%d" % numbers.setdefault(name[0], len(numbers)), svg)


def _office_mismatch(ours: bytes, again: bytes, exact: bool) -> Mismatch | None:
    try:
        with zipfile.ZipFile(io.BytesIO(ours)) as one, zipfile.ZipFile(io.BytesIO(again)) as other:
            sizes = [sum(member.file_size for member in own.infolist()) for own in (one, other)]
            if (
                sorted(one.namelist()) != sorted(other.namelist())
                or sizes[0] > MOST_TIMES_THE_SIZE * sizes[1]
            ):
                return Mismatch("holds other parts than it should")
            return _worst(
                (name, file_mismatch(name, one.read(name), other.read(name), exact))
                for name in other.namelist()
            )
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        return Mismatch("is damaged")


def _worst(parts: Iterable[tuple[str, Mismatch | None]]) -> Mismatch | None:
    found = [Mismatch(f"{name}: {own.text}", own.innocent) for name, own in parts if own]
    return min(found, key=lambda own: own.innocent, default=None)
