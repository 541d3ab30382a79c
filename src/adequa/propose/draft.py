"""A study in the making, and its text as a commented YAML file."""

import re
import textwrap
from dataclasses import dataclass, field
from typing import Any, Literal

from adequa.ingest.table.table import Table
from adequa.propose.choices import Question
from adequa.propose.profile import Column
from adequa.records.table import SourceColumn
from adequa.study.load import MERGED_BY_KEY
from adequa.study.yaml_text import WIDTH, entry, inline

Role = Literal["response", "specimen", "predictor", "factor", "id", "control", "predictions", "unused"]
ORDER = (
    "title", "data", "id", "response", "specimens", "responses", "units", "ratios", "derived", "predictors",
    "factors", "group", "replicates", "control", "baseline", "models", "detail", "alpha", "formats",
)  # fmt: skip
ONE_A_LINE = ("data", "responses", "ratios", "predictors", "factors", "models")


@dataclass(frozen=True)
class ColumnRole:
    """What the study makes of one column, and why."""

    name: str
    role: Role
    reason: str
    sources: list[SourceColumn]  # none for the part of a ratio
    is_text: bool


@dataclass
class Draft:
    """The keys of one analysis, or of several that have been combined."""

    keys: dict[str, Any] = field(default_factory=dict)
    reasons: dict[str, list[str]] = field(default_factory=dict)  # by key
    offers: dict[str, Any] = field(default_factory=dict)  # keys that are written as comments
    roles: dict[str, ColumnRole] = field(default_factory=dict)  # by name
    tables: list[Table] = field(default_factory=list)  # each with its grid, its header and the rows left out
    questions: list[Question] = field(default_factory=list)

    def choose(self, key: str, value: Any, reason: str = "") -> None:
        self.keys[key] = value
        self.explain(key, reason)

    def offer(self, key: str, value: Any, reason: str) -> None:
        """A key that the user may uncomment."""
        self.offers[key] = value
        self.explain(key, reason)

    def explain(self, key: str, reason: str) -> None:
        if reason and reason not in self.reasons.setdefault(key, []):
            self.reasons[key].append(reason)

    def assign(self, column: Column, role: Role, reason: str) -> None:
        sources = list(dict.fromkeys(piece.source for piece in column.pieces))
        self.roles[column.name] = ColumnRole(column.name, role, reason, sources, column.labels is not None)

    def text(self) -> str:
        blocks = []
        for key in ORDER:
            lines = [line for reason in self.reasons.get(key, []) for line in _comment(reason)]
            if key in self.keys and key in ("predictors", "factors"):
                lines += [f"{key}:", *(f"  - {self._with_reason(name)}" for name in self.keys[key])]
            elif key in self.keys:
                lines += entry(key, self.keys[key], key in ONE_A_LINE)
            elif key in self.offers:
                lines += [f"# {line}" for line in entry(key, self.offers[key], key in ONE_A_LINE)]
            if key in ("predictors", "factors"):
                lines += self._unused(key)
            blocks += ["\n".join(lines)] if lines else []
        return "\n\n".join(blocks) + "\n"

    def _with_reason(self, name: str) -> str:
        return inline(name) + (f"  # {_printable(own.reason)}" if (own := self.roles.get(name)) else "")

    def _unused(self, key: str) -> list[str]:
        unused = [
            own for own in self.roles.values() if own.role == "unused" and own.is_text == (key == "factors")
        ]
        lines = [f"  # - {self._with_reason(own.name)}" for own in unused]
        return [*[f"{key}:"] * (key not in self.keys), "  # Not used:", *lines] if lines else []


def written_reason(text: str, name: str, is_used: bool) -> str:
    """The comment beside a column in a study file's lists."""
    found = re.search(
        rf"^ *{'' if is_used else '# '}- {re.escape(inline(name))} +# *(.*\S)", text, re.MULTILINE
    )
    return found[1] if found else ""


def combined(drafts: dict[str, Draft]) -> Draft:
    """One study with `responses`. What all analyses share is written once."""
    first, *others = drafts.values()
    whole = Draft(
        offers={key: own for key, own in first.offers.items() if all(key in d.offers for d in others)}
    )
    for key, value in first.keys.items():
        if key in MERGED_BY_KEY and all(key in own.keys for own in others):
            shared = {
                name: item
                for name, item in value.items()
                if all(d.keys[key].get(name) == item for d in others)
            }
            whole.keys |= {key: shared} if shared else {}
        elif key != "response" and all(own.keys.get(key) == value for own in others):
            whole.keys[key] = value
    entries: dict[str, dict[str, Any]] = {}
    for name, draft in drafts.items():
        differing = entries[name] = {}
        for key, value in sorted(
            draft.keys.items(), key=lambda each: (each[0] != "response", ORDER.index(each[0]))
        ):
            if key in MERGED_BY_KEY:
                value = {inner: item for inner, item in value.items() if inner not in whole.keys.get(key, {})}
            if value and (key in MERGED_BY_KEY or key not in whole.keys):
                differing[key] = value
        for key in [key for key in draft.reasons if key != "specimens"]:
            for reason in draft.reasons[key][key == "response" :]:  # the first only says what a response is
                whole.explain(key if key in whole.keys or key in whole.offers else "responses", reason)
        whole.roles |= {column: own for column, own in draft.roles.items() if own.role != "unused"}
    whole.roles = {own.name: own for draft in drafts.values() for own in draft.roles.values()} | whole.roles
    whole.choose("responses", entries, "Each result is analysed on its own.")
    return whole


def _comment(text: str) -> list[str]:
    return textwrap.wrap(_printable(text), WIDTH, initial_indent="# ", subsequent_indent="# ")


def _printable(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in text)
