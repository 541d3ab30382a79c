"""Compares two PDFs by their text, their attachments and the look of each page."""

import re

import numpy as np
from pypdfium2 import PdfDocument, PdfiumError

from adequa.verification.findings import Mismatch
from adequa.verification.pictures import Pixels, pixel_mismatch

SCALE = 300 / 72  # at 300 dpi, two digits differ by more than a shifted edge
WORD = re.compile(r"\d+\.\d+|[^\W\d]+")  # whole numbers are left to the picture: they count pages too
MOST_TIMES_THE_PAGES = 2


def pdf_mismatch(ours: bytes, again: bytes) -> Mismatch | None:
    """The text tells an edit from a new layout. Only the picture shows what was painted over it."""
    try:
        with PdfDocument(ours) as one, PdfDocument(again) as other:
            if len(one) > MOST_TIMES_THE_PAGES * len(other):
                return Mismatch(f"has {len(one)} pages, and should have {len(other)}")
            return (
                _text_mismatch(one, other) or _attachment_mismatch(one, other) or _page_mismatch(one, other)
            )
    except PdfiumError:
        return Mismatch("is no PDF")


def _text_mismatch(ours: PdfDocument, again: PdfDocument) -> Mismatch | None:
    one, other = _words(ours), _words(again)
    for word, page in one.items():
        if word not in other:
            return Mismatch(f"page {page} says {word!r}, which the data does not give")
    for word, page in other.items():
        if word not in one:
            return Mismatch(f"page {page} lacks {word!r}")
    return None


def _words(pdf: PdfDocument) -> dict[str, int]:
    """Each with the first page that has it."""
    words: dict[str, int] = {}
    for number, page in enumerate(pdf, 1):
        for word in WORD.findall(page.get_textpage().get_text_range()):
            words.setdefault(word, number)
    return words


def _attachment_mismatch(ours: PdfDocument, again: PdfDocument) -> Mismatch | None:
    one, other = (
        [
            (own.get_name(), bytes(own.get_data()))
            for own in map(pdf.get_attachment, range(pdf.count_attachments()))
        ]
        for pdf in (ours, again)
    )
    return None if one == other else Mismatch("its attachments are not this report's results and record")


def _page_mismatch(ours: PdfDocument, again: PdfDocument) -> Mismatch | None:
    if [page.get_size() for page in ours] != [page.get_size() for page in again]:
        return Mismatch("has the right words, but its pages are laid out differently", innocent=True)
    for number in range(len(ours)):
        if found := pixel_mismatch(_drawn(ours, number), _drawn(again, number)):
            return Mismatch(f"has the right words, but page {number + 1} {found.text}", innocent=True)
    return None


def _drawn(pdf: PdfDocument, number: int) -> Pixels:
    return np.array(pdf[number].render(SCALE).to_numpy())
