"""Sets each kind of block."""

from collections.abc import Callable
from dataclasses import dataclass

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
from adequa.report.formats.titles import byline, full_title
from adequa.report.formats.word import tables
from adequa.report.formats.word.equations import LINE, displayed
from adequa.report.formats.word.inline import bookmark_name, bookmarked, caption, counted, runs
from adequa.report.formats.word.markup import (
    KEEP_WITH_NEXT,
    TAB,
    TWIPS_PER_MM,
    field_end,
    field_start,
    paragraph,
    run,
    tag,
)

WIDTH = int(TEXT_WIDTH_MM * TWIPS_PER_MM)
NUMBER_WIDTH = int(14 * TWIPS_PER_MM)
NEW_PAGE = tag("w:pageBreakBefore")
PARAGRAPH_STYLES = {"body": "BodyText", "lead-in": "LeadIn", "note": "SmallPrint", "quote": "Quote"}


@dataclass(frozen=True)
class Body:
    document: Document
    picture: Callable[[Figure], str]  # embeds a figure's image, and gives the drawing that shows it

    def xml(self) -> str:
        return self._title() + "".join(map(self._block, self.document.blocks))

    def _title(self) -> str:
        lines = filter(None, [self.document.subtitle, byline(self.document)])
        below = [paragraph("Subtitle", run(line)) for line in lines]
        return paragraph("Title", run(full_title(self.document))) + "".join(below)

    def _block(self, block: Block) -> str:
        document = self.document
        match block:
            case Heading(level, text, label, new_page):
                title = bookmarked(label, document, run(text))
                return paragraph(f"Heading{level}", title, layout=NEW_PAGE if new_page else "")
            case Paragraph(text, role):
                return paragraph(PARAGRAPH_STYLES[role], runs(text, document))
            case Bullets(items):
                return "".join(paragraph("ListBullet", runs(item, document)) for item in items)
            case Banner(tone, title, text):
                words = run(title, tag("w:b") + tag("w:sz", val=24)), tag("w:r", tag("w:br"))
                return paragraph(f"Verdict{tone.title()}", *words, runs(text, document))
            case Formula(formula, label):
                return self._numbered(block) if label else displayed(formula)
            case Facts(items):
                return tables.facts(block, document, WIDTH) if items else ""
            case Table():
                return tables.numbered(block, document, WIDTH)
            case Figure():
                return self._figure(block)
            case Beside():
                return self._beside(block)
            case Contents():
                return self._contents()
            case References(references):
                return "".join(paragraph("Bibliography", run(item.text)) for item in references)

    def _numbered(self, block: Formula) -> str:
        """In a grid, since text beside an equation would make Word set it as part of a line."""
        number = paragraph("EquationNumber", run("("), counted(block.label, self.document), run(")"))
        cells = [displayed(block.body, LINE - 4), number]
        return (
            tables.grid("PlainGrid", [WIDTH - NUMBER_WIDTH, NUMBER_WIDTH], [cells], may_split=True)
            + tables.AFTER_TABLE
        )

    def _figure(self, figure: Figure) -> str:
        image = paragraph("Figure", tag("w:r", self.picture(figure)), layout=KEEP_WITH_NEXT)
        return image + paragraph("Caption", caption(figure.label, figure.caption, self.document))

    def _beside(self, block: Beside) -> str:
        right = int(block.figure.size_mm[0] * TWIPS_PER_MM)
        room = WIDTH - right - int(4 * TWIPS_PER_MM)
        if room < WIDTH / 4 or len(tables.fitting_panels(block.table, self.document, room)) > 1:
            return self._block(block.table) + self._figure(block.figure)
        cells = [tables.numbered(block.table, self.document, room), self._figure(block.figure)]
        return tables.grid("PlainGrid", [WIDTH - right, right], [cells]) + tables.AFTER_TABLE

    def _contents(self) -> str:
        """Only Word knows the page numbers. It adds them when it updates the field."""
        headings = [block for block in self.document.blocks if isinstance(block, Heading) and block.level < 3]
        entries = []
        for index, heading in enumerate(headings):
            target = bookmark_name(heading.label, self.document)
            number = run(self.document.numbers[heading.label][1])
            link = tag("w:hyperlink", number, TAB, run(heading.text), anchor=target)
            start = field_start(r'TOC \o "1-2" \h \z') if index == 0 else ""
            end = field_end() if index == len(headings) - 1 else ""
            entries.append(paragraph(f"TOC{heading.level}", start, link, end))
        return paragraph("TOCHeading", run("Contents")) + "".join(entries)
