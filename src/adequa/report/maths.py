r"""Formulas as a tree that every format can typeset.

`maths` reads a small part of TeX's notation: `x^2`, `a_{i}`, `\frac{a}{b}`, `\sqrt{a}`, `\bar{y}`, `\hat{y}`,
`\sum` and round brackets. One letter is a variable and a longer word is upright. `#0`, `#1`, ... stand for
the further arguments, so users' text never passes through the parser.
"""

import re
from dataclasses import dataclass
from typing import Literal

RELATIONS = "=<>≤≥≈"
TOKEN = re.compile(r"\\[a-z]+|#\d+|\d+(?:\.\d+)?|[^\W\d_]+|\S")


@dataclass(frozen=True)
class Atom:
    # variable: italic. word: upright, and may be any user's text. operator: binary, with space around it.
    # sign: set close, such as a leading minus or a comma. A line may break before an operator or relation.
    kind: Literal["variable", "word", "number", "operator", "relation", "sign", "sum"]
    text: str


@dataclass(frozen=True)
class Row:
    items: tuple["Maths", ...]


@dataclass(frozen=True)
class Fraction:
    above: "Maths"
    below: "Maths"


@dataclass(frozen=True)
class Root:
    body: "Maths"


@dataclass(frozen=True)
class Brackets:
    body: "Maths"


@dataclass(frozen=True)
class Accent:
    kind: Literal["bar", "hat"]
    body: "Maths"


@dataclass(frozen=True)
class Scripts:
    base: "Maths"
    sub: "Maths | None" = None
    sup: "Maths | None" = None


CLOSE = Atom("sign", "\u202f")  # between the factors of a product of symbols

Maths = Atom | Row | Fraction | Root | Brackets | Accent | Scripts


def maths(source: str, *values: Maths) -> Row:
    return _row(TOKEN.findall(source)[::-1], values, closing=None)


def _row(tokens: list[str], values: tuple[Maths, ...], closing: str | None) -> Row:
    items: list[Maths] = []
    while tokens and tokens[-1] != closing:
        if tokens[-1] in "^_":
            raised = tokens.pop() == "^"
            script, base = _item(tokens, values), items.pop()
            old = base if isinstance(base, Scripts) else Scripts(base)
            items.append(Scripts(old.base, old.sub, script) if raised else Scripts(old.base, script, old.sup))
        else:
            items.append(_item(tokens, values))
    if closing:
        tokens.pop()
    return Row(tuple(items))


def _item(tokens: list[str], values: tuple[Maths, ...]) -> Maths:
    token = tokens.pop()
    match token:
        case "{":
            return _row(tokens, values, "}")
        case "(":
            return Brackets(_row(tokens, values, ")"))
        case r"\frac":
            return Fraction(_item(tokens, values), _item(tokens, values))
        case r"\sqrt":
            return Root(_item(tokens, values))
        case r"\bar" | r"\hat":
            return Accent("bar" if token == r"\bar" else "hat", _item(tokens, values))
        case r"\sum":
            return Atom("sum", "Σ")
        case "+" | "-" | "×" | "·" | "±":
            return Atom("operator", token.replace("-", "−"))
    if token[0] == "#":
        return values[int(token[1:])]
    if token[0].isdigit():
        return Atom("number", token)
    if token.isalpha():
        return Atom("variable" if len(token) == 1 else "word", token)
    return Atom("relation" if token in RELATIONS else "sign", token)
