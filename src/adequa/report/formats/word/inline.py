"""Text within a paragraph, and the bookmarks that cross-references point to."""

from zlib import crc32

from adequa.report.document import Code, Document, Ref, Span, Strong, Text, spans
from adequa.report.formats.breaks import unbreakable
from adequa.report.formats.measure import LONGEST_WORD, items_of
from adequa.report.formats.word.equations import equation
from adequa.report.formats.word.markup import field, run, tag
from adequa.report.maths import Atom, Brackets, Maths, Scripts

STYLES = {Strong: "Strong", Code: "Code"}
STRONG = tag("w:b")


def runs(text: Text, document: Document, *, bold: bool = False, size: str = "") -> str:
    return "".join(_span(span, document, tag("w:b") if bold else "", size) for span in spans(text))


def _span(span: Span, document: Document, weight: str, size: str) -> str:
    match span:
        case str():
            return run(span, weight + size)
        case Strong() | Code():
            return run(span.text, tag("w:rStyle", val=STYLES[type(span)]) + weight + size)
        case Ref(label):
            kind, number = document.numbers[label]
            target, look = bookmark_name(label, document), weight + size
            if kind == "Section":
                return run("Section\u00a0", look) + field(rf"REF {target} \r \h", number, look)
            if kind == "Equation":
                return run("Equation\u00a0", look) + field(rf"REF {target} \h", number, look)
            # An ordinary space: at the end of a line, LibreOffice drops what follows a fixed one in a field.
            return field(rf"REF {target} \h \* MERGEFORMAT", f"{kind} {number}", look)
    return "".join(_maths(piece, weight, size) for piece in unbreakable(span, LONGEST_WORD))


def _maths(node: Maths, weight: str, size: str, raised: str = "") -> str:
    """Symbols such as R² are ordinary runs, which follow the text's font; the rest are equations."""
    match node:
        case Atom(kind, text):
            spaced = kind in ("operator", "relation") and not raised
            italic = tag("w:i") if kind == "variable" else ""
            return run(f" {text}\u00a0" if spaced else text, weight + italic + size + raised)
        case Brackets(body):
            inner = [Atom("sign", "("), *items_of(body), Atom("sign", ")")]
            return "".join(_maths(item, weight, size, raised) for item in inner)
        case Scripts(base, sub, sup) if (script := sub or sup) and not (sub and sup) and _is_flat(script):
            place = tag("w:vertAlign", val="subscript" if sub else "superscript")
            below = [_maths(item, weight, size) for item in items_of(base)]
            return "".join(below + [_maths(item, weight, size, place) for item in items_of(script)])
    # Word centres an equation that has a paragraph to itself.
    return equation(node) + run("\u200b", size)


def _is_flat(script: Maths) -> bool:
    return all(isinstance(item, Atom) for item in items_of(script))


def bookmark_name(label: str, document: Document) -> str:
    """Hidden, as Word's own are, and distinct from those of another study in the same thesis."""
    return f"_Ref{crc32(document.name.encode()):010}{list(document.numbers).index(label):04}"


def bookmarked(label: str, document: Document, content: str) -> str:
    number = list(document.numbers).index(label)
    start = tag("w:bookmarkStart", id=number, name=bookmark_name(label, document))
    return start + content + tag("w:bookmarkEnd", id=number)


def caption(label: str, text: Text, document: Document) -> str:
    """'Table B.3. Its text', with a number that Word counts."""
    name = counted(label, document, f"{document.numbers[label][0]} ", STRONG)
    return name + run(". ", STRONG) + runs(text, document)


def counted(label: str, document: Document, before: str = "", look: str = "") -> str:
    """A number such as B.3, which Word counts and a cross-reference can point to."""
    kind, number = document.numbers[label]
    letter, dot, count = number.rpartition(".")
    counter = field(rf"SEQ {kind} \* ARABIC", count, look)
    return bookmarked(label, document, run(f"{before}{letter}{dot}", look) + counter)
