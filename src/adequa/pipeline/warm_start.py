"""Loads the libraries once for a whole run. Half of a small study's time would else go on loading them.

Snakemake still decides and starts every job. The job's command is then `workflow/scripts/hand_over.py`,
and the stage's script runs in a fork of the process that is started here.
"""

import gc
import json
import multiprocessing
import os
import runpy
import signal
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait

ADDRESS = "ADEQUA_WARM_START"  # in the environment
MODULES = (
    *(f"adequa.pipeline.{name}" for name in ("lacking", "published", "replace", "tables")),
    *("adequa.analysis", "adequa.report_folder", "adequa.study.yaml_file", "adequa.validation.details.model"),
    *("contourpy", "matplotlib.backends.backend_agg", "matplotlib.figure", "mpl_toolkits.mplot3d"),
)


def start() -> Callable[[], None]:
    """Returns what ends it. Call it before any thread is started or any lock is held."""
    if sys.platform != "linux":  # elsewhere a process cannot safely take over another's memory
        return lambda: None
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("")  # the system picks a name, and leaves no file
        listener.listen()
        os.environ[ADDRESS] = listener.getsockname()[1:].decode()
        server = multiprocessing.get_context("fork").Process(target=_serve, args=[listener])
        server.start()
    return server.kill


def _serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(Exception):  # the stage meets it again, and reports it
        for module in MODULES:
            import_module(module)
        import_module("adequa.report.formats.pdf").missing_engine()
    gc.freeze()
    parent = multiprocessing.parent_process()
    assert parent
    while parent.sentinel not in wait([listener, parent.sentinel]):
        with listener.accept()[0] as job:
            _, user, _ = struct.unpack("iII", job.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
            if user == os.geteuid():
                multiprocessing.get_context("fork").Process(target=_run, args=[job, listener]).start()


def _run(job: socket.socket, listener: socket.socket) -> None:
    """Runs a script as if the job had: in its folder and environment, and writing to its log."""
    listener.close()
    for number, stream in enumerate(socket.recv_fds(job, 1, 2)[1], 1):
        os.dup2(stream, number)
    folder, environment, sys.argv = json.load(job.makefile())
    os.chdir(folder)
    os.environ.update(environment)
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as end:
        if end.code:
            raise
    job.sendall(b"done")
