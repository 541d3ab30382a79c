"""The frame around every stage script, and the locks that keep jobs and runs apart."""

import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from filelock import FileLock, Timeout
from msgspec import Struct, json

from adequa.errors import Fault, InputError
from adequa.pipeline import layout
from adequa.pipeline.events import Event, emit
from adequa.pipeline.faults import FAILURE, Failure, describe_os_error
from adequa.records.files import write_whole


class Job(Struct, frozen=True):
    """One stage of one study."""

    study: str
    stage: str

    def progress(self, text: str) -> None:
        """Tells whoever waits for the build how far a long stage has got."""
        emit(Event("progress", text, self.study, self.stage))


def run_stage(stage: str, main: Callable[..., None]) -> None:
    """Calls `main` with the job, and each --name=value of the command as the type that `main` declares."""
    given = dict(argument.removeprefix("--").split("=", 1) for argument in sys.argv[1:])
    job = Job(given.pop("study"), stage)
    emit(Event("started", "", job.study, stage))
    folder = layout.RESULTS / job.study
    with FileLock(folder / ".lock"):  # a job may have outlived a killed run
        try:
            (folder / FAILURE).unlink(missing_ok=True)
            main(job, **{name: main.__annotations__[name](value) for name, value in given.items()})
        except Exception as error:
            failure = _failure(job, error)
            with suppress(OSError):  # the disk may be full
                write_whole(folder / FAILURE, json.encode(failure))
            sys.exit(str(InputError(*failure.faults)))


def require_unchanged(unchanged: bool) -> None:
    """Else Snakemake would record the result under the hash of other content."""
    if not unchanged:
        raise InputError("its files changed during the run. Run again.")


def _failure(job: Job, error: Exception) -> Failure:
    if isinstance(error, InputError):
        return Failure(error.faults)
    if isinstance(error, OSError):
        return Failure((Fault(f"the {job.stage} stage stopped: {describe_os_error(error)}"),))
    if isinstance(error, MemoryError):
        return Failure((Fault(f"the {job.stage} stage ran out of memory. Use fewer rows or terms."),))
    traceback.print_exc()
    cure = f"Delete results/{job.study} and run again. If it recurs, report it with the logs there."
    return Failure((Fault(f"adequa failed in the {job.stage} stage ({error!r}). {cure}"),), internal=True)


@cache  # which also keeps the lock until the process ends
def hold_project() -> FileLock:
    """The system holds this lock, so unlike Snakemake's it does not outlive a kill."""
    lock = FileLock(layout.RESULTS / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        emit(Event("waiting", "Another run is building this project. Waiting for it to end."))
        lock.acquire()
    return lock
