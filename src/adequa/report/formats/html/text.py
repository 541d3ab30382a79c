"""Sets running text and formulas in HTML. Formulas use CSS alone, since the PDF engine has no MathML."""

import re
from collections.abc import Iterator

from markupsafe import Markup, escape

from adequa.formatting import PLAIN_DIGITS
from adequa.report.document import Code, Ref, Span, Strong, Text, spans
from adequa.report.formats.measure import printable
from adequa.report.maths import Accent, Atom, Brackets, Fraction, Maths, Root, Row, Scripts

POWER_OF_TEN = re.compile("(?<=×10)[⁻⁰¹²³⁴-⁹]+")
LONG_PRODUCT = re.compile(r"(?<=\S{6}\*)(?=\S{6})")
LONG_FORMULA = 120  # atoms
NO_BREAK_SPACE = "\u00a0"


def text_html(text: Text, numbers: dict[str, tuple[str, str]]) -> Markup:
    return Markup("".join(_span(span, numbers) for span in spans(text)))


def maths_html(formula: Maths) -> Markup:
    return Markup(_maths(formula))


def is_long_formula(formula: Maths) -> bool:
    return isinstance(formula, Row) and len(formula.items) > LONG_FORMULA


def _literal(text: str) -> str:
    plain = LONG_PRODUCT.sub("<wbr>", str(escape(printable(text))))
    return POWER_OF_TEN.sub(lambda power: f"<sup>{power[0].translate(PLAIN_DIGITS)}</sup>", plain)


def _span(span: Span, numbers: dict[str, tuple[str, str]]) -> str:
    match span:
        case str():
            return _literal(span)
        case Strong(text):
            return f"<strong>{_literal(text)}</strong>"
        case Code(text):
            return f"<code>{_literal(text)}</code>"
        case Ref(label) if label not in numbers:  # a notebook shows only part of the document
            return "the full report"
        case Ref(label):
            return f'<a href="#{label}">{NO_BREAK_SPACE.join(numbers[label])}</a>'
    return _maths(span)


def _maths(node: Maths) -> str:
    match node:
        case Atom("variable", text):
            return f"<i>{_literal(text)}</i>"
        case Atom("operator", "×"):
            return f"{NO_BREAK_SPACE}×{NO_BREAK_SPACE}"  # a product stays on one line
        case Atom("operator" | "relation", text):
            return f" {_literal(text)}{NO_BREAK_SPACE}"
        case Atom(_, text):
            return _literal(text)
        case Row((Atom("word"), Brackets()) as items) if _is_tall(node):  # a function stays with its argument
            return f'<span class="call">{"".join(_spaced(items))}</span>'
        case Row(items):
            return "".join(_spaced(items))
        case Fraction(above, below):
            return f'<span class="fraction"><span>{_maths(above)}</span><span>{_maths(below)}</span></span>'
        case Root(body) if _is_tall(body):
            return f'<span class="root">{_maths(body)}</span>'
        case Root(body):
            return f'√<span class="over">{_maths(body)}</span>'
        case Brackets(Row((name, Atom("relation", "="), level))):  # (Age = 7) stays on one line
            return f"({_maths(name)}{NO_BREAK_SPACE}={NO_BREAK_SPACE}{_maths(level)})"
        case Brackets(body):
            return f'<span class="brackets">{_maths(body)}</span>' if _is_tall(body) else f"({_maths(body)})"
        case Accent("bar", body):
            return f'<span class="bar">{_maths(body)}</span>'
        case Accent(_, body):
            return _maths(body).replace("y<", "ŷ<")
        case Scripts(base, sub, sup):
            return (
                _maths(base)
                + (f"<sub>{_maths(sub)}</sub>" if sub else "")
                + (f"<sup>{_maths(sup)}</sup>" if sup else "")
            )
    raise AssertionError(node)


def _spaced(items: tuple[Maths, ...]) -> Iterator[str]:
    for before, item in zip((None, *items), items, strict=False):
        if (isinstance(item, Root | Brackets) and isinstance(before, Fraction)) or (
            isinstance(item, Root) and before
        ):
            yield "\u202f"
        yield "\u202f/\u202f" if item == Atom("sign", "/") else _maths(item)


def _is_tall(node: Maths) -> bool:
    if isinstance(node, Row):
        return any(map(_is_tall, node.items))
    return isinstance(node, Fraction) or (isinstance(node, Root | Brackets) and _is_tall(node.body))
