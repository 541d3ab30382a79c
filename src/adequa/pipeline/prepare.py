"""Brings results/ in line with the project's files before any job starts, whatever an earlier run left."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from adequa.audit.hashing import sha256_of_file
from adequa.pipeline import layout, state
from adequa.pipeline.index import write_index
from adequa.pipeline.planning import plan_all
from adequa.pipeline.publish import restore_interrupted_swap
from adequa.pipeline.state import Fault, Plan, Published

# These are meant to be edited, so an edit is no damage.
EDITABLE = (".docx", ".xlsx", ".tex", ".bib")


@contextmanager
def prepared_project(wait: bool = True) -> Iterator[dict[str, Plan]]:
    """Locks the project and yields the plans of its sound studies.

    The operating system holds the lock, so it ends with the process however that ends. `adequa run` and
    the Snakefile that it starts both come here, and only the first of them does the work.
    """
    layout.RESULTS.mkdir(exist_ok=True)
    lock = FileLock(layout.RESULTS.absolute() / ".lock", thread_local=False, is_singleton=True)
    with suppress(Timeout):
        lock.acquire(blocking=False)
    if wait and not lock.is_locked:
        print("Another run is building this project. Waiting for it to end.", file=sys.stderr)
        lock.acquire()
    try:
        yield _prepare() if lock.lock_counter == 1 else stored_plans()
    finally:
        lock.release()


def stored_plans() -> dict[str, Plan]:
    return {name: plan for name in layout.study_files() if (plan := state.read_plan(name))}


def _prepare() -> dict[str, Plan]:
    """Stores each study's plan or fault, and withdraws the stamps that no longer hold."""
    _clear_dead_locks()
    outcomes = plan_all()
    for name, outcome in outcomes.items():
        restore_interrupted_swap(name)
        state.forget(name, Plan if isinstance(outcome, Fault) else Fault)
        state.write(name, outcome)
        if isinstance(outcome, Plan):
            _withdraw_stamps(name, outcome)
    write_index()
    return {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Plan)}


def edited_files(name: str, published: Published) -> list[str]:
    return [file for file in published.files if file.endswith(EDITABLE) and _differs(name, file, published)]


def _withdraw_stamps(name: str, plan: Plan) -> None:
    """A missing output always reruns its job. Hashes in `params` would do so only while .snakemake lasts."""
    for stage in layout.STAGES:
        if not state.is_done(name, stage, plan) or (stage == "report" and not _is_whole(name)):
            layout.stamp(name, stage).unlink(missing_ok=True)


def _is_whole(name: str) -> bool:
    published = state.read_published(name)
    if published is None or (published.lacks_pdf and _pango_loads()):
        return False
    return all(
        (layout.report_folder(name) / file).is_file()
        and (file.endswith(EDITABLE) or not _differs(name, file, published))
        for file in published.files
    )


def _differs(name: str, file: str, published: Published) -> bool:
    try:
        return sha256_of_file(layout.report_folder(name) / file) != published.files[file]
    except PermissionError:  # locked by the program that shows it
        return False


@cache
def _pango_loads() -> bool:
    check = "from adequa.audit.process import settle_environment; settle_environment(); import weasyprint"
    return subprocess.run([sys.executable, "-P", "-c", check], capture_output=True).returncode == 0


def _clear_dead_locks() -> None:
    """Snakemake's lock files outlive a kill. With the project's lock in hand, those on our files are dead."""
    for path in Path(".snakemake/locks").glob("*.lock"):
        with suppress(FileNotFoundError):
            if b"/stamps/" in path.read_bytes():
                path.unlink()
