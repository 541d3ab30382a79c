"""Times a command, and finds the most memory that it and its children held at once."""

import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_EVERY = 0.05  # seconds


class Unavailable(Exception):
    """A baseline that is not installed."""


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_mib: float
    note: str = ""


def timed(command: list[str | Path], own_clock: bool = False) -> Sample:
    """With `own_clock`, the seconds are those that the command prints last, which leave out its start-up."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    done, peaks = threading.Event(), [0]
    watcher = threading.Thread(target=_watch, args=(psutil.Process(process.pid), done, peaks))
    watcher.start()
    output, errors = process.communicate()
    seconds = time.perf_counter() - start
    done.set()
    watcher.join()
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors[-2000:]}")
    return Sample(float(output.split()[-1]) if own_clock else seconds, max(peaks) / 2**20)


def _watch(process: psutil.Process, done: threading.Event, peaks: list[int]) -> None:
    while not done.wait(SAMPLE_EVERY if len(peaks) > 1 else SAMPLE_EVERY / 5):
        with suppress(psutil.Error):
            peaks.append(sum(own.memory_info().rss for own in [process, *process.children(recursive=True)]))
