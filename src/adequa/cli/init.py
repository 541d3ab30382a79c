"""`adequa init`: copies a table into a project and writes a first study for it."""

import filecmp
import shlex
import shutil
from contextlib import ExitStack
from pathlib import Path

from adequa.cli.init_options import answered_at_terminal
from adequa.errors import InputError, listing
from adequa.propose.choices import Choices
from adequa.propose.proposal import propose
from adequa.records.files import replacing
from adequa.study.names import name_fault, usable_name


def init(tables: list[Path], choices: Choices, name: str | None, directory: Path) -> int:
    """The study takes the name of the first table."""
    name = usable_name(tables[0].stem) if name is None else name
    study = directory / "config" / "studies" / f"{name}.yaml"
    if not name_fault(name) and study.exists():
        raise InputError(
            f"{study} exists already, and is left as it is. Give the new study a --name.", key="--name"
        )
    if fault := name_fault(name, [path.stem for path in directory.glob("config/studies/*.y*ml")]):
        raise InputError(f"--name '{name}': {fault}", key="--name")
    paths = {f"data/{table.name}": table for table in tables}
    for table in tables:
        for other in (directory / "data" / table.name, paths[f"data/{table.name}"]):
            if other.exists() and table.is_file() and not filecmp.cmp(table, other, shallow=False):
                problem = f"{other} exists already and differs from {table}."
                raise InputError(f"{problem} Rename the table, and try again.", key="TABLE")
    proposal = propose(paths, choices)
    while answered := answered_at_terminal(proposal, choices):
        proposal = propose(paths, choices := answered)
    text = proposal.text()
    _write(study, text, {directory / name: table for name, table in paths.items()})
    elsewhere = [] if directory.resolve() == Path.cwd() else ["--directory", str(directory)]
    print(f"Wrote {study}:\n\n{text}")
    print("Read it through, above all the predictors and what is marked CHECK. Then:")
    print(f"  adequa run {shlex.join([name, *elsewhere])}")
    return 0


def _write(study: Path, text: str, copies: dict[Path, Path]) -> None:
    """No file takes its place until all are whole."""
    try:
        with ExitStack() as files:
            files.enter_context(replacing(study)).write_text(text, encoding="utf-8", newline="\n")
            for copy, table in copies.items():
                if not copy.exists():
                    shutil.copyfile(table, files.enter_context(replacing(copy)))
    except OSError as error:
        raise InputError(
            f"{listing([study, *copies])} cannot be written ({error.strerror}). Free some disk space, or use "
            "another --directory.",
            key="--directory",
        ) from None
