"""Parses the expressions of a study. The result is a tree of data: nothing is ever run as Python."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from adequa.errors import InputError, suggestion

FUNCTIONS = ("log", "log10", "exp", "sqrt", "abs")
COMPARISONS = ("==", "!=", "<=", ">=", "<", ">")
BINDING = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
PREFIX_BINDING = {"not": 3, "-": 7, "+": 7}
SPELLINGS = {"**": "^", "−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!="}
IDENTIFIER = re.compile(r"[^\W\d]\w*")
TOKEN = re.compile(
    r"""\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<word>[^\W\d]\w*)
    |`(?P<name>(?:[^`]|``)+)`|(?P<text>'(?:[^']|'')*'|"[^"]*"|‘[^’]*’|“[^”]*”)|(?P<sign>\*\*|<>|[=!<>]=|\S))""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Apply:
    operation: str  # an operator or a function
    operands: tuple["Node", ...]


Node = float | str | Name | Apply  # a str is quoted text


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    parser = _Parser(text)
    try:
        tree = parser.expression(0)
        parser.expect("end")
        list(_names(tree, text))
    except RecursionError:
        raise InputError(f"'{text[:60]}...' is too long. Split it up with `derived`.") from None
    return tree


def columns_in(text: str) -> tuple[list[str], list[str]]:
    """The names that an expression reads as numbers, and those that it compares with text."""
    names = dict.fromkeys(_names(parse(text), text))
    return [name for name, is_text in names if not is_text], [name for name, is_text in names if is_text]


def quoted(name: str) -> str:
    """A column's name as an expression must spell it."""
    plain = IDENTIFIER.fullmatch(name) and name not in ("and", "or", "not")
    return name if plain else "`" + name.replace("`", "``") + "`"


def is_level(column: str, level: str) -> str:
    """The expression that is 1 where a factor has this level, and 0 elsewhere."""
    return quoted(column) + " == '" + level.replace("'", "''") + "'"


def substituted(text: str, replacements: Mapping[str, str]) -> str:
    """The expression with some of its names replaced by other expressions."""

    def replace(found: re.Match[str]) -> str:
        name = found["word"] or (found["name"] or "").replace("``", "`").strip()
        is_call = text[found.end() :].lstrip().startswith("(")
        if name not in replacements or is_call:
            return found[0]
        return found[0][: len(found[0]) - len(found[0].lstrip())] + replacements[name]

    return TOKEN.sub(replace, text)


def text_comparison(node: Node) -> tuple[str, str] | None:
    """The column and the text of `column == 'text'` or `!=`, written either way round."""
    match node:
        case Apply("==" | "!=", (Name(name), str(text)) | (str(text), Name(name))):
            return name, text
    return None


def _names(node: Node, source: str) -> Iterator[tuple[str, bool]]:
    pending = [node]
    while pending:  # a long sum is too deep a tree for recursion
        node = pending.pop()
        if comparison := text_comparison(node):
            yield comparison[0], True
        elif isinstance(node, Name):
            yield node.name, False
        elif isinstance(node, Apply):
            pending += reversed(node.operands)
        elif isinstance(node, str):
            raise InputError(
                f"in '{source}', the text '{node}' must be compared with a column by == or !=. "
                "A column's name goes in backticks, not quotes."
            )


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [self._token(found) for found in TOKEN.finditer(text)] + [("end", "")]
        self.tokens.reverse()

    @staticmethod
    def _token(found: re.Match[str]) -> tuple[str, str]:
        kind = str(found.lastgroup)
        word = found[kind]
        if kind == "sign" or (kind == "word" and word in ("and", "or", "not")):
            return SPELLINGS.get(word, word), word
        return kind, word

    def expression(self, floor: int) -> Node:
        left = self.operand()
        last_compared: Node | None = None
        while BINDING.get(operator := self.tokens[-1][0], 0) > floor:
            self.tokens.pop()
            right = self.expression(PREFIX_BINDING["-"] if operator == "^" else BINDING[operator])
            if operator in COMPARISONS and last_compared is not None:  # 7 <= age <= 28
                left = Apply("and", (left, Apply(operator, (last_compared, right))))
            else:
                left = Apply(operator, (left, right))
            last_compared = right if operator in COMPARISONS else None
        return left

    def operand(self) -> Node:
        kind, word = self.tokens.pop()
        if kind == "number":
            return float(word)
        if kind == "text":
            return word[1:-1].replace("''", "'")
        if kind == "word" and self.tokens[-1][0] == "(":
            if word not in FUNCTIONS:
                cure = f"{suggestion(word, FUNCTIONS)} A column's name with brackets goes in backticks."
                raise InputError(f"in '{self.text}', '{word}' is not a known function. {cure}")
            return Apply(word, (self.operand(),))
        if kind in ("word", "name"):
            return Name(word.replace("``", "`").strip())
        if kind in PREFIX_BINDING:
            return Apply(kind, (self.expression(PREFIX_BINDING[kind]),))
        if kind != "(":
            raise self.unexpected(kind, word)
        inner = self.expression(0)
        self.expect(")")
        return inner

    def expect(self, wanted: str) -> None:
        kind, word = self.tokens.pop()
        if kind != wanted:
            raise self.unexpected(kind, word)

    def unexpected(self, kind: str, word: str) -> InputError:
        if kind == "end":
            return InputError(f"'{self.text}' ends too early. Complete it and close every bracket.")
        cure = {"=": "Write == to compare.", ",": "Write decimals with a point."}.get(
            kind, "Write * to multiply, and put a column's name with spaces or signs in backticks."
        )
        return InputError(f"in '{self.text}', '{word}' is not expected. {cure}")
