"""`adequa init`: copies a table into a project and writes a first study for it."""

import filecmp
import re
import shlex
import shutil
import sys
from pathlib import Path

from adequa.errors import InputError
from adequa.propose.proposal import propose

FORBIDDEN_IN_NAME = re.compile(r'[\\/:*?"<>|{}\0-\x1f]|^[. ]|[. ]$|^$')


def init(table: Path, response: str, name: str | None, sheet: str | None, directory: Path) -> int:
    if name is not None and FORBIDDEN_IN_NAME.search(name):
        raise InputError(f"--name: '{name}' cannot name a file and a folder. Use a name like cubes-28d.")
    name = name or FORBIDDEN_IN_NAME.sub("-", table.stem)
    study, copy = directory / "config" / "studies" / f"{name}.yaml", directory / "data" / table.name
    if study.exists():
        raise InputError(f"{study} exists already, and is left as it is. Give the new study a --name.")
    if copy.exists() and table.is_file() and not filecmp.cmp(table, copy, shallow=False):
        raise InputError(f"{copy} exists already and differs from {table}. Rename the table, and try again.")
    text = propose(table, response, sheet, _ask).text()
    try:
        for folder in (copy.parent, study.parent):
            folder.mkdir(parents=True, exist_ok=True)
        if not copy.exists():
            shutil.copyfile(table, copy)
        with study.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise InputError(
            f"{error.filename}: cannot be written ({error.strerror}). Use another --directory."
        ) from None
    elsewhere = [] if directory.resolve() == Path.cwd() else ["--directory", str(directory)]
    print(f"Wrote {study}:\n\n{text}")
    print("Read it through, above all what is marked CHECK. Then:")
    print(f"  adequa run {shlex.join([name, *elsewhere])}")
    return 0


def _ask(question: str) -> bool:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:
        return input(f"{question} [y/N] ").strip().casefold() in ("y", "yes")
    except EOFError:
        return False
