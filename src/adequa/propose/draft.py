"""A study in the making, and its text as a commented YAML file."""

import re
import textwrap
from dataclasses import dataclass, field
from typing import Any

from adequa.propose.choices import Question
from adequa.study.load import MERGED_BY_KEY
from adequa.study.yaml_text import WIDTH, entry, inline

ORDER = (
    "title", "data", "id", "response", "specimens", "load", "once_per_mix", "responses", "units", "ratios",
    "derived", "predictors", "factors", "group", "replicates", "control", "baseline", "models", "detail",
    "alpha", "formats",
)  # fmt: skip
ONE_A_LINE = ("data", "responses", "ratios", "models")


@dataclass
class Draft:
    """The keys of one analysis, or of several that have been combined."""

    keys: dict[str, Any] = field(default_factory=dict)
    reasons: dict[str, list[str]] = field(default_factory=dict)  # by key
    used: dict[str, str] = field(default_factory=dict)  # the reason for each predictor and factor
    unused: dict[str, str] = field(default_factory=dict)  # and against each other column
    questions: list[Question] = field(default_factory=list)

    def choose(self, key: str, value: Any, reason: str = "") -> None:
        self.keys[key] = value
        self.explain(key, reason)

    def explain(self, key: str, reason: str) -> None:
        if reason and reason not in self.reasons.setdefault(key, []):
            self.reasons[key].append(reason)

    def text(self) -> str:
        blocks = []
        for key in filter(self.keys.__contains__, ORDER):
            lines = [line for reason in self.reasons.get(key, []) for line in _comment(reason)]
            if key in ("predictors", "factors"):
                lines += [f"{key}:", *(f"  - {_with_reason(name, self.used)}" for name in self.keys[key])]
            else:
                lines += entry(key, self.keys[key], key in ONE_A_LINE)
            blocks.append(lines)
        if self.unused:
            blocks.append(
                ["# Not used:", *(f"# - {_with_reason(name, self.unused)}" for name in self.unused)]
            )
        return "\n\n".join("\n".join(lines) for lines in blocks) + "\n"


def _with_reason(name: str, reasons: dict[str, str]) -> str:
    return f"{inline(name)}  # {_printable(reasons[name])}" if name in reasons else inline(name)


def written_reason(text: str, name: str, is_used: bool) -> str:
    """The comment beside a column in a study file's lists."""
    found = re.search(
        rf"^ *{'' if is_used else '# '}- {re.escape(inline(name))} +# *(.*\S)", text, re.MULTILINE
    )
    return found[1] if found else ""


def combined(drafts: dict[str, Draft]) -> Draft:
    """One study with `responses`. What all analyses share is written once."""
    first, *others = drafts.values()
    whole = Draft()
    for key, value in first.keys.items():
        theirs = [other.keys.get(key) or {} for other in others]
        if key in MERGED_BY_KEY:
            value = {
                name: item for name, item in value.items() if all(each.get(name) == item for each in theirs)
            }
        if value and key != "response" and (key in MERGED_BY_KEY or all(each == value for each in theirs)):
            whole.keys[key] = value
    for draft in drafts.values():
        for key, reasons in draft.reasons.items():
            for reason in reasons if key not in ("response", "specimens") else []:
                whole.explain(key if key in whole.keys else "responses", reason)
        whole.used |= draft.used
    whole.unused = {
        name: why for name, why in first.unused.items() if all(name in each.unused for each in others)
    }
    entries = {name: _differing(draft, whole) for name, draft in drafts.items()}
    whole.choose("responses", entries, "Each result is analysed on its own.")
    return whole


def _differing(draft: Draft, whole: Draft) -> dict[str, Any]:
    keys = {}
    for key in filter(draft.keys.__contains__, ["response", *ORDER]):
        value = draft.keys[key]
        if key in MERGED_BY_KEY:
            value = {name: item for name, item in value.items() if name not in whole.keys.get(key, {})}
        if value and (key in MERGED_BY_KEY or key not in whole.keys):
            keys[key] = value
    return keys


def _comment(text: str) -> list[str]:
    return textwrap.wrap(_printable(text), WIDTH, initial_indent="# ", subsequent_indent="# ")


def _printable(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in text)
