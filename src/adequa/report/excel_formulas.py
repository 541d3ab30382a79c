"""Translates a study's expressions into Excel formulas."""

import re
from collections.abc import Callable
from itertools import pairwise

from adequa.expressions.syntax import COMPARISONS, TOKEN, Apply, Name, Node, parse, text_comparison

FUNCTIONS = {"log": "LN", "log10": "LOG10", "exp": "EXP", "sqrt": "SQRT", "abs": "ABS"}
CONDITIONS = {"and": "AND", "or": "OR", "not": "NOT"}
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
TIGHTEST = 4


def translate(expression: str, cell: Callable[[str], str], has_text: Callable[[str, str], str]) -> str:
    """`cell` gives the address of a name, and `has_text` the condition that a column holds a text."""

    def spelt(node: Node, floor: int = 0) -> str:
        """In brackets unless it binds at least as tightly as `floor`."""
        text, binding = translated(node)
        return text if binding >= floor else f"({text})"

    def translated(node: Node) -> tuple[str, int]:
        if isinstance(node, Name):
            return cell(node.name), TIGHTEST
        if not isinstance(node, Apply):
            return repr(node).upper().removesuffix(".0"), TIGHTEST
        operation, (first, *rest) = node.operation, node.operands
        # Conditions become numbers, because Excel ranks TRUE above every number.
        if comparison := text_comparison(node):
            return f"IF({has_text(*comparison)},{'1,0' if operation == '==' else '0,1'})", TIGHTEST
        if operation in COMPARISONS:
            sign = {"==": "=", "!=": "<>"}.get(operation, operation)
            return f"IF({spelt(first)}{sign}{spelt(rest[0])},1,0)", TIGHTEST
        if operation in CONDITIONS:
            return f"IF({CONDITIONS[operation]}({','.join(map(spelt, node.operands))}),1,0)", TIGHTEST
        if operation in FUNCTIONS:
            return f"{FUNCTIONS[operation]}({spelt(first)})", TIGHTEST
        # Excel reads -x^2 as (-x)^2 and a^b^c as (a^b)^c, so neither is left without brackets.
        if not rest:
            return operation + spelt(first, TIGHTEST), 0
        binding = BINDING[operation]
        return spelt(first, binding + (operation == "^")) + operation + spelt(rest[0], binding + 1), binding

    return spelt(parse(expression))


def terms_of(expression: str) -> list[str]:
    """The terms of a model that is linear in its coefficients. Each begins with its coefficient."""
    starts = [
        found.start() for found in TOKEN.finditer(expression) if re.fullmatch(r"#\d+", found["name"] or "")
    ]
    return [expression[start:end].removesuffix(" +") for start, end in pairwise([*starts, len(expression)])]
