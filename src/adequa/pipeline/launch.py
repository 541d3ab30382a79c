"""Starts Snakemake on a project that is locked and prepared."""

import logging
import os
import re
import shutil
import signal
import sys
from contextlib import redirect_stderr, suppress
from importlib.util import find_spec
from pathlib import Path

from snakemake.api import SnakemakeApi
from snakemake.logging import logger
from snakemake.scheduling.greedy import SchedulerSettings
from snakemake.settings import types as settings

from adequa.errors import InputError
from adequa.pipeline import layout

DOING = {
    "ingest": "reading the table",
    "fit": "fitting the models",
    "validate": "validating",
    "report": "writing the report",
}


class Progress(logging.Handler):
    """One line for each job as it starts. At a terminal each replaces the last."""

    def __init__(self) -> None:
        super().__init__()
        self.started = self.total = 0

    def emit(self, record: logging.LogRecord) -> None:
        if stats := getattr(record, "stats", None):
            self.total = stats["total"]
        elif getattr(record, "event", None) == "job_info":
            self.started += 1
            job = vars(record)
            line = f"[{self.started}/{self.total}] {job['wildcards']['study']}: {DOING[job['rule_name']]}"
            width = shutil.get_terminal_size().columns - 1
            with suppress(BrokenPipeError):
                print(f"\r{line[:width]:{width}}" if sys.stdout.isatty() else f"{line}\n", end="", flush=True)


def quietly(names: list[str], cores: int | None) -> bool:
    """Builds these studies with Snakemake's own output sent to a log. False if the user interrupted it."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGINT, interrupt)  # Snakemake reports it as one more failed run
    try:
        with (
            layout.SNAKEMAKE_LOG.open("w", encoding="utf-8") as log,
            redirect_stderr(log),
            SnakemakeApi(settings.OutputSettings(nocolor=True, enable_file_logging=False)) as api,
        ):
            logger.addHandler(Progress())
            try:
                _execute(api, names, cores)
            except OSError:
                raise
            except Exception as error:  # a failed job has left its own message
                api.print_exception(error)
    finally:
        signal.signal(signal.SIGINT, before)
    return not interrupted


def _execute(api: SnakemakeApi, names: list[str], cores: int | None) -> None:
    workflow = api.workflow(
        settings.ResourceSettings(cores=cores or _usable_cores()),
        snakefile=layout.SNAKEFILE,
    )
    dag = workflow.dag(
        # The signatures already cover content, so Snakemake need not hash the hand-over files too.
        settings.DAGSettings(targets=set(_targets(names)), force_incomplete=True, max_checksum_file_size=0)
    )
    dag.execute_workflow(
        execution_settings=settings.ExecutionSettings(keep_going=True, lock=False),
        scheduling_settings=settings.SchedulingSettings(scheduler="greedy"),
        scheduler_settings=SchedulerSettings(),
    )


def through_command_line(names: list[str], cores: int | None, slurm: bool, passed_on: list[str]) -> bool:
    """Runs Snakemake as its own command would, with its own output. True if it succeeded."""
    from snakemake.cli import main

    if slurm:
        _check_for_slurm(names)
    profiles = layout.SHIPPED / "profiles"
    arguments = [*_targets(names), "--snakefile", str(layout.SNAKEFILE)]
    arguments += ["--workflow-profile", str(profiles / "default")]
    arguments += ["--profile", str(profiles / "slurm")] if slurm else []
    arguments += ["--cores", str(cores or "all")] if cores or not slurm else []
    try:
        main([*arguments, *passed_on])
    except SystemExit as stop:
        return not stop.code
    return True


def _check_for_slurm(names: list[str]) -> None:
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("--slurm needs Snakemake's plugin: pip install snakemake-executor-plugin-slurm")
    # Snakemake puts these into a shell command, the first unquoted and the rest in double quotes.
    faults = [
        f"{path}: a Slurm job cannot start from this path. Install adequa where no folder's name has a "
        "space or a quote."
        for path in (sys.executable, str(layout.SNAKEFILE))
        if not re.fullmatch(r"[\w@+=:,./-]+", path)
    ]
    faults += [
        f'{name}: a Slurm job cannot carry a name with $, ` or " in it. Rename it.'
        for name in (str(Path.cwd()), *names)
        if set(name) & set('$`"')
    ]
    if faults:
        raise InputError(*faults)


def _targets(names: list[str]) -> list[str]:
    return [layout.stamp(name, "report").as_posix() for name in names]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
