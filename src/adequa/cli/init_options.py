"""The options of `adequa init`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from adequa.errors import InputError
from adequa.study.roles import Role

if TYPE_CHECKING:
    from adequa.propose.choices import Choices

SINGLE = ("sheet", "encoding", "decimal", "percentages", "below_limit", "replicates", "controls")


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
    add("--name", help="the study's name (default: the table's)")
    add = init.add_argument_group(
        "what the columns are",
        "Once any is given, a column that none of them names is no predictor or factor.",
    ).add_argument
    add("--predictors", metavar="A,B,...", help="the numbers that were set, or known beforehand")
    add("--factors", metavar="A,B,...", help="the categories")
    add(
        "--group",
        action="append",
        default=[],
        metavar="COLUMN",
        help="what rows share, such as a paper; or none",
    )
    add = init.add_argument_group("answers to what a table may leave in doubt").add_argument
    add(
        "--heading",
        action="append",
        default=[],
        metavar="RESPONSE=COLUMN",
        help="a column that holds the response",
    )
    add(
        "--load",
        action="append",
        default=[],
        metavar="SPECIMEN",
        help="for a table of loads, in mm: cube:150, cylinder:150, split:150x300, beam:100x100x400, "
        "centre:40x40x100, area:COLUMN or none",
    )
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

    lists = [(options.predictors, Role.PREDICTOR), (options.factors, Role.FACTOR)]
    lists += [(column, Role.GROUP) for column in options.group]
    roles = {listed: role for listed, role in lists if listed is not None}
    if len(roles) < len({pair for pair in lists if pair[0] is not None}):
        raise InputError("A column is given two roles. Name it once.", key="--predictors")
    return Choices(
        list(dict.fromkeys(options.response)),
        roles,
        _pairs("--heading", options.heading, "Strength=Cube 1"),
        _pairs("--cell", options.cell, "Slag: blank=0"),
        options.load,
        **{field: getattr(options, field) for field in SINGLE},
    )


def _pairs(option: str, given: list[str], example: str) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise InputError(
                f"{option}: '{text}' lacks its = and its value. Write it like '{example}'.", key=option
            )
    halves = (text.rpartition("=") if option == "--cell" else text.partition("=") for text in given)
    return {name.strip(): value.strip() for name, _, value in halves}


def arguments_for(choices: "Choices") -> list[str]:
    """The options that make these choices."""
    pairs = [("--response", response) for response in choices.responses]
    pairs += [
        (f"--{field.replace('_', '-')}", value) for field in SINGLE if (value := getattr(choices, field))
    ]
    pairs += [("--heading", f"{name}={heading}") for name, heading in choices.headings.items()]
    pairs += [("--load", load) for load in choices.loads]
    for option, role in (("--predictors", Role.PREDICTOR), ("--factors", Role.FACTOR)):
        if names := [name for name, given in choices.roles.items() if given is role]:
            pairs.append((option, ",".join(names)))
    pairs += [("--group", name) for name, role in choices.roles.items() if role is Role.GROUP]
    pairs += [("--cell", f"{subject}={answer}") for subject, answer in choices.cells.items()]
    # A value that starts with a dash would be taken for an option.
    return [word for pair in pairs for word in (["=".join(pair)] if pair[1].startswith("-") else pair)]
