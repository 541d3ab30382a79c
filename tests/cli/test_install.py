"""Installed outside the checkout, `init` and `run` give a report."""

import os
import re
import shutil
import sys
import sysconfig
import tomllib
import venv

import pytest
from packaging.requirements import Requirement
from programs import require
from projects import CHECKOUT, command, cubes, git

# The libraries come from the tests' own environment, so no network is needed.
OFFLINE = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index"]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("src", "workflow", "profiles"):
        shutil.copytree(CHECKOUT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, folder)
    return folder


def wheel(source, folder):
    command(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, source, check=True)
    return next(folder.glob("adequa-*.whl"))


def git_url(source, _):
    require("git")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "All of it"]):
        git(source, *arguments)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_init_then_run(source, tmp_path, package):
    home = tmp_path / "Ana's {own} environment"
    venv.create(home, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", vars={"base": str(home), "platbase": str(home)})
    (home / paths["purelib"] / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    done = command(python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", package(source, tmp_path))
    assert done.returncode == 0, done.stderr
    assert command(python, "-c", "import adequa; print(adequa.__file__)").stdout.startswith(str(home))
    (tmp_path / "table.csv").write_text(cubes())
    (tmp_path / "thesis").mkdir()
    for arguments in (
        ["init", "../table.csv", "--response", "Strength"],
        ["run"],
        ["verify", "reports/table"],
    ):
        done = command(python, "-m", "adequa", *arguments, cwd=tmp_path / "thesis", input="")
        assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "thesis/reports/table/report.pdf").read_bytes().startswith(b"%PDF")


def test_the_lock_files_pin_what_pyproject_asks_for_and_name_no_address():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    needs = project["project"]["dependencies"]
    for name, wanted in {"run": needs, "test": needs + project["dependency-groups"]["test"]}.items():
        text = (CHECKOUT / f"requirements/{name}.txt").read_text()
        pins = dict(re.findall(r"^([\w.-]+)==(\S+)", text, re.M))
        assert [need for need in map(Requirement, wanted) if pins[need.name] not in need.specifier] == []
        assert "://" not in text
