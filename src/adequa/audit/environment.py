"""The software and the date that a report was made with, and the project's place in git."""

import os
import platform
import subprocess
import sys
import zlib
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

import adequa
from adequa.audit.hashing import sha256_of_code
from adequa.errors import InputError

LIBRARIES = (
    "numpy", "scipy", "pandas", "python-calamine", "charset-normalizer", "clevercsv", "xlrd",
    "msgspec", "matplotlib", "pillow",
    "jinja2", "weasyprint", "fonttools", "pydyf", "python-docx", "xlsxwriter", "snakemake",
)  # fmt: skip
OWN_OUTPUTS = ("reports", "results", ".snakemake")
WRITES_NO_REPORT = (
    "cli",
    "pipeline",
    "__main__.py",
    "api.py",
    "forecasting.py",
    "propose",
    "editing",
    "planning",
    "page",
)
CODE = "adequa code"


class Git(Struct, frozen=True):
    commit: str
    dirty: bool


@cache
def library_versions() -> dict[str, str]:
    from importlib.metadata import version

    own = {"adequa": adequa.__version__, "python": platform.python_version()}
    return own | {library: version(library) for library in LIBRARIES}


def system(with_pdf: bool = False) -> dict[str, str]:
    """What else decides the bytes of figures and PDFs. Call it after rendering: it loads no library."""
    found = {
        CODE: _code_digest(),
        "platform": f"{sys.platform} {platform.machine()}",
        "matplotlib build": _matplotlib_build(),
        "zlib": zlib.ZLIB_RUNTIME_VERSION,
    }
    if with_pdf and (text := sys.modules.get("weasyprint.text.ffi")):
        found["pango"] = str(text.pango.pango_version())
        found["harfbuzz"] = _harfbuzz_version(text.harfbuzz.hb_version_atleast)
    return found


@cache
def _code_digest() -> str:
    """Tells apart two states of one version, as between two commits."""
    parts = sorted(Path(adequa.__file__).parent.glob("*"), key=lambda path: path.name)
    return sha256_of_code(path for path in parts if path.name not in WRITES_NO_REPORT)[:12]


def _matplotlib_build() -> str:
    """Builds of one version hold different FreeTypes, which draw different pixels."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return sha256_of_code(sorted(Path(spec.origin).parent.glob("ft2font.*")))[:12]


def _harfbuzz_version(at_least: Callable[[int, int, int], int]) -> str:
    """WeasyPrint binds no function that tells it outright."""
    major = max(number for number in range(100) if at_least(number, 0, 0))
    return f"{major}.{max(number for number in range(100) if at_least(major, number, 0))}"


def source_date() -> str | None:
    """The day of SOURCE_DATE_EPOCH, if that is set."""
    if not (seconds := os.environ.get("SOURCE_DATE_EPOCH")):
        return None
    try:
        return datetime.fromtimestamp(int(seconds), UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f"SOURCE_DATE_EPOCH: '{seconds}' is not a time. Give whole seconds since 1970, or unset it."
        ) from None


def git_state() -> Git | None:
    """None unless git tracks something in the working directory."""
    if not (_git("ls-files") and (commit := _git("rev-parse", "--verify", "HEAD"))):
        return None
    others = [f":(exclude){folder}" for folder in OWN_OUTPUTS]
    changes = _git("status", "--porcelain", "--untracked-files=normal", "--", ".", *others)
    return Git(commit.decode().strip(), dirty=changes != b"")


def _git(*arguments: str) -> bytes | None:
    try:
        done = subprocess.run(["git", "--no-optional-locks", *arguments], capture_output=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout


def installed_requirements() -> list[str]:
    """Every library that adequa needs, directly or not, pinned to the version in use."""
    from importlib.metadata import distribution

    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    pins: set[str] = set()
    waiting, seen = [("adequa", "")], set()
    while waiting:
        if (wanted := waiting.pop()) in seen:
            continue
        seen.add(wanted)
        for need in map(Requirement, distribution(wanted[0]).requires or []):
            if need.marker is None or need.marker.evaluate({"extra": wanted[1]}):
                name = canonicalize_name(need.name)
                pins.add(f"{name}=={distribution(name).version}")
                waiting += [(name, extra) for extra in ("", *need.extras)]
    return sorted(pins)
