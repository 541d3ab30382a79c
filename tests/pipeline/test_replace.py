"""The swap of a report folder, stopped at each of its steps, and the files that it must not lose."""

import itertools
import json
import shutil
from pathlib import Path

import pytest
from projects import hashes

from adequa.pipeline.faults import describe_os_error
from adequa.pipeline.replace import finish_swap, replacing_report

FOLDER = Path("reports/cubes")


class Killed(BaseException):
    pass


def publish(text):
    with replacing_report(FOLDER) as folder:
        (folder / "latex").mkdir()
        for name in ("report.html", "results.json", "latex/main.tex"):
            (folder / name).write_text(text)
        (folder / "audit.json").write_text(json.dumps({"fingerprint": "", "outputs": hashes(folder)}))


def texts(project):
    return {project.read(FOLDER / name) for name in ("report.html", "results.json", "latex/main.tex")}


def rescued(project):
    return {name: project.read(f"reports/_edited/{name}") for name in hashes(project / "reports/_edited")}


@pytest.mark.parametrize("survived", range(7))
def test_a_kill_between_any_two_steps_loses_neither_the_report_nor_an_edit(project, monkeypatch, survived):
    publish("old")
    project.write("reports/cubes/notes.txt", "mine")
    steps = itertools.count()

    def until_killed(real):
        def step(*arguments, **options):
            if next(steps) >= survived:
                raise Killed
            return real(*arguments, **options)

        return step

    with monkeypatch.context() as patch, pytest.raises(Killed):
        for owner, name in ((Path, "rename"), (Path, "unlink"), (shutil, "move")):
            patch.setattr(owner, name, until_killed(getattr(owner, name)))
        publish("new")
    finish_swap(FOLDER)
    assert texts(project) == {"old" if survived < 2 else "new"}
    assert [path.read_text() for path in (project / "reports").rglob("notes.txt")] == ["mine"]
    assert set(rescued(project)) <= {"cubes/1/notes.txt"}


def test_a_report_that_is_open_elsewhere_stays_whole(project, monkeypatch):
    """Windows refuses to rename a folder while a file in it is open."""
    publish("old")
    real = Path.rename

    def rename(path, target):
        if path == FOLDER:
            raise PermissionError(13, "Access is denied", str(path))
        return real(path, target)

    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(PermissionError) as refused:
        publish("new")
    assert texts(project) == {"old"}
    assert "Close any program" in describe_os_error(refused.value)
    monkeypatch.setattr(Path, "rename", real)
    publish("new")
    assert texts(project) == {"new"}


def test_only_the_users_own_files_are_rescued_and_never_overwritten(project):
    for number, text in enumerate(["first", "second", "third"]):
        publish(text)
        project.write("reports/cubes/report.html", f"edit {number}")
        project.write("reports/cubes/.DS_Store", "")
    assert rescued(project) == {"cubes/1/report.html": "edit 0", "cubes/2/report.html": "edit 1"}


def test_files_that_latex_might_have_left_are_rescued_too(project):
    publish("old")
    own = {f"latex/{name}": name for name in ("lab.log", "sim.out", "main.pdf")}
    for name, text in own.items():
        project.write(FOLDER / name, text)
    publish("new")
    assert rescued(project) == {f"cubes/1/{name}": text for name, text in own.items()}


def test_a_link_is_rescued_and_what_it_leads_to_is_left_alone(project):
    publish("old")
    project.write("elsewhere/notes.txt", "mine")
    (project / FOLDER / "link").symlink_to(project / "elsewhere")
    publish("new")
    assert project.read("reports/_edited/cubes/1/link/notes.txt") == "mine"
    assert project.read("elsewhere/notes.txt") == "mine"
