"""The command that the user should type next."""

import re
import shlex
import sys
from pathlib import Path


def run_command(study: str, directory: Path) -> str:
    return command(["run", study], directory)


def command(arguments: list[str], directory: Path) -> str:
    elsewhere = [] if directory.resolve() == Path.cwd() else ["--directory", str(directory)]
    return f"adequa {as_typed([*arguments, *elsewhere], sys.platform)}"


def as_typed(arguments: list[str], platform: str) -> str:
    """For the shell. cmd knows only double quotes, which no name on Windows can hold."""
    if platform != "win32":
        return shlex.join(arguments)
    return " ".join(own if re.fullmatch(r"[\w.:\\/-]+", own) else f'"{own}"' for own in arguments)
