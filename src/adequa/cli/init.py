"""`adequa init`: copies a table into a project and writes a first study for it."""

import filecmp
import shlex
import shutil
import sys
from pathlib import Path

from adequa.errors import InputError
from adequa.propose.proposal import propose
from adequa.records.files import replacing
from adequa.study.names import name_fault, usable_name


def init(table: Path, response: str, name: str | None, sheet: str | None, directory: Path) -> int:
    name = usable_name(table.stem) if name is None else name
    study, copy = directory / "config" / "studies" / f"{name}.yaml", directory / "data" / table.name
    if not name_fault(name) and study.exists():
        raise InputError(
            f"{study} exists already, and is left as it is. Give the new study a --name.", key="--name"
        )
    if fault := name_fault(name, [path.stem for path in directory.glob("config/studies/*.y*ml")]):
        raise InputError(f"--name '{name}': {fault}", key="--name")
    if copy.exists() and table.is_file() and not filecmp.cmp(table, copy, shallow=False):
        raise InputError(f"{copy} exists already and differs from {table}. Rename the table, and try again.")
    text = propose(table, response, sheet, _ask).text()
    _write(study, text, copy, table)
    elsewhere = [] if directory.resolve() == Path.cwd() else ["--directory", str(directory)]
    print(f"Wrote {study}:\n\n{text}")
    print("Read it through, above all what is marked CHECK. Then:")
    print(f"  adequa run {shlex.join([name, *elsewhere])}")
    return 0


def _write(study: Path, text: str, copy: Path, table: Path) -> None:
    """Neither file takes its place until both are whole."""
    try:
        with replacing(study) as new_study:
            new_study.write_text(text, encoding="utf-8", newline="\n")
            if not copy.exists():
                with replacing(copy) as new_copy:
                    shutil.copyfile(table, new_copy)
    except OSError as error:
        raise InputError(
            f"{study} and {copy} cannot be written ({error.strerror}). Free some disk space, or use "
            "another --directory.",
            key="--directory",
        ) from None


def _ask(question: str) -> bool:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:
        return input(f"{question} [y/N] ").strip().casefold() in ("y", "yes")
    except EOFError:
        return False
