"""The options of `adequa init`, and the questions that it asks at a terminal in their place."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from adequa.errors import InputError

if TYPE_CHECKING:
    from adequa.propose.choices import Choices
    from adequa.propose.proposal import Proposal


def add_init_options(init: argparse.ArgumentParser) -> None:
    add = init.add_argument
    add("tables", type=Path, nargs="+", metavar="TABLE", help="a CSV file or a workbook, or several to join")
    add(
        "--response",
        action="append",
        required=True,
        metavar="COLUMN",
        help="a measured result; may be repeated",
    )
    add("--predictors", metavar="A,B,...", help="the columns that explain it (default: those evidently set)")
    add("--name", help="the study's name (default: the table's)")
    add = init.add_argument_group("answers to what a table may leave in doubt").add_argument
    add("--sheet", help="the sheet with the results, or SHEET:ROW for one of several tables on it")
    add("--encoding", help="the code page of a text file, such as cp1250")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--percentages", choices=["shown", "fraction"], help="whether 10%% is 10 or 0.1")
    add("--below-limit", choices=["drop", "zero", "half", "limit"], help="what <5 stands for")
    add(
        "--cell",
        action="append",
        default=[],
        metavar="TEXT=VALUE",
        help='such as "Slag: blank=0" or lost=gap',
    )
    add("--replicates", choices=["specimens", "independent"], help="what rows with one setting are")
    add("--controls", choices=["yes", "no"], help="whether to keep apparent control mixes out of the fit")


def choices_from(options: argparse.Namespace) -> "Choices":
    """What the parsed options settle."""
    from adequa.propose.choices import Choices

    for each in options.cell:
        if "=" not in each:
            raise InputError(f"--cell: write '{each}=0' with its value, or '{each}=gap'.", key="--cell")
    cells = {
        text.strip(): value.strip() for text, _, value in (each.rpartition("=") for each in options.cell)
    }
    same = (
        "predictors",
        "sheet",
        "encoding",
        "decimal",
        "percentages",
        "below_limit",
        "replicates",
        "controls",
    )
    return Choices(
        list(dict.fromkeys(options.response)), cells=cells, **{key: getattr(options, key) for key in same}
    )


def answered_at_terminal(proposal: "Proposal", choices: "Choices") -> "Choices | None":
    """With the answer to the first question, or None if there is none or nobody to ask."""
    questions = proposal.open_questions or proposal.questions
    if not (questions and sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    question = questions[0]
    print(question.text)
    for answer, meaning in question.answers.items():
        print(f"  {answer}{f': {meaning}' * bool(meaning)}{' (default)' * (answer == question.assumed)}")
    while True:
        try:
            answer = input("> ").strip() or question.assumed or ""
        except EOFError:
            return None
        if answer in question.answers or (answer and question.field in ("cells", "predictors", "encoding")):
            return choices.answered(question, answer)
        print(f"Type one of: {' '.join(question.answers)}")
