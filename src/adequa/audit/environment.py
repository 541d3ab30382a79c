"""The software that a report was made with, and the project's place in git."""

import platform
import subprocess
import sys
import zlib
from functools import cache
from pathlib import Path

from msgspec import Struct

import adequa
from adequa.audit.hashing import sha256_of_code

LIBRARIES = (
    "numpy", "scipy", "pandas", "python-calamine", "charset-normalizer", "msgspec", "matplotlib", "pillow",
    "jinja2", "weasyprint", "fonttools", "pydyf", "python-docx", "xlsxwriter", "snakemake",
)  # fmt: skip
OWN_OUTPUTS = ("reports", "results", ".snakemake")
CODE = "adequa code"


class Git(Struct, frozen=True):
    commit: str
    dirty: bool


@cache
def library_versions() -> dict[str, str]:
    from importlib.metadata import version

    own = {"adequa": adequa.__version__, "python": platform.python_version()}
    return own | {library: version(library) for library in LIBRARIES}


def system() -> dict[str, str]:
    """What else decides the bytes of figures and PDFs. Call it after rendering: it loads no library."""
    found = {
        CODE: sha256_of_code([Path(adequa.__file__).parent])[:12],
        "platform": f"{sys.platform} {platform.machine()}",
        "zlib": zlib.ZLIB_RUNTIME_VERSION,
    }
    if ft2font := sys.modules.get("matplotlib.ft2font"):
        found["freetype"] = ft2font.__freetype_version__
    if text := sys.modules.get("weasyprint.text.ffi"):
        found["pango"] = str(text.pango.pango_version())
    return found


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
