"""The one model of a report. Sections build it, formats only set it. Every `str` in it is literal text."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from adequa.records.guide import Calculator
from adequa.report.maths import Maths

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

TEXT_WIDTH_MM = 170


@dataclass(frozen=True)
class Strong:
    text: str


class Once(str):
    """An explanation that is printed only where it first stands, in a paragraph or a table's note."""


@dataclass(frozen=True)
class Code:
    """A study key, a file name or a hash. It may break anywhere."""

    text: str


@dataclass(frozen=True)
class Ref:
    """Stands for 'Table B.3', 'Figure 2', 'Equation 1' or 'Section 4.1'."""

    label: str


Span = str | Strong | Code | Ref | Maths
Text = str | tuple[Span, ...]


@dataclass(frozen=True)
class Heading:
    level: Literal[1, 2, 3]
    text: str
    label: str  # labels hold only a-z, 0-9 and hyphens, and are unique in a document
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: Text
    # lead-in: stays on one page with the next block. note: small print. quote: text to cite.
    role: Literal["body", "lead-in", "note", "quote"] = "body"


@dataclass(frozen=True)
class Bullets:
    items: list[Text]


@dataclass(frozen=True)
class Banner:
    """The verdict, boxed."""

    tone: Literal["good", "limited", "bad"]
    title: str
    text: Text


@dataclass(frozen=True)
class Formula:
    """A displayed formula, set flush left. A long one breaks before its top-level operators and relations."""

    body: Maths
    label: str = ""  # with one, it is numbered


@dataclass(frozen=True)
class Facts:
    """Named values in two columns, without a number or a caption."""

    items: list[tuple[Text, Text]]


@dataclass(frozen=True)
class Column:
    title: Text
    numeric: bool = True  # set right and never wrapped; other columns are set left and wrap


@dataclass(frozen=True)
class Table:
    label: str
    caption: Text
    columns: list[Column]
    rows: list[list[Text]]
    note: Text = ""
    marked: frozenset[int] = frozenset()  # rows set in bold


@dataclass(frozen=True)
class Figure:
    """Drawn once, to figures/LABEL.png and on request .pdf and .svg, before any format is written."""

    label: str
    caption: Text
    alt: str
    size_mm: tuple[float, float]
    draw: Callable[["Canvas"], None]


@dataclass(frozen=True)
class Beside:
    """A table to the left of a figure, where a format can do that; otherwise one after the other."""

    table: Table
    figure: Figure


@dataclass(frozen=True)
class Contents:
    """Where print formats list the headings of levels 1 and 2. It starts a new page."""


@dataclass(frozen=True)
class Reference:
    key: str
    text: str  # as printed in the list of references
    bibtex: str


@dataclass(frozen=True)
class References:
    items: list[Reference]


Block = (
    Heading | Paragraph | Bullets | Banner | Formula | Facts | Table | Figure | Beside | Contents | References
)


@dataclass(frozen=True)
class HouseStyle:
    author: str | None = None
    institution: str | None = None
    date: str | None = None
    paper: Literal["A4", "Letter"] = "A4"
    appendix: str | None = None
    first_page: int = 1
    css: str = ""  # the text of the user's style sheet
    template: str | None = None  # the text of the user's page template


@dataclass(frozen=True)
class Link:
    text: str
    path: str  # from the report's folder


@dataclass(frozen=True)
class Document:
    name: str  # the study's name
    title: str
    subtitle: str
    style: HouseStyle
    fingerprint: str  # short; printed on every page
    blocks: list[Block]
    headlines: dict[str, Text] = field(default_factory=dict)  # keyed by letters alone, such as RSquared
    links: list[Link] = field(default_factory=list)  # these two are for the screen alone
    table_links: list[Link] = field(default_factory=list)
    calculator: Calculator | None = None  # for the formats that can calculate

    @cached_property
    def flat_blocks(self) -> list[Block]:
        """The blocks with each `Beside` replaced by its table and its figure."""
        return [
            inner
            for block in self.blocks
            for inner in ((block.table, block.figure) if isinstance(block, Beside) else (block,))
        ]

    @cached_property
    def numbers(self) -> dict[str, tuple[str, str]]:
        """For each label, its kind and number, such as ('Table', 'B.3')."""
        prefix = f"{self.style.appendix}." if self.style.appendix else ""
        counts: Counter[str] = Counter()
        section: list[int] = []
        numbers = {}
        for block in self.flat_blocks:
            if isinstance(block, Heading):
                section = [*section, 0, 0][: block.level]
                section[-1] += 1
                numbers[block.label] = "Section", prefix + ".".join(map(str, section))
            elif isinstance(block, Table | Figure | Formula) and block.label:
                kind = "Equation" if isinstance(block, Formula) else type(block).__name__
                counts[kind] += 1
                numbers[block.label] = kind, f"{prefix}{counts[kind]}"
        return numbers


def spans(text: Text) -> tuple[Span, ...]:
    return (text,) if isinstance(text, str) else text
