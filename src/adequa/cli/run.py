"""`adequa run`: builds what is out of date, then says how each study stands."""

import shutil
import sys
from contextlib import chdir, suppress
from pathlib import Path
from textwrap import indent
from time import monotonic

from adequa.cli.main import BAD_INPUT
from adequa.cli.slurm import slurm_options
from adequa.errors import InputError, listing
from adequa.pipeline import layout
from adequa.pipeline.build import Outcome, build
from adequa.pipeline.events import Event
from adequa.pipeline.published import MAIN_FILES, Published
from adequa.pipeline.waiting import awaited

OUR_FAULT = 3
LONG_SECONDS = 5  # a stage that takes longer says which model it has reached
DATA_FILES = ("audit.json", "tables/", "workings.xlsx", "bundle.zip")
NO_MESSAGE = "the run stopped without a message. Check that there is free memory and disk space."
DOING = {
    "ingest": "reading the table",
    "fit": "fitting the models",
    "validate": "validating",
    "report": "writing the report",
}


def run(studies: list[str], directory: Path, cores: int | None, slurm: bool, passed_on: list[str]) -> int:
    known = _known_studies(directory)
    names = _chosen(studies, known, directory)
    waiting = {name: text for name in names or known if (text := awaited(directory, name))}
    for name, text in waiting.items():
        print(f"{name}: waiting for results. {text}")
    if names and not (names := [name for name in names if name not in waiting]):
        from adequa.pipeline.index import write_index

        with chdir(directory):
            write_index()
        return 0
    options = slurm_options(directory, names or known) if slurm else []
    options += ["--cores", str(cores or "all")] if cores or not slurm else []
    quiet = not (slurm or passed_on)
    progress = _Progress() if quiet else _pass_on
    done = build(directory, names, options=[*options, *passed_on], quiet=quiet, on_event=progress)
    if any(outcome.rebuilt or outcome.failure for outcome in done.outcomes.values()):
        print()
    failed = {}
    for name, outcome in done.outcomes.items():
        if outcome.ready and outcome.report:
            _announce(name, outcome.report, directory, unchanged=quiet and not outcome.rebuilt)
        elif outcome.ready:
            print(f"{name}: built, but its files have changed since. Run again.")
        elif name in waiting:
            continue
        elif done.succeeded and not outcome.failure:  # as after --dry-run
            print(f"{name}: not built")
        else:
            failed[name] = outcome
    _tell_of_data([own.report for own in done.outcomes.values() if own.ready and own.report])
    for folder in done.rescued:
        print(f"Files that you had changed or added were moved to {folder}")
    if len(failed) < len(done.outcomes) and (directory / layout.INDEX).exists():
        print(f"All studies: {directory / layout.INDEX}", flush=True)
    messages = str(directory / layout.SNAKEMAKE_LOG) if quiet else "Snakemake's messages above"
    if failed:
        return _complain(failed, directory, messages)
    if not done.succeeded:
        raise InputError(f"Snakemake stopped. See {messages}.")
    return 0


def _known_studies(directory: Path) -> list[str]:
    if not directory.is_dir():
        raise InputError(
            f"{directory}: there is no such folder. Give the project's folder to --directory.",
            key="--directory",
        )
    if not (paths := layout.study_files(directory)):
        raise InputError(
            f"{directory / layout.STUDIES}: there is no study here. Make one with "
            "`adequa init TABLE --response COLUMN` or `adequa design`, or name the project's folder with "
            "--directory.",
            key="--directory",
        )
    return [path.stem for path in paths]


def _chosen(asked: list[str], known: list[str], directory: Path) -> list[str]:
    """A study may be given by its file's path, as the shell completes it."""
    paths = map(Path, asked)
    names = [own.stem if own.suffix.lower() in (".yaml", ".yml") else own.name for own in paths]
    names = [typed if typed in known else name for typed, name in zip(asked, names, strict=True)]
    for name in names:
        if name not in known:
            layout.study_path(directory, name)  # refuses it, before anything is built
    return names


class _Progress:
    """One line for each stage as it starts or gets on. At a terminal each replaces the last."""

    def __init__(self) -> None:
        self.started = self.total = 0
        self.began: dict[str, float] = {}

    def __call__(self, event: Event) -> None:
        if event.kind == "waiting":
            print(event.text, file=sys.stderr)
        self.total = event.total or self.total
        self.started += event.kind == "started"
        if event.kind == "started":
            self.began[event.study] = monotonic()
        is_long = event.kind == "progress" and monotonic() - self.began[event.study] > LONG_SECONDS
        if event.kind == "started" or is_long:
            doing = ": ".join(filter(None, [event.study, DOING[event.stage], event.text]))
            line, width = f"[{self.started}/{self.total}] {doing}", shutil.get_terminal_size().columns - 1
            with suppress(OSError):  # the reader may be gone
                print(f"\r{line[:width]:{width}}" if sys.stdout.isatty() else f"{line}\n", end="", flush=True)


def _pass_on(event: Event) -> None:
    """Snakemake's own messages tell of the jobs."""
    if event.kind not in ("planned", "started", "progress"):
        print(event.text, flush=True)


def _complain(failed: dict[str, Outcome], directory: Path, messages: str) -> int:
    told = [_told(name, outcome, directory, messages) for name, outcome in failed.items()]
    for message in dict.fromkeys(told):
        print(f"{message}\n", file=sys.stderr)
    print(f"Not built: {listing(list(failed))}.", file=sys.stderr)
    if old := [folder for folder in (directory / layout.REPORTS).glob("*/") if folder.name in failed]:
        print(f"Out of date, and left as before: {listing(sorted(old))}.", file=sys.stderr)
    return OUR_FAULT if any(own.failure and own.failure.internal for own in failed.values()) else BAD_INPUT


def _told(name: str, outcome: Outcome, directory: Path, messages: str) -> str:
    if not outcome.failure:
        return f"{name}: {NO_MESSAGE} See {messages}."
    text, folder = str(InputError(*outcome.failure.faults)), layout.STUDIES.as_posix()
    if text.startswith("config/"):
        return text
    file = next(path.name for path in layout.study_files(directory) if path.stem == name)
    return f"{folder}/{file}:" + (f"\n{indent(text, '  ')}" if "\n" in text else f" {text}")


def _tell_of_data(reports: list[Published]) -> None:
    files = {name for report in reports for name in report.files}
    if holding := [own for own in DATA_FILES if any(f"/{own}" in f"/{name}" for name in files)]:
        print(f"Your data is in {listing(holding)}. The report itself holds only what it shows.")


def _announce(name: str, report: Published, directory: Path, unchanged: bool) -> None:
    for part, headline in report.headlines.items():
        print(f"{f'{name}/{part}' if part else name}: {headline.sentence}")
    first, *others = (file for file in MAIN_FILES if file in report.files)
    shown = ", ".join([str(directory / report.folder / first), *others])
    print(f"  {shown}{' (up to date)' if unchanged else ''}")
    if edited := report.changed_files(directory):
        print(f"  Left as you edited them: {listing(edited)}. `adequa verify` will name them as changed.")
    for warning in report.warnings:
        print(f"{name}: {warning}", file=sys.stderr)
