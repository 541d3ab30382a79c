"""A Windows machine under Wine, with Python on its PATH and a copy of the checkout in a user's folder."""

import os
import platform
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import pytest
from programs import require, unavailable
from projects import CHECKOUT, command

FETCHED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "adequa-ci/windows")
HOME = "Zoë & Łukasz 李"  # only the first name is in the Western code page
# For the first two, Wine would download .NET and a browser. Its desktop would hold a pipe open.
TURNED_OFF = "mscoree,mshtml,explorer.exe,wbemprox,winedbg.exe,winebrowser.exe,winemenubuilder.exe"
NOT_COPIED = shutil.ignore_patterns(".*", "__pycache__", "results", "reports")


@dataclass
class Windows:
    prefix: Path

    @property
    def home(self):
        return self.prefix / "drive_c" / HOME

    @property
    def checkout(self):
        return self.home / "adequa (1)"

    @property
    def python(self):
        return self.checkout / ".venv/Scripts/python.exe"

    @property
    def env(self):
        return {
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"{TURNED_OFF}=;ucrtbase=n,b",  # Wine's own C library lacks functions
            "WINEPATH": self.path(FETCHED / "python"),
            "DISPLAY": "",
            "LC_ALL": "C.UTF-8",
            "PYTHONDONTWRITEBYTECODE": "",  # else each job would compile the libraries again
            "PYTHON": "",
            "ADEQUA_VENV": "",
            # So pip finds the pinned libraries in place, and installs only adequa.
            "PYTHONPATH": self.path(FETCHED / "libraries"),
            "PIP_NO_INDEX": "1",
        }

    def path(self, path):
        """As Windows writes it."""
        drive, root = ("C:/", self.prefix / "drive_c") if path.is_relative_to(self.prefix) else ("Z:/", "/")
        return str(PureWindowsPath(drive, path.relative_to(root)))

    def run(self, *arguments, cwd=None, env=None):
        options = {"cwd": cwd or self.checkout, "env": self.env | (env or {}), "errors": "replace"}
        return command("wine", *arguments, input="\n", **options)

    def start(self, *arguments, cwd=None, env=None, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options
        env = os.environ | self.env | (env or {})
        return subprocess.Popen(["wine", *arguments], cwd=cwd or self.checkout, env=env, **pipes)

    def adequa(self, *arguments, **options):
        return self.run(self.python, "-m", "adequa", *arguments, **options)


@contextmanager
def started(prefix):
    """A new machine. All that runs on it ends with it."""
    if platform.machine() != "x86_64":
        pytest.skip("Wine runs this Windows Python only on x86-64")
    require("wine")
    server = require("wineserver")
    if not (FETCHED / "made-from").exists():
        unavailable("tools/windows-python has not been run")
    windows = Windows(prefix)

    def detached(*arguments):  # Wine's services would hold a pipe open for as long as they run
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(arguments, env=os.environ | windows.env, timeout=300, check=True, **nowhere)

    detached(server, "--persistent=600")
    try:
        detached("wine", "winecfg", "-v", "win10")
        shutil.copy(FETCHED / "bcryptprimitives.dll", prefix / "drive_c/windows/system32")
        shutil.copytree(CHECKOUT, windows.checkout, ignore=NOT_COPIED)
        yield windows
    finally:
        detached(server, "--kill")
        shutil.rmtree(prefix, ignore_errors=True)  # 700 MB
