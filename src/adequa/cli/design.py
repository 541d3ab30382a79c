"""`adequa design`: plans the mixes, and writes their lab sheet and study."""

import argparse
import shutil
import sys
import textwrap
from typing import Any

from adequa.cli.design_options import OPTIONS
from adequa.cli.next_step import run_command
from adequa.errors import counted
from adequa.formatting import number
from adequa.planning import protocol
from adequa.planning.design import Design, plan
from adequa.planning.files import write
from adequa.planning.more import More, plan_more
from adequa.planning.request import MoreRequest, Request, Vary, refusal

FIELDS = {"response": "responses", "vertex": "vertices"}


def design(options: argparse.Namespace) -> int:
    request, directory = _request(options), options.directory
    planned = plan(request, directory) if isinstance(request, Request) else plan_more(request, directory)
    written, name = write(planned, directory), planned.file.name
    _tell_of_design(planned) if isinstance(planned, Design) else _tell_of_more(planned)
    print(f"\nLab sheet  {directory / written.sheet}\nStudy      {directory / written.study}")
    if written.protocols:
        print(f"Protocol   {directory / written.protocols[-1]}: give it to your supervisor before you cast.")
    for warning in written.warnings:
        print(warning, file=sys.stderr)
    print("\nCast the mixes in the sheet's order, and type in the results. Then:")
    print(f"  {run_command(name, directory)}")
    return 0


def _request(options: argparse.Namespace) -> Request | MoreRequest:
    fields: dict[str, Any] = {}
    for option in OPTIONS:
        if (value := getattr(options, key := option.removeprefix("--"))) is not None:
            if options.more is not None and key not in MoreRequest.__struct_fields__:
                raise refusal(option, "with --more, the study settles this. Leave it out.")
            value = list(map(_vary, value)) if key == "vary" else value
            fields[FIELDS.get(key, key)] = tuple(value) if isinstance(value, list) else value
    return Request(options.name, **fields) if options.more is None else MoreRequest(options.name, **fields)


def _vary(text: str) -> Vary:
    name, _, limits = text.rpartition("=")
    if not name or limits.count(":") not in (1, 2):
        raise refusal(
            "--vary", f"'{text}' is not NAME=LOW:HIGH. Write it as cement=300:400 or cement=300:400:5."
        )
    return Vary(name, *limits.split(":"))


def _tell_of_design(planned: Design) -> None:
    for title, text in [("Plan", planned.plan.fingerprint), *protocol.facts(planned)]:
        _say(text, f"{title:11}")
    print()
    for row in [protocol.TITLES, *protocol.reach_rows(planned)]:
        print("  ".join(cell.rjust(len(title)) for cell, title in zip(row, protocol.TITLES, strict=True)))
    print()
    for text in [protocol.reach_note(planned), *protocol.cautions(planned)]:
        _say(text)


def _tell_of_more(planned: More) -> None:
    _say(
        f"{counted(planned.request.more, 'mix', 'mixes')} more would lower each model's own error, averaged "
        "over the limits, in standard deviations between repeated mixes:"
    )
    for gain in planned.gains:
        before, after = (number(own**0.5, 2) if own else "no fit" for own in (gain.before, gain.after))
        print(f"  {gain.response}, {gain.model}: from {before} to {after}")
    _say(
        f"The new study {planned.file.name} reads the old results and the new. {planned.request.name} stays "
        "as it is."
    )


def _say(text: str, lead: str = "") -> None:
    width = min(shutil.get_terminal_size().columns, 110) - 1
    print(textwrap.fill(text, width, initial_indent=lead, subsequent_indent=" " * len(lead)))
