"""What the user has settled, and the questions that a table leaves open."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from adequa.errors import InputError
from adequa.study.roles import Role

FREE = "OTHER"  # among the answers: one that the user types
NO_GROUP = "none"
# The study keys that one choice settles, each with what its answers mean.
ANSWERS = {
    "replicates": {"specimens": "they were cast from one batch", "independent": "each was mixed on its own"},
    "data.decimal": {".": "1.234 is a little over 1", ",": "1,234 is a little over 1"},
    "data.percentages": {
        "shown": "10% is 10, and a plain 5 is 5%",
        "fraction": "10% is 0.1, as a plain 0.1 is",
    },
    "data.below_limit": {"drop": "a gap", "zero": "zero", "half": "half the limit", "limit": "the limit"},
}


class Item(NamedTuple):
    """One thing that a question asks about."""

    answers: Mapping[str, str]  # each with its meaning
    subject: str = ""  # a column, a text in one, or a response
    detail: str = ""  # a few of its values, or the cell
    suggested: str = ""
    is_settled: bool = False  # it is shown with the others, and needs no answer


class Question(NamedTuple):
    """A doubt that changes the numbers."""

    field: str  # of `Choices`
    text: str
    items: list[Item]

    @classmethod
    def of_key(cls, key: str, text: str, suggested: str = "") -> "Question":
        return cls(key.removeprefix("data."), text, [Item(ANSWERS[key], suggested=suggested)])


class Unsettled(InputError):
    """No study can be written until these questions are answered."""

    def __init__(self, *questions: Question) -> None:
        merged: dict[str, Question] = {}
        for question in questions:
            first = merged.setdefault(question.field, question._replace(items=[]))
            subjects = {item.subject for item in first.items}
            first.items.extend(item for item in question.items if item.subject not in subjects)
        self.questions = list(merged.values())
        super().__init__(*(question.text for question in self.questions))


@dataclass(frozen=True)
class Choices:
    """The options of `adequa init`. Each overrules what the table suggests."""

    responses: list[str]
    roles: dict[str, Role] = field(default_factory=dict)  # by a name, or by several with commas between them
    headings: dict[str, str] = field(default_factory=dict)  # a column of each response
    cells: dict[str, str] = field(default_factory=dict)  # by "TEXT" or "COLUMN: TEXT"
    loads: list[str] = field(default_factory=list)  # such as cube:150
    sheet: str | None = None  # a sheet or a file, or NAME:ROW for the table whose header starts in that row
    encoding: str | None = None
    decimal: str | None = None
    percentages: str | None = None
    below_limit: str | None = None
    replicates: str | None = None
    controls: str | None = None  # yes or no, for the rows that look like control mixes

    def answered(self, name: str, answers: dict[str, str]) -> "Choices":
        """`name` is a question's field, and `answers` go by the subjects of its items."""
        value: Any = getattr(self, name)
        if name == "roles":
            value = value | {column: Role(answer) for column, answer in answers.items()}
        elif isinstance(value, dict):
            value = value | answers
        else:
            value = [*value, *answers.values()] if isinstance(value, list) else "".join(answers.values())
        return replace(self, **{name: value})
