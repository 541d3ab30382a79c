"""The questions of `adequa init`: asked at a terminal, and elsewhere printed with a command to paste."""

import sys
from collections.abc import Iterator
from pathlib import Path

from adequa.cli.init_options import arguments_for
from adequa.cli.next_step import as_typed, command
from adequa.errors import suggestion
from adequa.propose.choices import FREE, Choices, Item, Question
from adequa.propose.roles.question import OPTIONS, ROLES
from adequa.study.columns import folded
from adequa.study.roles import Role

LETTERS = {"p": Role.PREDICTOR, "c": Role.FACTOR, "s": Role.GROUP, "n": Role.UNUSED}
ROLE_WORDS = {
    Role.PREDICTOR: "predictor",
    Role.FACTOR: "category",
    Role.GROUP: "shared",
    Role.UNUSED: "not used",
}
WIDEST_NAME = 32


def answered_at_terminal(questions: list[Question], choices: Choices) -> Choices | None:
    """None if there is nobody to ask."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    try:
        for question in questions:
            print(f"\n{question.text}")
            answers = _ask_roles(question) if question.field == "roles" else _ask(question)
            choices = choices.answered(question.field, answers)
    except EOFError:
        return None
    return choices


def _ask_roles(question: Question) -> dict[str, str]:
    print(*(f"  {letter}: {ROLES[role]}" for letter, role in LETTERS.items()), *_settled(question), sep="\n")
    answers = {item.subject: item.suggested for item in question.items if item.is_settled and item.suggested}
    for item in question.items:
        default = next((letter for letter, role in LETTERS.items() if role == item.suggested), "")
        while item.subject not in answers and not item.is_settled:
            typed = input(f"{item.subject} ({item.detail}){f' [{default}]' if default else ''}: ")
            if role := LETTERS.get(typed.strip().casefold()[:1] or default):
                answers[item.subject] = role
            else:
                print(f"Type one of: {' '.join(LETTERS)}")
    known = {folded(item.subject): item.subject for item in question.items if item.is_settled}
    while known and (typed := input("To change a known column, type its name. Else press Enter: ").strip()):
        if folded(typed) in known:
            role = LETTERS.get(input(f"{known[folded(typed)]}: ").strip().casefold()[:1])
            answers |= {known[folded(typed)]: role} if role else {}
        else:
            print(suggestion(typed, known.values()))
    return answers


def _ask(question: Question) -> dict[str, str]:
    answers = {}
    for item in question.items:
        fixed = [answer for answer in item.answers if answer != FREE]
        if item.detail:
            print(item.detail)
        for answer, meaning in item.answers.items():
            print(f"  or type {meaning}" if answer == FREE else f"  {answer}: {meaning}")
        while item.subject not in answers:
            typed = input("> ").strip()
            starting = [answer for answer in fixed if answer.casefold().startswith(typed.casefold())]
            if typed in fixed or (typed and FREE in item.answers):
                answers[item.subject] = typed
            elif typed and len(starting) == 1:
                answers[item.subject] = starting[0]
            else:
                print(f"Type one of: {', '.join(fixed)}")
    return answers


def as_message(questions: list[Question], choices: Choices, arguments: list[str], directory: Path) -> str:
    """`arguments` are the tables and the study's name."""
    lines: list[str] = []
    for question in questions:
        lines += [
            question.text,
            *(_roles_lines(question) if question.field == "roles" else _lines(question)),
            "",
        ]
        choices = choices.answered(question.field, _first_thoughts(question))
    lines += [
        "Nothing was written. Correct any wrong answer in this command, and run it:",
        f"  {command(['init', *arguments, *arguments_for(choices)], directory)}",
    ]
    return "\n".join(lines)


def _first_thoughts(question: Question) -> dict[str, str]:
    if question.field != "roles":
        return {item.subject: item.suggested or next(iter(item.answers)) for item in question.items}
    thoughts = {item.subject: item.suggested for item in question.items if item.suggested}
    undecided = [item.subject for item in question.items if not (item.suggested or item.is_settled)]
    # A column that is left out cannot flatter the model, but a command without any setting could not run.
    if {Role.PREDICTOR, Role.FACTOR} & set(thoughts.values()):
        return thoughts | dict.fromkeys(undecided, Role.UNUSED)
    unknown = [item.subject for item in question.items if not item.is_settled]
    return thoughts | dict.fromkeys(undecided or unknown, Role.PREDICTOR)


def _roles_lines(question: Question) -> Iterator[str]:
    thoughts = _first_thoughts(question)
    unknown = [item for item in question.items if not item.is_settled]
    width = min(max(len(item.subject) for item in unknown), WIDEST_NAME)
    for item in unknown:
        thought = f"{ROLE_WORDS[Role(thoughts[item.subject])]}?"
        yield f"  {item.subject:<{width}}  {thought:<10}  {item.detail}"
    yield from _settled(question)
    yield from (f"  {option}: {ROLES[role]}" for role, option in OPTIONS.items())
    yield "A column that none of them names is not used."


def _settled(question: Question) -> Iterator[str]:
    for role, word in ROLE_WORDS.items():
        if names := [item.subject for item in question.items if item.is_settled and item.suggested == role]:
            yield f"Known already, {word}: {'; '.join(names)}"


def _lines(question: Question) -> Iterator[str]:
    for item in question.items:
        if item.detail:
            yield f"  {item.detail}"
        for answer, meaning in item.answers.items():
            yield f"    {_option(question, item, answer)}  ({meaning})"


def _option(question: Question, item: Item, answer: str) -> str:
    answer = answer if answer != FREE else "NUMBER" if question.field == "cells" else "SHAPE:SIZE"
    return as_typed(arguments_for(Choices([]).answered(question.field, {item.subject: answer})), sys.platform)
