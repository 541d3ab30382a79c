"""Sets each kind of block."""

from adequa.report.document import (
    TEXT_WIDTH_MM,
    Banner,
    Beside,
    Block,
    Bullets,
    Contents,
    Document,
    Facts,
    Figure,
    Formula,
    Heading,
    Paragraph,
    References,
    Table,
)
from adequa.report.formats.columns import extent, panels
from adequa.report.formats.latex import tables
from adequa.report.formats.latex.escape import escaped
from adequa.report.formats.latex.inline import displayed, inline, label
from adequa.report.formats.latex.tables import environment
from adequa.report.formats.measure import BOLD

HEADINGS = {1: "adequasection", 2: "adequasubsection", 3: "adequasubsubsection"}


def body(document: Document) -> str:
    parts: list[str] = []
    leading = 0  # the headings and lead-ins just before this block
    for block in document.blocks:
        source = typeset(block, document)
        if source.startswith(r"\begin{adequalongtable}"):  # it would part from them to start a new page
            parts.insert(len(parts) - leading, r"\adequaroom")
        parts.append(source)
        leads = isinstance(block, Heading) or (isinstance(block, Paragraph) and block.role == "lead-in")
        leading = leading + 1 if leads else 0
    return "\n\n".join(parts)


def typeset(block: Block, document: Document) -> str:
    match block:
        case Heading(level, text, name, new_page):
            heading = rf"\{HEADINGS[level]}{{{escaped(text)}}}\label{{{label(name, document)}}}"
            return "\\clearpage\n" + heading if new_page else heading
        case Paragraph(text, "body"):
            return inline(text, document)
        case Paragraph(text, role):
            return environment("adequa" + role.replace("-", ""), inline(text, document))
        case Bullets(items):
            lines = [r"\item " + inline(item, document) for item in items]
            return environment("itemize", *lines) if lines else ""
        case Banner(_, title, text):
            return rf"\adequaverdict{{{escaped(title)}}}{{{inline(text, document)}}}"
        case Formula(formula, name):
            return displayed(formula, label(name, document) if name else "")
        case Facts():
            return _facts(block, document)
        case Table():
            return tables.numbered(block, document)
        case Figure():
            return environment("adequablock", _figure(block, block.size_mm[0] / TEXT_WIDTH_MM, document))
        case Beside():
            return _beside(block, document)
        case Contents():
            return r"\adequacontents"
        case References(references):
            return "\n".join(rf"\adequareference{{{escaped(item.text)}}}" for item in references)


def _facts(block: Facts, document: Document) -> str:
    longest = max((extent(name, document)[1] for name, _ in block.items), default=0)
    lines = [
        rf"\adequafact{{{inline(name, document)}}}{{{inline(value, document)}}}"
        for name, value in block.items
    ]
    return environment("adequafacts", *lines, arguments=f"{{{min(BOLD * longest + 0.5, 13):.1f}}}")


def _figure(figure: Figure, share: float, document: Document) -> str:
    image = rf"\adequafigure{{{min(share, 1):.3f}}}{{{figure.label}}}"
    return image + "\n\\adequacaptions{figure}" + tables.caption(figure.label, figure.caption, document)


def _beside(block: Beside, document: Document) -> str:
    right = block.figure.size_mm[0] / TEXT_WIDTH_MM
    left = 0.97 - right
    if left < 0.25 or len(parts := panels(block.table, document, left * tables.PAGE / tables.SAFETY)) > 1:
        return typeset(block.table, document) + "\n\n" + typeset(block.figure, document)
    return environment(
        "adequablock",
        environment("adequacolumn", tables.boxed(parts[0], document), arguments=f"{{{left:.3f}}}")
        + r"\hfill",
        environment("adequacolumn", _figure(block.figure, 1, document), arguments=f"{{{right:.3f}}}"),
    )
