"""How to install Pango, which pip cannot supply. The set-up reads this too, with a Python as old as 3.6."""

import sys
from pathlib import Path
from shutil import which

COMMANDS = (
    "apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "dnf install -y pango",
    "zypper install -y libpango-1_0-0 libharfbuzz-subset0",
    "pacman -S --needed --noconfirm pango",
    "apk add pango",
    "brew install pango",
)
# WeasyPrint looks for MSYS2's libraries in this folder by itself.
MSYS2 = r'C:\msys64\usr\bin\bash -lc "pacman -S --noconfirm mingw-w64-ucrt-x86_64-pango"'


def system_command() -> str:
    """For this system's package manager. Empty if it has none."""
    return "" if sys.platform == "win32" else next((own for own in COMMANDS if which(own.split()[0])), "")


def instruction() -> str:
    """The one way that serves this installation of adequa."""
    if Path(sys.prefix, "conda-meta").is_dir():
        conda = next(filter(which, ("conda", "mamba", "micromamba")), "conda")
        return f'run: {conda} install --prefix "{sys.prefix}" -c conda-forge pango'
    command = system_command()
    if command:
        return f"run: {command}" if command.startswith("brew") else f"run: sudo {command}"
    if sys.platform == "win32":
        return f"install MSYS2 from msys2.org in its usual folder, and run: {MSYS2}"
    if sys.platform == "darwin":
        return "install Homebrew from brew.sh, and run: brew install pango"
    return "install Pango with your system's package manager."


def from_conda() -> str:
    """What to put before a command, so that it loads the active conda environment's Pango."""
    if sys.platform == "win32":  # cmd has no such form, and `settle_environment` does it
        return ""
    return 'LD_LIBRARY_PATH="$CONDA_PREFIX/lib" DYLD_FALLBACK_LIBRARY_PATH="$CONDA_PREFIX/lib"'
