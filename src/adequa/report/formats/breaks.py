"""Where a formula may break across lines."""

import re
from typing import NamedTuple

from adequa.report.formats.measure import GAP, cut, items_of, maths_width
from adequa.report.maths import Accent, Atom, Brackets, Fraction, Maths, Root, Row, Scripts

JOINT = Atom("sign", "")  # between the pieces of a long name
# How bad a break is before a relation, a sum's sign, a product's sign, part of a name, and anything else.
RELATION, SUM, PRODUCT, NAME, NEVER = range(5)


class Piece(NamedTuple):
    node: Maths
    reluctance: int  # to break before it


def pieces_of(formula: Maths, widest: float) -> list[Piece]:
    pieces: list[Piece] = []
    past_left_side = False
    for node in unbreakable(formula, widest):
        if not pieces or is_between(pieces[-1].node):
            reluctance = NEVER
        elif not isinstance(node, Atom) or not is_between(node):
            reluctance = NAME if pieces[-1].node in (GAP, JOINT) else NEVER
        elif node.kind == "relation":
            reluctance = RELATION if past_left_side else PRODUCT  # a left side is not left alone on its line
            past_left_side = True
        else:
            reluctance = SUM if node.text in "+−±" else PRODUCT
        pieces.append(Piece(node, reluctance))
    return pieces


def is_between(node: Maths) -> bool:
    """Whether it stands between two operands."""
    return isinstance(node, Atom) and node.kind in ("operator", "relation")


def unbreakable(node: Maths, widest: float) -> list[Maths]:
    """The formula as a row of pieces. What is wider than `widest` is spelt in a form that can break."""
    return [
        piece
        for item in items_of(node)
        for piece in (_opened(item, widest) if maths_width(item) > widest else [item])
    ]


def _opened(node: Maths, widest: float) -> list[Maths]:
    match node:
        case Atom("word", text):
            words = re.findall(r"\S+\s*|\s+", text)
            pieces = [Atom("word", piece) for word in words for piece in cut(word, widest)]
            return [pieces[0], *(item for piece in pieces[1:] for item in (JOINT, piece))]
        case Brackets(body):
            return [Atom("sign", "("), *unbreakable(body, widest), Atom("sign", ")")]
        case Fraction(above, below):
            return unbreakable(Row((Brackets(above), Atom("operator", "/"), Brackets(below))), widest)
        case Root(body):
            return _opened(Scripts(Brackets(body), sup=Atom("number", "1/2")), widest)
        case Scripts(_, None, sup) if sup and maths_width(sup) > widest / 2:
            return unbreakable(Row((node.base, Atom("operator", "^"), Brackets(sup))), widest)
        case Scripts(base, sub, None) if sub and maths_width(sub) > widest / 2:
            return unbreakable(Row((base, Atom("sign", "["), sub, Atom("sign", "]"))), widest)
        case Scripts(base, sub, sup):
            *first, last = unbreakable(base, widest)
            return [*first, Scripts(last, sub, sup)]
        case Accent(kind, body):  # the accent goes on the first word of a long name
            first_piece, *rest = unbreakable(body, widest)
            return [Accent(kind, first_piece), *rest]
    return [node]
