"""Lets a second core draw the figures while the first gets ready to set the PDF."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache


@contextmanager
def started(work: Callable[[], None], cores: int) -> Iterator[Callable[[], None]]:
    """Yields a function that returns once `work`, which must bear repeating, is done."""
    if cores < 2 or sys.platform != "linux":  # elsewhere a process cannot safely take over our memory
        work()
        yield lambda: None
        return

    def quietly() -> None:
        with suppress(BaseException):
            return work()
        sys.exit(1)

    child = multiprocessing.get_context("fork").Process(target=quietly)
    child.start()

    @cache
    def wait() -> None:
        child.join()
        if child.exitcode:
            work()  # here, where its error reaches the user

    try:
        yield wait
        wait()
    finally:
        child.kill()
        child.join()
