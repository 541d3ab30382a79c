"""Which Python the set-up takes, and what each installation is told about Pango."""

import runpy
import sys

import pytest
from projects import CHECKOUT

from adequa import pango, process_settings

find_python = runpy.run_path(CHECKOUT / "tools/set_up.py")["find_python"]


@pytest.fixture
def machine(monkeypatch):
    """The command that is chosen among these Pythons. `own` is the one that runs the set-up."""

    def chosen(pythons, windows=False, named=""):
        def passes(python, check):
            if not (found := pythons.get(" ".join(python))):
                return False
            version, _, platform = found.partition(" ")
            with monkeypatch.context() as patch, pytest.raises(SystemExit) as end:
                patch.setattr("sysconfig.get_python_version", lambda: version)
                patch.setattr("sysconfig.get_platform", lambda: platform)
                patch.setattr("sys.version_info", tuple(map(int, version.split("."))))
                exec(check, {})
            return not end.value.code

        monkeypatch.setitem(find_python.__globals__, "passes", passes)
        monkeypatch.setitem(find_python.__globals__, "WINDOWS", windows)
        monkeypatch.setattr(sys, "executable", "own")
        monkeypatch.setenv("PYTHON", named)
        return " ".join(find_python())

    return chosen


def test_the_set_up_prefers_a_python_that_needs_no_compiler(machine):
    assert machine({"own": "3.11", "python3.13": "3.13"}) == "own"
    assert machine({"own": "3.14", "python3.12": "3.12"}) == "python3.12"
    assert machine({"own": "3.9", "python3.11": "3.11"}) == "python3.11"
    assert machine({"own": "3.14"}) == "own"
    assert machine({"own": "3.14", "py -3.13": "3.13"}, windows=True) == "py -3.13"
    assert machine({"own": "3.13 win32", "py -3.11": "3.11 win-amd64"}, windows=True) == "py -3.11"
    assert machine({"own": "3.13", "mine": "3.14"}, windows=True, named="mine") == "mine"


@pytest.mark.parametrize(("own", "windows"), [("3.10", False), ("3.14", True), ("3.13 win-arm64", True)])
def test_without_one_it_says_which_to_install(machine, capsys, own, windows):
    with pytest.raises(SystemExit):
        machine({"own": own}, windows)
    assert "Install 3.13" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("platform", "in_conda", "programs", "words"),
    [
        ("win32", False, ["conda", "pacman"], "install MSYS2"),
        ("win32", True, [], "run: conda install --prefix"),
        ("linux", True, ["apt-get", "micromamba"], "run: micromamba install --prefix"),
        ("linux", False, ["conda", "dnf"], "run: sudo dnf install"),
        ("linux", False, ["conda"], "install Pango with"),
        ("darwin", False, ["conda", "brew"], "run: brew install"),
        ("darwin", False, ["conda"], "install Homebrew"),
    ],
)
def test_the_advice_on_pango_fits_the_installation(
    tmp_path, monkeypatch, platform, in_conda, programs, words
):
    (tmp_path / ("conda-meta" if in_conda else "lib")).mkdir()
    monkeypatch.setattr(pango, "which", programs.__contains__)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "platform", platform)
    assert pango.instruction().startswith(words)


@pytest.mark.parametrize("library", ["pango-1.0-0.dll", "zlib.dll"])
def test_on_windows_a_conda_environment_is_searched_only_if_it_has_pango(tmp_path, monkeypatch, library):
    """Else it would hide MSYS2's. With --sdm conda it is not the environment that Python runs in."""
    (folder := tmp_path / "Library/bin").mkdir(parents=True)
    (folder / library).touch()
    monkeypatch.setattr("os.environ", environment := {"CONDA_PREFIX": str(tmp_path)})
    monkeypatch.setattr(sys, "platform", "win32")
    process_settings.settle_environment()
    assert pango.from_conda() == ""  # cmd would take a setting before the command for a program
    assert environment.get("WEASYPRINT_DLL_DIRECTORIES") == (str(folder) if "pango" in library else None)
