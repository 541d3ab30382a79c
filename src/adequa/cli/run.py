"""`adequa run`: builds what is out of date, then says how each study stands."""

import sys
from contextlib import chdir
from pathlib import Path

from adequa.cli.main import BAD_INPUT
from adequa.errors import InputError, listing, suggestion
from adequa.pipeline import layout
from adequa.pipeline.index import read_headlines, write_index
from adequa.pipeline.prepare import edited_files, prepared_project
from adequa.pipeline.state import Fault, Published, is_current, read_fault, read_published

OUR_FAULT = 3
NO_MESSAGE = "a stage stopped without a message. Check that there is free memory and disk space."


def run(studies: list[str], directory: Path, cores: int | None, slurm: bool, passed_on: list[str]) -> int:
    if not directory.is_dir():
        raise InputError(f"{directory}: there is no such folder. Give the project's folder to --directory.")
    with chdir(directory):
        names = _chosen(studies, directory)
        with prepared_project() as plans:
            runnable = [name for name in names if name in plans]
            before = {name: _built_at(name) for name in runnable}
            stale = [name for name in runnable if not is_current(name)]
            succeeded, log = True, str(directory / layout.SNAKEMAKE_LOG)
            if stale or (runnable and passed_on):
                from adequa.pipeline import launch  # importing Snakemake takes longer than all the rest

                if slurm or passed_on:
                    succeeded = launch.through_command_line(runnable, cores, slurm, passed_on)
                    log = "Snakemake's messages above"
                elif not launch.quietly(stale, cores):
                    raise KeyboardInterrupt
                print()
                write_index()
            faults = {}
            for name in names:
                if is_current(name) and (published := read_published(name)):
                    _announce(name, published, directory, rebuilt=_built_at(name) != before[name])
                elif (fault := read_fault(name)) or not (passed_on and succeeded):
                    faults[name] = fault or Fault(f"{name}: {NO_MESSAGE} See {log}.")
                else:  # as after --dry-run
                    print(f"{name}: not built")
    if len(faults) < len(names):
        print(f"All studies: {directory / layout.INDEX}", flush=True)
    return _complain(faults, directory) if faults else 0 if succeeded else BAD_INPUT


def _built_at(name: str) -> int | None:
    stamp = layout.stamp(name, "report")
    return stamp.stat().st_mtime_ns if stamp.exists() else None


def _chosen(asked: list[str], directory: Path) -> list[str]:
    known = list(layout.study_files())
    if not known:
        raise InputError(
            f"{directory / layout.STUDIES}: there is no study here. Make one with "
            "`adequa init TABLE --response COLUMN`, or name the project's folder with --directory."
        )
    names = [name if name in known else layout.study_name(Path(name)) for name in asked]
    if unknown := [name for name in names if name not in known]:
        folder = layout.STUDIES.as_posix()
        raise InputError(*(f"{folder}: there is no study '{n}'. {suggestion(n, known)}" for n in unknown))
    return list(dict.fromkeys(names)) or known


def _complain(faults: dict[str, Fault], directory: Path) -> int:
    for message in dict.fromkeys(fault.message for fault in faults.values()):
        print(f"{message}\n", file=sys.stderr)
    print(f"Not built: {listing(list(faults))}.", file=sys.stderr)
    if old := [folder for name in faults if (folder := directory / layout.report_folder(name)).is_dir()]:
        print(f"Out of date, and left as before: {listing(old)}.", file=sys.stderr)
    return OUR_FAULT if any(fault.internal for fault in faults.values()) else BAD_INPUT


def _announce(name: str, published: Published, directory: Path, rebuilt: bool) -> None:
    for headline in read_headlines(name):
        print(f"{headline.study}: {headline.summary}")
    folder = directory / layout.report_folder(name)
    shown = [file for file in layout.MAIN_FILES if file in published.files]
    print(f"  {folder / shown[0]}{''.join(f', {file}' for file in shown[1:])}", end="")
    print("" if rebuilt else " (up to date)")
    if rebuilt and published.kept:
        print(f"  Files that you had changed or added there were moved to {directory / published.kept}")
    if edited := edited_files(name, published):
        print(f"  Left as you edited them: {listing(edited)}. `adequa verify` will name them as changed.")
    for warning in published.warnings:
        print(f"{name}: {warning}", file=sys.stderr)
