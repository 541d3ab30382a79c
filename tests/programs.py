"""Finds the outside programs that some tests need."""

import os
import shutil
import sys
from pathlib import Path

import pytest


def require(*names: str) -> str:
    """The path of the first program found. Without one the test is skipped, or fails in CI."""
    folders = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    for name in names:
        if path := shutil.which(name, path=folders):
            return path
    unavailable(f"{names[0]} is not installed")


def unavailable(reason: str):
    if os.environ.get("ADEQUA_REQUIRE_TOOLS") == "1":
        pytest.fail(f"{reason}, and ADEQUA_REQUIRE_TOOLS=1 forbids skipping")
    pytest.skip(reason)
