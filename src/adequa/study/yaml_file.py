"""Reads a YAML file as text values, and remembers the line of each key."""

import re
from pathlib import Path

import yaml

from adequa.errors import InputError
from adequa.study.convert import KeyPath

MOST_VALUES = 100_000  # aliases can make a small file unfold without end
DECIMAL_COMMA = re.compile(r"\d,\d")


def read_yaml(path: Path, shown_as: str) -> tuple[object, dict[KeyPath, int]]:
    """The file's values, and the line that each key stands on."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{shown_as}: cannot be read ({error.strerror}).") from None
    except UnicodeDecodeError:
        raise InputError(
            f"{shown_as}: this is not UTF-8 text. Save it again, with the encoding UTF-8."
        ) from None
    return parse_yaml(text, shown_as)


def plain_spaces(text: str) -> str:
    """Text pasted from Word or a web page has no-break spaces, which YAML does not take for spaces."""
    return text.replace("\u00a0", " ")


def parse_yaml(text: str, shown_as: str) -> tuple[object, dict[KeyPath, int]]:
    lines: dict[KeyPath, int] = {}
    try:
        root = yaml.compose(plain_spaces(text), yaml.SafeLoader)
        return ({} if root is None else _unfold(root, (), lines)), lines
    except yaml.MarkedYAMLError as error:
        marks = [mark.line + 1 for mark in (error.context_mark, error.problem_mark) if mark]
        place = f"line {marks[0]}" if marks[0] == marks[-1] else f"lines {marks[0]} to {marks[-1]}"
        cure = error.note or (
            "Indent with spaces, close every bracket and quote, and put text that holds a colon or "
            "starts with a backtick in quotes."
        )
        raise InputError(f"{shown_as}, {place}: broken YAML: {error.problem}. {cure}") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(
            f"{shown_as}: broken YAML. Save it as plain UTF-8 text, with less nesting."
        ) from None


def _unfold(node: yaml.Node, path: KeyPath, lines: dict[KeyPath, int]) -> object:
    lines.setdefault(path, node.start_mark.line + 1)
    if len(lines) > MOST_VALUES:
        raise _fault(node, f"it holds more than {MOST_VALUES:,} values", "Shorten it.")
    if isinstance(node, yaml.SequenceNode):
        if path[-1:] == ("extra_trials",):
            _refuse_decimal_commas(node)
        return [_unfold(item, (*path, index), lines) for index, item in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return None if node.tag.endswith(":null") else node.value
    mapping: dict[str, object] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _fault(key, "a key holds brackets", "Put that text in quotes.")
        if key.value in mapping:
            raise _fault(key, f"the key '{key.value}' is given twice", "Keep one.")
        lines[(*path, key.value)] = key.start_mark.line + 1
        mapping[key.value] = _unfold(value, (*path, key.value), lines)
    return mapping


def _refuse_decimal_commas(node: yaml.SequenceNode) -> None:
    """YAML reads [83,9, 84,3] as four whole numbers."""
    typed = (node.start_mark.buffer or "")[node.start_mark.pointer : node.end_mark.pointer]
    if node.flow_style and DECIMAL_COMMA.search(typed) and "." not in typed:
        raise _fault(
            node,
            f"the commas in {typed} could be decimal marks",
            "Write decimals with a point, and put a space after each comma between values.",
        )


def _fault(node: yaml.Node, problem: str, cure: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark, note=cure)
