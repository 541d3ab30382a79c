"""What the user has settled, and the questions that a table leaves open."""

from dataclasses import dataclass, field, replace
from typing import Any

from adequa.errors import Fault


@dataclass(frozen=True)
class Question:
    """A doubt. With nothing `assumed` it could change the numbers either way, and no study is written."""

    field: str  # of `Choices`
    text: str
    answers: dict[str, str]  # each with its meaning; others may be allowed too
    subject: str = ""  # for `cells`: the column and the text
    assumed: str | None = None  # the cautious answer that holds until another is given

    @property
    def option(self) -> str:
        return "--cell" if self.subject else f"--{self.field.replace('_', '-')}"

    def as_fault(self) -> Fault:
        """The question with the options of `adequa init` that answer it."""
        values = [f"{self.subject}={answer}" if self.subject else answer for answer in self.answers]
        options = [
            f"{self.option} {value if value.isalnum() else chr(34) + value + chr(34)}"
            + f" ({why})" * bool(why)
            for value, why in zip(values, self.answers.values(), strict=True)
        ]
        return Fault(
            f"{self.text} Add {' or '.join([', '.join(options[:-1]), options[-1]]).removeprefix(' or ')}.",
            self.option,
        )


@dataclass(frozen=True)
class Choices:
    """The options of `adequa init`. Each overrules what the table suggests."""

    responses: list[str]
    predictors: str | None = None  # names, parted by commas
    sheet: str | None = None  # a sheet or a file, or NAME:ROW for the table whose header starts in that row
    encoding: str | None = None
    decimal: str | None = None
    percentages: str | None = None
    below_limit: str | None = None
    replicates: str | None = None
    controls: str | None = None  # yes or no, for the rows that look like control mixes
    cells: dict[str, str] = field(default_factory=dict)  # "TEXT" or "COLUMN: TEXT", and a number or "gap"

    def answered(self, question: Question, answer: str) -> "Choices":
        value: Any = self.cells | {question.subject: answer} if question.subject else answer
        return replace(self, **{question.field: value})
