"""`adequa init`: copies a table into a project and writes a first study for it."""

from pathlib import Path

from adequa.cli.init_questions import answered_at_terminal, as_message
from adequa.cli.next_step import run_command
from adequa.editing.saving import differs, new_study_path, write_new
from adequa.errors import InputError
from adequa.ingest.cells.files import LabFiles
from adequa.ingest.table.table import Tables
from adequa.propose.choices import Choices, Unsettled
from adequa.propose.proposal import propose
from adequa.study.names import usable_name

TYPED_FREELY = ("--load", "--cell")  # a slip in such an answer is asked again


def init(tables: list[Path], choices: Choices, name: str | None, directory: Path) -> int:
    """The study takes the name of the first table."""
    command = [*map(str, tables), *(["--name", name] if name else [])]
    name = usable_name(tables[0].stem) if name is None else name
    study = new_study_path(directory, name)
    paths = {f"data/{table.name}": table for table in tables}
    for table in tables:
        for other in (directory / "data" / table.name, paths[f"data/{table.name}"]):
            if differs(table, other):
                problem = f"{other} exists already and differs from {table}."
                raise InputError(f"{problem} Rename the table, and try again.", key="TABLE")
    read, text = Tables(LabFiles(paths)), None
    before: Choices | None = None  # the last answers
    while text is None:
        try:
            text = propose(paths, choices, read)
        except Unsettled as doubt:
            if (answered := answered_at_terminal(doubt.questions, choices)) is None:
                raise InputError(as_message(doubt.questions, choices, command, directory)) from None
            before, choices = choices, answered
        except InputError as error:
            if before is None or error.key not in TYPED_FREELY:
                raise
            print(error)
            choices = before
            before = None
    write_new(directory, paths, {study: text})
    print(f"Wrote {study}:\n\n{text}")
    print("Read it through, above all the predictors. Then:")
    print(f"  {run_command(name, directory)}")
    return 0
