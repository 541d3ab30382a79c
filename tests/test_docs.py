"""The manual's commands run, its examples load, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest
import yaml
from projects import ADEQUA, command
from tables import ROOT

from adequa.study.convert import convert_keys
from adequa.study.goal_keys import Goal
from adequa.study.schema import Criteria, DataSource, ModelSpec, Study

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config/README.md"])


def blocks(page, *kinds):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    return [(kind, text) for kind, text in found if kind in kinds]


def test_the_tutorial(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    said = {}
    for kind, text in blocks(ROOT / "docs/tutorial.md", "sh", "yaml", "csv"):
        if text.startswith("adequa open"):
            continue  # it runs until it is ended; tests/page follows these steps in a browser
        if kind == "sh":
            program, *arguments = shlex.split(text)
            done = command(*ADEQUA, *arguments, cwd=tmp_path, input="")
            assert (program, done.returncode) == ("adequa", 0), done.stderr
            said[arguments[0]] = done.stdout
        else:
            name = "new.csv" if kind == "csv" else "thesis/config/studies/cubes.yaml"
            with (tmp_path / name).open("a", encoding="utf-8") as file:
                file.write(text)
    assert [line.split(",")[-1] for line in said["predict"].split()] == ["extrapolated", "false", "true"]
    assert said["verify"].startswith("Reproduced")
    assert "Table B.1" in (tmp_path / "thesis/reports/cubes/report.html").read_text(encoding="utf-8")
    assert (tmp_path / "thesis/reports/cubes/report.docx").exists()


def test_the_python_example(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    ((_, code),) = blocks(ROOT / "docs/results.md", "python")
    exec(code, {})
    assert "forecast y = 52.58" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_study_examples_are_valid_and_links_resolve(page):
    for _, text in blocks(page, "yaml"):
        assert convert_keys(yaml.safe_load(text) or {})[1] == []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_key_is_documented():
    manual = " ".join(page.read_text(encoding="utf-8") for page in PAGES)
    keys = [key for kind in (Study, DataSource, Criteria, Goal, ModelSpec) for key in kind.__struct_fields__]
    assert [key for key in keys if not re.search(rf"[`.]{key}[`:]|[{{ ]{key}: ", manual)] == []
