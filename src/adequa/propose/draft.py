"""A study in the making, and its text as a commented YAML file."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import yaml

# Takes a question whose cautious answer is no.
Ask = Callable[[str], bool]
WIDTH = 100
ORDER = (
    "title", "data", "id", "response", "specimens", "responses", "units", "ratios", "predictors", "factors",
    "group", "replicates", "control", "models", "alpha", "formats",
)  # fmt: skip
ONE_A_LINE = ("data", "responses", "ratios", "predictors", "factors", "models")


@dataclass
class Draft:
    keys: dict[str, Any] = field(default_factory=dict)
    reasons: dict[str, list[str]] = field(default_factory=dict)  # by key
    offers: dict[str, Any] = field(default_factory=dict)  # keys that are written as comments
    unused: dict[str, str] = field(default_factory=dict)  # columns, each with why it is no predictor

    def choose(self, key: str, value: Any, reason: str = "") -> None:
        self.keys[key] = value
        self.explain(key, reason)

    def offer(self, key: str, value: Any, reason: str) -> None:
        self.offers[key] = value
        self.explain(key, reason)

    def explain(self, key: str, reason: str) -> None:
        if reason:
            self.reasons.setdefault(key, []).append(reason)

    def text(self) -> str:
        blocks = []
        for key in ORDER:
            lines = [line for reason in self.reasons.get(key, []) for line in _comment(reason)]
            if key in self.keys:
                lines += _entry(key, self.keys[key])
            elif key in self.offers:
                lines += [f"# {line}" for line in _entry(key, self.offers[key])]
            if key == "predictors" and self.unused:
                lines += ["  # Not used:"]
                lines += [f"  # - {_inline(name)}  # {_printable(why)}" for name, why in self.unused.items()]
            blocks += ["\n".join(lines)] if lines else []
        return "\n\n".join(blocks) + "\n"


def _entry(key: str, value: Any) -> list[str]:
    if key not in ONE_A_LINE:
        return [f"{key}: {_inline(value)}"]
    if isinstance(value, dict):
        return [f"{key}:", *(f"  {_inline(name)}: {_inline(item)}" for name, item in value.items())]
    return [f"{key}:", *(f"  - {_inline(item)}" for item in value)]


def _inline(value: Any) -> str:
    listed = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=math.inf
    )
    return listed.strip()[1:-1]


def _comment(text: str) -> list[str]:
    return textwrap.wrap(_printable(text), WIDTH, initial_indent="# ", subsequent_indent="# ")


def _printable(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in text)
