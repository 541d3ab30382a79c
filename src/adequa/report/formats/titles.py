"""The title lines that the exports share."""

from adequa.report.document import Document
from adequa.report.formats.measure import cut

RUNNING_HEAD = 50.0  # ems


def full_title(document: Document) -> str:
    letter = document.style.appendix
    return f"Appendix {letter}. {document.title}" if letter else document.title


def running_head(document: Document) -> str:
    first, *rest = cut(full_title(document), RUNNING_HEAD)
    return first + "…" if rest else first


def byline(document: Document) -> str:
    style = document.style
    return " · ".join(filter(None, [style.author, style.institution, style.date]))
