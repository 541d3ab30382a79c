"""Text and formulas within a paragraph."""

import re

from adequa.report.document import Code, Document, Ref, Span, Strong, Text, spans
from adequa.report.formats.breaks import JOINT, SUM, is_between, pieces_of
from adequa.report.formats.latex.escape import MATHS, code, escaped, spelt, whole
from adequa.report.formats.measure import GAP, LONGEST_WORD, items_of
from adequa.report.maths import Accent, Atom, Brackets, Fraction, Maths, Root, Row, Scripts

WIDEST_PIECE = 26.0  # ems: fits an indented line of 130 mm at 12 pt
BREAKS = (r"\adequabreak{0}", r"\adequabreak{50}", r"\adequabreak{1000}", r"\adequacut ", "")  # by reluctance


def label(name: str, document: Document) -> str:
    """Prefixed by the study's name, so that two appendices can share a thesis."""
    safe = re.sub(
        r"[^A-Za-z0-9_.-]", lambda sign: spelt(sign[0]) if sign[0].isalnum() else "-", document.name
    )
    return f"{safe}:{name}"


def inline(text: Text, document: Document) -> str:
    return "".join(_span(span, document) for span in spans(text))


def _span(span: Span, document: Document) -> str:
    match span:
        case str():
            return escaped(span)
        case Strong(text):
            return rf"\textbf{{{escaped(text)}}}"
        case Code(text):
            return code(text)
        case Ref(name):
            return rf"{document.numbers[name][0]}~\ref{{{label(name, document)}}}"
    return rf"\ensuremath{{{_breakable(span, LONGEST_WORD)}}}"


def displayed(formula: Maths, name: str = "") -> str:
    """With a label's `name`, it is numbered."""
    kind, argument = ("adequaequation", f"{{{name}}}") if name else ("adequaformula", "")
    return f"\\begin{{{kind}}}{argument}\n" + _breakable(formula, WIDEST_PIECE, "\n") + f"\n\\end{{{kind}}}"


def _breakable(formula: Maths, widest: float, line_end: str = "") -> str:
    """TeX breaks the lines, since only it knows the thesis's font and margins."""
    return "".join(
        (line_end if reluctance <= SUM else "")
        + BREAKS[reluctance]
        + _node(node)
        + (r"\nobreak " if is_between(node) and not line_end else "")
        for node, reluctance in pieces_of(formula, widest)
    )


def _node(node: Maths) -> str:
    match node:
        case Atom():
            return _atom(node)
        case Row():
            return "".join(map(_node, items_of(node)))
        case Fraction(above, below):
            return rf"\frac{{{_node(above)}}}{{{_node(below)}}}"
        case Root(body):
            return rf"\sqrt{{{_node(body)}}}"
        case Brackets(body):
            inner = _node(body)
            is_tall = r"\frac{" in inner or r"\sum" in inner
            return rf"\mathopen{{}}\left({inner}\right)\mathclose{{}}" if is_tall else f"({inner})"
        case Accent(kind, body):
            inner = _node(body)
            wide = {"bar": "overline", "hat": "widehat"}[kind]
            return rf"\{kind if len(inner) == 1 else wide}{{{inner}}}"
        case Scripts(base, sub, sup):
            inner = _node(base)
            lowered, raised = f"_{{{_node(sub)}}}" if sub else "", f"^{{{_node(sup)}}}" if sup else ""
            return (inner if len(inner) == 1 or inner == r"\sum " else f"{{{inner}}}") + lowered + raised


def _atom(atom: Atom) -> str:
    text = atom.text
    if atom.kind == "sum":
        return r"\sum "
    if atom in (GAP, JOINT):
        return whole(text)
    if atom.kind == "word":
        return rf"\textup{{{whole(text)}}}"
    if re.fullmatch(r"[A-Za-z]+|[0-9.]+|[-+=,()|]", text):
        return text
    if text in MATHS:
        return f"{{{MATHS[text]}}}" if atom.kind == "sign" else f"{MATHS[text]} "
    shape = "textit" if atom.kind == "variable" else "textup"
    spacing = {"operator": r"\mathbin", "relation": r"\mathrel"}.get(atom.kind, "")
    return rf"{spacing}{{\{shape}{{{whole(text)}}}}}"
