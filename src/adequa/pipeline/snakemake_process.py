"""Snakemake's own command as `build` starts it. It stops once its standard input is closed."""

import _thread
import os
import signal
import sys
from contextlib import suppress
from threading import Thread

import psutil

from adequa.pipeline import warm_start
from adequa.pipeline.job import hold_project
from adequa.process_settings import settle_environment


def stop_when_input_ends() -> None:
    os.read(0, 1)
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
    Thread(target=stop_when_input_ends, daemon=True).start()
    try:
        from snakemake import cli

        # Unless a plugin has loaded pandas, Snakemake would do so just to record `params`.
        sys.modules.setdefault("pandas", None)  # type: ignore[arg-type]
        hold_project()
        cli.main()
    except (SystemExit, KeyboardInterrupt) as end:
        end_warm_start()
        sys.stdout.flush()
        os._exit(bool(getattr(end, "code", 1)))  # a timer of Snakemake's would hold the exit for a second
    finally:
        end_warm_start()
