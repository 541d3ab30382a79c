"""Writes keys as YAML, and changes them in a file's text so that every other line stays as it was typed."""

import math
import re
from bisect import bisect_left
from contextlib import suppress
from typing import Any

import yaml

from adequa.errors import InputError
from adequa.study.convert import convert_keys
from adequa.study.yaml_file import parse_yaml, plain_spaces

WIDTH = 100


def entry(key: str, value: Any, is_spread: bool = False, indent: str = "") -> list[str]:
    """On one line if it fits, and else an item to a line."""
    line, inner = f"{indent}{inline(key)}: {inline(value)}", f"{indent}  "
    if not (value and isinstance(value, dict | list)) or (len(line) <= WIDTH and not is_spread):
        return [line]
    if isinstance(value, dict):
        items = [line for name, item in value.items() for line in entry(name, item, indent=inner)]
    else:
        items = [f"{inner}- {inline(item)}" for item in value]
    return [f"{indent}{inline(key)}:", *items]


def inline(value: Any) -> str:
    listed = yaml.dump(
        [value], Dumper=_Dumper, default_flow_style=True, allow_unicode=True, sort_keys=False, width=math.inf
    )
    return listed.strip()[1:-1]


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def with_keys(text: str, keys: dict[str, Any]) -> str:
    """A study file's text, changed to hold just these keys. No comment is lost."""
    old, newline = _keys_in(text), "\r\n" if "\r\n" in text else "\n"
    for spells_out_aliases in (False, True):
        changed = newline.join(_Lines(text.replace("\r\n", "\n"), spells_out_aliases).whole(old, keys))
        with suppress(InputError):  # an alias may have lost its anchor
            if _keys_in(changed) == keys:
                return changed
    raise InputError("The study file is laid out so that this cannot be saved. Change it in a text editor.")


def _keys_in(text: str) -> dict[str, Any]:
    return convert_keys(parse_yaml(text, "the study")[0])[0]


class _Lines:
    def __init__(self, text: str, spells_out_aliases: bool) -> None:
        self.lines, self.text = text.removesuffix("\n").split("\n"), plain_spaces(text)
        self.ends = [found.start() for found in re.finditer("\n", text)]
        self.aliases: set[int] = set()
        rest = list(self.text)
        token: Any
        for token in yaml.scan(self.text, yaml.SafeLoader):
            span = slice(token.start_mark.index, token.end_mark.index)
            rest[span] = re.sub(".", " ", self.text[span])
            if spells_out_aliases and isinstance(token, yaml.AliasToken):
                self.aliases.add(self._line(token))
        self.comments = [line.strip() for line in "".join(rest).split("\n")]

    def whole(self, old: dict[str, Any], new: dict[str, Any]) -> list[str]:
        root, end = yaml.compose(self.text, yaml.SafeLoader), len(self.lines)
        if isinstance(root, yaml.MappingNode) and not root.flow_style:
            return [*self.lines[: self._line(root.value[0][0])], *self._mapping(root, end, old, new), ""]
        return [*self._commented([line for each in new.items() for line in entry(*each)], 0, end), ""]

    def _line(self, part: Any) -> int:
        return bisect_left(self.ends, part.start_mark.index)

    def _code(self, line: int) -> str:
        return plain_spaces(self.lines[line]).strip().removesuffix(self.comments[line]).strip()

    def _mapping(self, node: yaml.Node, end: int, old: dict[str, Any], new: dict[str, Any]) -> list[str]:
        starts, indent = [self._line(key) for key, _ in node.value], " " * node.value[0][0].start_mark.column
        lines: list[str] = []
        for (key, value), start, stop in zip(node.value, starts, [*starts[1:], end], strict=True):
            last = 1 + max(filter(self._code, range(start, stop)))  # what follows is about the next key
            was, now = old.get(name := key.value.strip()), new.get(name)
            first = len(lines)
            is_block = isinstance(value, yaml.CollectionNode) and not value.flow_style
            if was == now and self.aliases.isdisjoint(range(start, last)):
                lines += self.lines[start:last]
            elif is_block and now and isinstance(was, dict) and isinstance(now, dict) and last > start + 1:
                lines += self.lines[start : self._line(value.value[0][0])]
                lines += self._mapping(value, last, was, now)
            else:
                written = [] if now is None else entry(name, now, is_block, indent)
                lines += self._commented(written, start, last)
            lines += self.lines[last:stop]
            if was is not None and now is None:  # indented, its comments could join a text above
                lines[first:] = [line and indent + line.lstrip() for line in lines[first:]]
        present = {key.value.strip() for key, _ in node.value}
        for name in (name for name in new if name not in present):
            lines += [""] * (not indent) + entry(
                name, new[name], not indent and isinstance(new[name], dict), indent
            )
        return lines

    def _commented(self, written: list[str], start: int, end: int) -> list[str]:
        """Each comment stays beside its line, or else follows the entry with the line that it was about."""
        places, loose = {line.strip(): place for place, line in enumerate(written)}, []
        for line in filter(self.comments.__getitem__, range(start, end)):
            code, comment = self._code(line), self.comments[line]
            if (place := 0 if written and line == start else places.pop(code, None)) is not None:
                written[place] += f"  {comment}"
            else:
                loose.append(
                    plain_spaces(self.lines[line]).replace(code, f"# Was: {code}", 1)
                    if code
                    else self.lines[line]
                )
        return written + loose
