"""Makes .venv (or $ADEQUA_VENV) with the pinned libraries of requirements/NAME.txt, adequa and Pango.

Usage: tools/set-up run|test|slurm ...    It does nothing when all is in place.
Any Python 3 from 3.6 on can run this file, which then looks for one that can run adequa.
"""

import hashlib
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

WINDOWS = sys.platform == "win32"
VENV = Path(os.environ.get("ADEQUA_VENV") or ".venv")
PYTHON = str(VENV / ("Scripts/python.exe" if WINDOWS else "bin/python"))
# Every library has a wheel for these. On a newer Python, Snakemake's `immutables` may need a C compiler.
VERSIONS = ("3.13", "3.12", "3.11")
NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))"
HAS_WHEELS = (
    f"import sys, sysconfig; sys.exit(sysconfig.get_python_version() not in {VERSIONS} "
    "or sysconfig.get_platform() in ('win32', 'win-arm64'))"
)
LOADS_PANGO = "from adequa.process_settings import pango_loads; raise SystemExit(not pango_loads())"


def passes(python, check):
    try:
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        return subprocess.call([*python, "-c", check], **quiet) == 0
    except OSError:
        return False


def find_python():
    """The command for the Python that is named, or else the first that needs no compiler."""
    named = os.environ.get("PYTHON")
    others = [["py", f"-{own}"] if WINDOWS else [f"python{own}"] for own in VERSIONS]
    pythons = [[named]] if named else [[sys.executable], *others, [shutil.which("python") or "python"]]
    for check in [HAS_WHEELS] if WINDOWS and not named else [HAS_WHEELS, NEW_ENOUGH]:
        for python in pythons:
            if passes(python, check):
                return python
    if named:
        stop(f"PYTHON={named} is not Python {VERSIONS[-1]} or newer.")
    kind = " (64-bit, x86)" if WINDOWS else ""
    stop(
        f"adequa needs Python {VERSIONS[-1]} to {VERSIONS[0]}{kind}. Install {VERSIONS[0]} from python.org, "
        "beside any other, and start again. If you have it, set the variable PYTHON to its path."
    )


def make_venv():
    python = find_python()
    version = subprocess.check_output([*python, "-V"]).decode().split()[1]
    print(f"Making {VENV} with Python {version}", flush=True)
    # Debian and Ubuntu pack part of the standard library separately.
    if not passes(python, "import ensurepip") and shutil.which("apt-get"):
        install(f"apt-get install -y python{version.rpartition('.')[0]}-venv")
    for stale in [*VENV.glob(".installed-*"), *VENV.glob("bin/python*")]:  # links to a Python that is gone
        stale.unlink()
    if subprocess.call([*python, "-m", "venv", str(VENV)]):
        stop(f"{VENV} could not be made. Put adequa in a folder that you can write to.")


def install_libraries(name):
    lock, stamp = Path(f"requirements/{name}.txt"), VENV / f".installed-{name}"
    # The folder counts too: a moved checkout needs adequa installed again.
    inputs = bytes(Path.cwd()) + lock.read_bytes() + Path("pyproject.toml").read_bytes()
    wanted = hashlib.sha256(inputs).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing the libraries of {lock}. The first time, this takes a few minutes.", flush=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    if subprocess.call([*pip, "-r", str(lock)]) or subprocess.call([*pip, "--no-build-isolation", "-e", "."]):
        cure = "Check the connection to the internet and the free disk space, and start again."
        if not passes([PYTHON], HAS_WHEELS):
            cure = f"Install Python {VERSIONS[0]}, delete {VENV}, and start again."
        stop(f"The libraries could not be installed. {cure}")
    if WINDOWS:  # Python 3.11 would read the path in this file in the wrong code page, and fail to start
        for link in VENV.glob("Lib/site-packages/*adequa.pth"):
            link.write_text(f"import sys; sys.path.append({str(Path.cwd() / 'src')!a})\n")
    stamp.write_text(wanted)


def install_pango():
    stamp, command = VENV / ".installed-pango", runpy.run_path("src/adequa/pango.py")["system_command"]()
    if stamp.exists() or not command:  # then a build says what to do
        return
    if not passes([PYTHON], LOADS_PANGO):
        print("Installing Pango, which typesets the PDF", flush=True)
        if not (install(command) and passes([PYTHON], LOADS_PANGO)):
            print("Pango could not be installed. All but the PDF will be built.", file=sys.stderr)
            return
    stamp.touch()


def install(command):
    """Runs a package manager, as root if it needs that. sudo may ask for a password only at a terminal."""
    if command.startswith("apt-get"):
        command = f"apt-get update -qq && DEBIAN_FRONTEND=noninteractive {command} -qq"
    sudo = [] if os.geteuid() == 0 or command.startswith("brew") else ["sudo", *["-n"] * (not os.isatty(0))]
    return (not sudo or shutil.which("sudo")) and subprocess.call([*sudo, "sh", "-c", command]) == 0


def stop(message):
    print(message, file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    os.chdir(Path(__file__).absolute().parents[1])
    if not passes([PYTHON], "import pip"):
        make_venv()
    for name in sys.argv[1:]:
        install_libraries(name)
    install_pango()
