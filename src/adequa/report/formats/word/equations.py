"""Formulas as Word's own equations (OMML)."""

from adequa.report.formats.breaks import JOINT, NEVER, RELATION, Piece, is_between, pieces_of
from adequa.report.formats.measure import items_of, maths_width
from adequa.report.formats.word.markup import KEEP_WITH_NEXT, literal, paragraph, tag
from adequa.report.maths import CLOSE, Accent, Atom, Brackets, Fraction, Maths, Root, Row, Scripts

# In ems. Word would wrap a long equation by itself, but LibreOffice cuts it off at the margin.
LINE = 38.0
MATHS_FONT = tag("w:rPr", tag("w:rFonts", ascii="Cambria Math", hAnsi="Cambria Math"))
NOTHING = Atom("word", "\u200b")


def displayed(formula: Maths, room: float = LINE) -> str:
    """One paragraph for each line of the formula."""
    lines = _lines(pieces_of(formula, room - 6), 0, room)
    flush_left = tag("m:oMathParaPr", tag("m:jc", val="left"))
    return "".join(
        paragraph(
            "EquationContinued" if number else "Equation",
            tag("m:oMathPara", flush_left, equation(Row(tuple(piece.node for piece in line)))),
            layout=KEEP_WITH_NEXT if number < len(lines) - 1 and number in (0, len(lines) - 2) else "",
        )
        for number, line in enumerate(lines)
    )


def _lines(pieces: list[Piece], level: int, room: float) -> list[list[Piece]]:
    """Fills lines with the runs between breaks of this level. A run too long for one breaks at the next."""
    runs: list[list[Piece]] = []
    for piece in pieces:
        if not runs or piece.reluctance <= level:
            runs.append([])
        runs[-1].append(piece)
    lines: list[list[Piece]] = [[]]
    for run in runs:
        if _width(run) > room and level < NEVER:
            started = lines.pop() if level == RELATION or not lines[-1] else []  # a long term starts a line
            lines += _lines(started + run, level + 1, room)
        elif lines[-1] and _width(lines[-1] + run) > room:
            lines.append(run)
        else:
            lines[-1] += run
    return lines


def _width(pieces: list[Piece]) -> float:
    return sum(maths_width(piece.node) for piece in pieces)


def equation(formula: Maths) -> str:
    return tag("m:oMath", _row(formula))


def _row(formula: Maths) -> str:
    items = [item for item in items_of(formula) if item not in (JOINT, CLOSE)] or [NOTHING]
    # LibreOffice prints an error mark where an operator lacks an operand.
    if is_between(items[0]):
        items.insert(0, NOTHING)
    if is_between(items[-1]):
        items.append(NOTHING)
    parts: list[str] = []
    for item in reversed(items):  # a sum takes what follows it as its operand
        if _is_sum(item):
            parts.append(_sum(item, parts.pop() if parts else _node(NOTHING)))
        else:
            parts.append(_node(item))
    return "".join(reversed(parts))


def _is_sum(node: Maths) -> bool:
    base = node.base if isinstance(node, Scripts) else node
    return isinstance(base, Atom) and base.kind == "sum"


def _sum(node: Maths, operand: str) -> str:
    limits = {"sub": node.sub, "sup": node.sup} if isinstance(node, Scripts) else {"sub": None, "sup": None}
    hidden = [tag(f"m:{name}Hide", val=1) for name, limit in limits.items() if limit is None]
    return tag(
        "m:nary",
        tag("m:naryPr", tag("m:chr", val="∑"), tag("m:limLoc", val="undOvr"), *hidden),
        *(tag(f"m:{name}", _row(limit) if limit else "") for name, limit in limits.items()),
        tag("m:e", operand),
    )


def _node(node: Maths) -> str:
    match node:
        case Atom():
            return _atom(node)
        case Row():
            return _row(node)
        case Fraction(above, below):
            return tag("m:f", tag("m:num", _row(above)), tag("m:den", _row(below)))
        case Root(body):
            return tag("m:rad", tag("m:radPr", tag("m:degHide", val=1)), tag("m:deg"), tag("m:e", _row(body)))
        case Brackets(body):
            return tag("m:d", tag("m:e", _row(body)))
        case Accent(kind, body):
            mark = tag("m:chr", val="\u0305" if kind == "bar" else "\u0302")
            return tag("m:acc", tag("m:accPr", mark), tag("m:e", _row(body)))
        case Scripts(base, sub, sup):
            scripts = {name: script for name, script in (("sub", sub), ("sup", sup)) if script}
            name = "m:s" + "".join(map(str.title, scripts))
            inner = [tag(f"m:{place}", _row(script)) for place, script in scripts.items()]
            return tag(name, tag("m:e", _row(base)), *inner) if scripts else _row(base)


def _atom(atom: Atom) -> str:
    """All but letters, digits and common operators is marked as text, so that nothing reads it as maths."""
    is_maths = (
        atom.kind == "variable"
        or (atom.kind == "number" and atom.text.replace(".", "").isdigit())
        or (atom.kind in ("operator", "relation") and atom.text in "+−×·±=<>≤≥≈")
    )
    text = f" {atom.text} " if is_between(atom) and not is_maths else atom.text
    text = "⋅" if text == "·" and is_maths else text
    text = text.replace('"', "”")  # in LibreOffice a straight quote would end the text
    properties = "" if is_maths else tag("m:rPr", tag("m:nor"))
    return tag("m:r", properties, MATHS_FONT, f'<m:t xml:space="preserve">{literal(text)}</m:t>')
