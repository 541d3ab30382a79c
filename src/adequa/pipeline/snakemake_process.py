"""Snakemake's own command as `build` starts it. It stops once its standard input is closed."""

import _thread
import os
import signal
import sys
from contextlib import suppress
from threading import Lock, Thread

import psutil

from adequa.pipeline import warm_start
from adequa.pipeline.job import hold_project
from adequa.process_settings import settle_environment

ENDING_JOBS = Lock()  # the process must not exit with some of its jobs still running


def take_input() -> int:
    """On Windows, whatever touches a pipe that a thread is reading hangs: a library as it loads, or a job."""
    taken = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return taken


def stop_when_input_ends(pipe: int) -> None:
    os.read(pipe, 1)
    with ENDING_JOBS:
        jobs = psutil.Process().children(recursive=True)
        # As Ctrl+C, on which Snakemake also cancels its jobs on a cluster.
        _thread.interrupt_main() if sys.platform == "win32" else os.kill(os.getpid(), signal.SIGINT)
        for job in jobs:
            with suppress(psutil.Error):
                job.kill()


def interrupt_once(*_: object) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)
    raise KeyboardInterrupt


if __name__ == "__main__":
    settle_environment()
    end_warm_start = warm_start.start()
    signal.signal(signal.SIGINT, interrupt_once)
    Thread(target=stop_when_input_ends, args=[take_input()], daemon=True).start()
    try:
        from snakemake import cli

        # Unless a plugin has loaded pandas, Snakemake would do so just to record `params`.
        sys.modules.setdefault("pandas", None)  # type: ignore[arg-type]
        hold_project()
        cli.main()
    except (SystemExit, KeyboardInterrupt) as end:
        end_warm_start()
        sys.stdout.flush()
        ENDING_JOBS.acquire()
        os._exit(bool(getattr(end, "code", 1)))  # a timer of Snakemake's would hold the exit for a second
    finally:
        end_warm_start()
