"""Builds a project. Snakemake runs in a process of its own, so any thread may call this."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from string import ascii_uppercase
from subprocess import PIPE, Popen

from msgspec import Struct

from adequa.errors import InputError
from adequa.pipeline import layout
from adequa.pipeline.events import LISTENING, Event, read_event
from adequa.pipeline.faults import FAILURE, Failure
from adequa.pipeline.published import Published, current_report
from adequa.records.files import read_record


class Outcome(Struct, frozen=True):
    """How one study stands after a build."""

    ready: bool = False  # the study is built as far as was asked
    rebuilt: bool = False
    report: Published | None = None
    failure: Failure | None = None  # None too if it was not tried, or a stage died without a word


class Build(Struct, frozen=True):
    outcomes: dict[str, Outcome]
    succeeded: bool  # by Snakemake's exit status
    rescued: list[Path]  # the folders that the user's own files were moved to


def build(
    project: Path,
    names: Sequence[str] = (),
    until: str = "report",
    options: Sequence[str] = ("--cores", "all"),
    quiet: bool = True,
    on_event: Callable[[Event], None] = lambda _: None,
    stop: threading.Event | None = None,
) -> Build:
    """Brings these studies, or all, up to date as far as the stage `until`. Setting `stop` ends it early.

    `options` are Snakemake's. Its messages go to a log if `quiet`, and else to standard error.
    """
    outcomes, files = {}, {}
    for name in names or [path.stem for path in layout.study_files(project)]:
        try:
            layout.study_path(project, name)
            folder = _on_a_drive(project)
            outcomes[name], files[name] = Outcome(), layout.outputs(name, until)
        except InputError as error:
            outcomes[name] = Outcome(failure=Failure(error.faults))
    targets = [file for own in files.values() for file in own] if names or until != "report" else ["all"]
    written = {name: _written(project / own[-1]) for name, own in files.items()}
    earlier = set((project / layout.RESCUED).glob("*/*"))
    succeeded = bool(files) and _follow(_start(folder, [*targets, *options], quiet), on_event, stop)
    for name, own in files.items():
        failure = None if succeeded else read_record(project / layout.RESULTS / name / FAILURE, Failure)
        rebuilt = _written(project / own[-1]) not in (None, written[name])
        report = current_report(project, name)
        ready = not failure and (rebuilt or (bool(report) if until == "report" else succeeded))
        outcomes[name] = Outcome(ready, rebuilt, report, failure)
    return Build(outcomes, succeeded, sorted(set((project / layout.RESCUED).glob("*/*")) - earlier))


def _written(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _start(project: Path, arguments: list[str], quiet: bool) -> Popen[bytes]:
    command = [sys.executable, "-P", "-m", "adequa.pipeline.snakemake_process", *arguments, "--nolock"]
    command += ["--snakefile", str(layout.SNAKEFILE), "--workflow-profile", str(layout.PROFILES / "default")]
    (project / layout.RESULTS).mkdir(exist_ok=True)
    with (project / layout.SNAKEMAKE_LOG).open("wb") as log:
        env, errors = os.environ | {LISTENING: "1"}, log if quiet else None
        if sys.platform == "win32":
            env["PYTHONUTF8"] = "1"  # else Snakemake cannot log a name outside the code page
        return Popen(command, cwd=project, env=env, stdin=PIPE, stdout=PIPE, stderr=errors)


def _on_a_drive(project: Path) -> Path:
    """On Windows, cmd starts the jobs, and it leaves a network folder that has no drive letter."""
    share = project.absolute().drive
    if not share.startswith("\\\\"):
        return project
    for drive in (Path(f"{letter}:/") for letter in ascii_uppercase):
        with suppress(OSError, ValueError):
            return drive / project.resolve().relative_to(drive.resolve(strict=True))
    raise InputError(
        f"{project.absolute()}: Windows cannot build in a network folder that has no drive letter. In File "
        f'Explorer, right-click This PC, choose "Map network drive" and give {share}. Then try again.',
        key="--directory",
    )


def _follow(process: Popen[bytes], on_event: Callable[[Event], None], stop: threading.Event | None) -> bool:
    def stop_on_request() -> None:
        while stop and process.stdin and process.poll() is None:
            if stop.wait(0.1):
                return process.stdin.close()

    threading.Thread(target=stop_on_request, daemon=True).start()
    with process:  # on an error here too, its input is closed and it ends
        for line in process.stdout or ():
            on_event(read_event(line))
        return process.wait() == 0
