"""Turns a model's expressions and the study's numbers into formulas."""

import re

from adequa.expressions.syntax import BINDING, PREFIX_BINDING, Apply, Name, Node, parse, text_comparison
from adequa.formatting import PLAIN_DIGITS, number, short
from adequa.report.document import Formula
from adequa.report.maths import CLOSE, Accent, Atom, Brackets, Fraction, Maths, Root, Row, Scripts, maths
from adequa.report.view import SYMBOL, ModelView

SIGNS = {"-": "−", "*": "×", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
PREDICTED = Accent("hat", Atom("variable", "y"))
LONGEST_FRACTION = 60  # characters above or below the line; a fraction cannot break


def word(text: str) -> Atom:
    return Atom("word", text)


def figure(value: float | None, digits: int = 6) -> Maths:
    """A number, bracketed if it is negative."""
    written = as_maths(number(value, digits))
    return Brackets(written) if value is not None and value < 0 else written


def as_maths(written: str) -> Maths:
    """A number that `adequa.formatting` wrote."""
    mantissa, _, power = written.partition("×10")
    if not power:
        return Atom("number", written)
    ten = Scripts(Atom("number", "10"), sup=Atom("number", power.translate(PLAIN_DIGITS)))
    return Row((Atom("number", mantissa), Atom("sign", "×"), ten))


def worked_line(source: str, *values: float | Maths | None) -> Formula:
    """`#0`, `#1`, ... are the values. A negative one is bracketed, unless it is the last: the result."""
    parts: list[Maths] = []
    for index, value in enumerate(values):
        if isinstance(value, int):
            parts.append(Atom("number", str(value)))
        elif value is None or isinstance(value, float):
            parts.append(as_maths(number(value, 6)) if index == len(values) - 1 else figure(value))
        else:
            parts.append(value)
    return Formula(maths(source, *parts))


def equation(shown: ModelView, printed: str | None = None, lettered: bool = False) -> Row:
    """The model's own, or another right-hand side in its symbols or, if `lettered`, in coded units."""
    model = shown.model
    assert model.formula
    right = _Setter({} if lettered else shown.symbols, digits=17).set(parse(printed or model.formula.printed))
    left = _Setter({}, digits=17, response=PREDICTED).set(parse(model.spec.scale.to_fit))
    return Row((*left, Atom("relation", "="), *right))


def definitions(shown: ModelView) -> list[Row]:
    """One formula for each symbol that the equation brings in."""
    setter, formula = _Setter(shown.symbols, digits=8), shown.model.formula
    return [
        Row((setter.name(name), Atom("relation", "="), *setter.set(parse(text))))
        for name, text in (formula.helpers if formula else {}).items()
    ]


def defined(symbol: str, expression: str) -> Row:
    """One of adequa's own formulas."""
    return Row(
        (Atom("variable", symbol), Atom("relation", "="), *_Setter({}, digits=8).set(parse(expression)))
    )


def codings(shown: ModelView) -> list[Row]:
    """One formula for each coded predictor."""
    assert shown.detail.coded
    setter = _Setter(shown.symbols, digits=max(8, shown.detail.coded.digits))
    return [
        Row(
            (
                Atom("variable", own.letter),
                Atom("relation", "="),
                Brackets(
                    Row(tuple(setter.set(parse(f"{own.expression} - {own.centre!r}".replace("- -", "+ ")))))
                ),
                Atom("sign", "/"),
                *setter.set(own.half_range),
            )
        )
        for own in shown.detail.coded.codings
    ]


class _Setter:
    def __init__(self, symbols: dict[str, str], digits: int, response: Maths | None = None) -> None:
        self.symbols, self.digits, self.response = symbols, digits, response

    def name(self, name: str) -> Maths:
        if self.response:
            return self.response
        name = self.symbols.get(name, name)
        if found := SYMBOL.fullmatch(name):
            return Scripts(Atom("variable", found[1]), sub=Atom("number", found[2]))
        if re.search(r"[+−×*^]| [-/] ", name):
            return Brackets(word(name))
        return Atom("variable", name) if len(name) == 1 and name.isalpha() else word(name)

    def set(self, node: Node, floor: int = 0) -> list[Maths]:
        if isinstance(node, Name):
            return [self.name(node.name)]
        if not isinstance(node, Apply):
            shortest = len(re.sub(r"e.*|\D", "", repr(node)).strip("0")) or 1
            return [as_maths(short(float(node), min(shortest, self.digits)).replace(",", ""))]
        if comparison := text_comparison(node):
            return [
                Brackets(
                    Row((word(comparison[0]), Atom("relation", SIGNS[node.operation]), word(comparison[1])))
                )
            ]
        items, binding = self._unary(node) if len(node.operands) == 1 else self._binary(node)
        return [Brackets(Row(tuple(items)))] if binding < floor else items

    def _row(self, node: Node, floor: int = 0) -> Row:
        return Row(tuple(self.set(node, floor)))

    def _unary(self, node: Apply) -> tuple[list[Maths], int]:
        operation, (operand,) = node.operation, node.operands
        if operation == "sqrt":
            return [Root(self._row(operand))], 7
        if operation not in PREFIX_BINDING:
            return [Row((word("ln" if operation == "log" else operation), Brackets(self._row(operand))))], 7
        sign = word("not ") if operation == "not" else Atom("sign", SIGNS.get(operation, operation))
        return [sign, *self.set(operand, PREFIX_BINDING[operation])], 3 if operation == "not" else 6

    def _binary(self, node: Apply) -> tuple[list[Maths], int]:
        operation, (left, right), binding = node.operation, node.operands, BINDING[node.operation]
        if operation == "^":
            (base,) = self.set(left, binding + 1)
            if isinstance(base, Scripts) and base.sup is None:
                return [Scripts(base.base, base.sub, self._row(right))], binding
            is_phrase = isinstance(base, Atom) and base.kind == "word" and not base.text.isidentifier()
            return [
                Scripts(Brackets(base) if is_phrase or isinstance(base, Row) else base, sup=self._row(right))
            ], binding
        if operation == "/" and max(_length(left), _length(right)) <= LONGEST_FRACTION:
            return [Fraction(self._row(left), self._row(right))], 7
        sign = Atom("relation" if binding <= BINDING["=="] else "operator", SIGNS.get(operation, operation))
        tail = [sign, *self.set(right, binding + (operation != "*"))]
        if operation == "*" and _is_symbol(tail[1]):
            tail[0] = CLOSE
        # A long sum is a deep tree: walk down its left side without recursion.
        while (
            operation in "+-"
            and isinstance(left, Apply)
            and left.operation in "+-"
            and len(left.operands) == 2
        ):
            tail[:0] = [
                Atom("operator", SIGNS.get(left.operation, "+")),
                *self.set(left.operands[1], binding + 1),
            ]
            left = left.operands[0]
        return [*self.set(left, binding), *tail], binding


def _is_symbol(node: Maths) -> bool:
    base = node.base if isinstance(node, Scripts) else node
    return isinstance(base, Atom) and base.kind == "variable"


def _length(node: Node) -> int:
    if isinstance(node, Apply):
        return 2 + sum(map(_length, node.operands))
    return len(node.name if isinstance(node, Name) else str(node))
