"""Settings that a process needs before it loads NumPy or WeasyPrint."""

import atexit
import gc
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def settle_environment() -> None:
    # The order of a threaded sum, and so its last digit, depends on the number of cores.
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    # The libraries make many objects and little cyclic garbage: collect seldom, and not at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Neither system looks for Pango where Homebrew and conda put it.
    if sys.platform == "darwin":
        folders = f"{sys.prefix}/lib:/opt/homebrew/lib:/usr/local/lib:/usr/lib"
        os.environ.setdefault("DYLD_FALLBACK_LIBRARY_PATH", folders)
    if sys.platform == "win32":
        for prefix in (sys.prefix, os.environ.get("CONDA_PREFIX", sys.prefix)):  # the second for --sdm conda
            for library in Path(prefix).glob("Library/bin/*pango-1*.dll"):
                os.environ.setdefault("WEASYPRINT_DLL_DIRECTORIES", str(library.parent))


@cache
def pango_loads() -> bool:
    """Tried in a process of its own, which spares this one the import."""
    check = f"from {__name__} import settle_environment; settle_environment(); import weasyprint"
    return subprocess.run([sys.executable, "-P", "-c", check], capture_output=True).returncode == 0
