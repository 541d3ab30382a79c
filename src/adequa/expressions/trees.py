"""Takes the tree of an expression apart, rewrites it, and writes it as text again."""

from collections.abc import Callable, Iterator

from adequa.expressions.syntax import BINDING, FUNCTIONS, Apply, Name, Node, quoted


def conjuncts(node: Node, joined_by: str = "and") -> Iterator[Node]:
    """The parts of `a and b`, which `75 <= x <= 100` also is, or those of `a or b`."""
    if isinstance(node, Apply) and node.operation == joined_by:
        for operand in node.operands:
            yield from conjuncts(operand, joined_by)
    else:
        yield node


def written(node: Node, floor: int = 0) -> str:
    """An expression that parses to this tree. It is bracketed unless it binds more tightly than `floor`."""
    if isinstance(node, Name):
        return quoted(node.name)
    if isinstance(node, str):
        return "'" + node.replace("'", "''") + "'"
    if not isinstance(node, Apply):
        return repr(node).removesuffix(".0")
    operation, (first, *rest) = node.operation, node.operands
    if operation in FUNCTIONS:
        return f"{operation}({written(first)})"
    if not rest:
        text = operation + " " * (operation == "not") + written(first, BINDING["^"])
        return f"({text})" if floor else text
    binding = BINDING[operation]
    is_chain = operation in ("+", "-", "*", "/")
    text = f"{written(first, binding - is_chain)} {operation} {written(rest[0], binding)}"
    return text if binding > floor else f"({text})"


def rewritten(node: Node, replacement: Callable[[Node], Node | None]) -> Node:
    """The tree with each outermost node for which `replacement` gives another put in its place."""
    if (other := replacement(node)) is not None:
        return other
    if isinstance(node, Apply):
        return Apply(node.operation, tuple(rewritten(operand, replacement) for operand in node.operands))
    return node
