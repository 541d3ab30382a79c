"""One thread gives the pipeline's numbers to the last digit.

On blocks this small, more only wait for each other: many times longer, on a busy machine.
"""

import re
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

THREADED = re.compile(r"(blas|blis|mkl|omp)[^/\\]*$", re.IGNORECASE)


def one_thread() -> AbstractContextManager[object]:
    return _thread_pools().limit(limits=1)


class _BlasPools(ThreadpoolController):  # type: ignore[misc]
    """Passes over SciPy's own 200 libraries, which take longer to inspect than a small study to validate."""

    def _make_controller_from_path(self, filepath: str) -> None:
        if THREADED.search(filepath):
            super()._make_controller_from_path(filepath)


@cache
def _thread_pools() -> ThreadpoolController:
    return _BlasPools()
