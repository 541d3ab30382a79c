"""Estimates how wide text and formulas print, in ems of a book face, for formats that must plan ahead."""

import re
import unicodedata

from adequa.report.document import Code, Document, Ref, Span, Strong, Text, spans
from adequa.report.maths import Accent, Atom, Brackets, Fraction, Maths, Root, Row, Scripts

LONGEST_WORD = 11.0  # a wider word may be cut at the end of a line
BOLD = 1.15
SCRIPT = 0.75
TYPEWRITER = 0.6
LETTER_WIDTHS = {
    "\u202f": 0.1,
    **dict.fromkeys("ijl.,:;'!|·", 0.29),
    **dict.fromkeys(" \u00a0frstI()[]-⁰¹²³⁴⁵⁶⁷⁸⁹", 0.39),
    **dict.fromkeys("0123456789acegz/*", 0.5),
    **dict.fromkeys("mw+−=<>≤≥≈±×#&@жмфшщыюω", 0.82),
    **dict.fromkeys("MW%—…ЖМФШЩЫЮ", 1.05),
}
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


def printable(text: str) -> str:
    """Line breaks, tabs and other control characters become a space."""
    return UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text))


def plain(text: Text, document: Document) -> str:
    """The text on one line, without its formatting."""
    return "".join(_plain(span, document) for span in spans(text))


def _plain(span: Span, document: Document) -> str:
    match span:
        case str():
            return span
        case Strong() | Code():
            return span.text
        case Ref():
            return " ".join(document.numbers[span.label])
    return one_line(span)


def one_line(node: Maths) -> str:
    match node:
        case Atom(kind, text):
            return f" {text} " if kind in ("operator", "relation") else text
        case Row():
            return "".join(map(one_line, items_of(node)))
        case Fraction(above, below):
            return f"{_grouped(above)}/{_grouped(below)}"
        case Root(body):
            return f"√{_grouped(body)}"
        case Brackets(body):
            return f"({one_line(body)})"
        case Accent(kind, body):
            return unicodedata.normalize("NFC", one_line(body) + ("\u0304" if kind == "bar" else "\u0302"))
        case Scripts(base, sub, sup):
            power = f"^{_grouped(sup)}" if sup else ""
            power = {"^2": "²", "^3": "³"}.get(power, power)
            return one_line(base) + power + (f"_{_grouped(sub)}" if sub else "")


def _grouped(node: Maths) -> str:
    return one_line(node) if len(items_of(node)) == 1 else f"({one_line(node)})"


GAP = Atom("sign", "\u2009")


def items_of(node: Maths) -> list[Maths]:
    """The members of nested rows in one list, with a `GAP` where a word would touch its neighbour."""
    if not isinstance(node, Row):
        return [node]
    items: list[Maths] = []
    for item in (inner for member in node.items for inner in items_of(member)):
        pair = {_kind(items[-1]), _kind(item)} if items else set()
        if "word" in pair and pair <= {"word", "number", "variable"}:
            items.append(GAP)
        items.append(item)
    return items


def _kind(node: Maths) -> str:
    match node:
        case Atom(kind):
            return kind
        case Scripts(inner) | Accent(_, inner) | Row((inner,)):
            return _kind(inner)
    return "compound"


def text_width(text: str) -> float:
    return sum(LETTER_WIDTHS.get(letter) or _letter_width(letter) for letter in text)


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.78 if letter.isupper() else 0.57


def maths_width(node: Maths) -> float:
    match node:
        case Atom("sum"):
            return 1.6
        case Atom(kind, text):
            return text_width(text) + {"operator": 0.45, "relation": 0.56, "variable": 0.1}.get(kind, 0)
        case Row():
            return sum(map(maths_width, items_of(node)))
        case Fraction(above, below):
            return max(maths_width(above), maths_width(below)) + 0.3
        case Root(body) | Brackets(body):
            return maths_width(body) + 1
        case Accent(_, body):
            return maths_width(body)
        case Scripts(base, sub, sup):
            scripts = [maths_width(script) for script in (sub, sup) if script]
            return maths_width(base) + SCRIPT * max(scripts, default=0)


def cut(word: str, widest: float) -> list[str]:
    """A word in pieces that are no wider than `widest`."""
    pieces = [""]
    for letter in word:
        if pieces[-1] and text_width(pieces[-1] + letter) > widest and not unicodedata.combining(letter):
            pieces.append("")
        pieces[-1] += letter
    return pieces
