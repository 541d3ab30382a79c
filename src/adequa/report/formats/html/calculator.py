"""The calculator as JSON for its script: operations and numbers, with no expression left to parse."""

import json

from markupsafe import Markup

from adequa.expressions.syntax import Apply, Name, Node, parse
from adequa.records.guide import Calculator

IN_A_SCRIPT = str.maketrans({sign: f"\\u{ord(sign):04x}" for sign in "<>&"})


def as_data(calculator: Calculator) -> Markup:
    """It holds none of the user's text, which the page's own markup carries."""
    steps = [
        _tree(parse(step.expression))
        if step.operation == "expression"
        else ["product", *step.operands, *step.matrices]
        if step.operation == "product"
        else [step.operation, *(["step", own] for own in step.operands)]
        for step in calculator.steps[len(calculator.fields) :]
    ]
    lines = (
        ",\n".join(json.dumps(own, separators=(",", ":")) for own in each)
        for each in (steps, calculator.matrices)
    )
    return Markup('{{"steps":[{}],\n"matrices":[{}]}}'.format(*lines).translate(IN_A_SCRIPT))


def _tree(node: Node) -> object:
    if isinstance(node, Apply):
        return [node.operation, *map(_tree, node.operands)]
    return ["step", int(node.name[1:])] if isinstance(node, Name) else node
