"""The swap of a report folder, stopped at each of its steps."""

import json
import shutil
from pathlib import Path

import pytest
from projects import hashes

from adequa.pipeline import publish as publishing
from adequa.pipeline.faults import describe_os_error
from adequa.study.load import load_study


class Killed(BaseException):
    pass


def publish(project, text):
    def fill(folder):
        for name in ("report.html", "results.json"):
            (folder / name).write_text(text)
        (folder / "audit.json").write_text(json.dumps({"outputs": hashes(folder)}))
        return []

    (project / "results/cubes").mkdir(parents=True, exist_ok=True)
    publishing.publish(load_study(project / "config/studies/cubes.yaml", project.folder), fill)


def texts(project):
    return {project.read(f"reports/cubes/{name}") for name in ("report.html", "results.json")}


@pytest.mark.parametrize("survived", range(4))
def test_a_kill_between_any_two_renames_loses_neither_the_report_nor_an_edit(project, monkeypatch, survived):
    publish(project, "old")
    project.write("reports/cubes/notes.txt", "mine")
    renames = iter(range(survived))

    def until_killed(real, counts):
        def step(*arguments, **options):
            nonlocal dead
            dead = dead or (counts and next(renames, None) is None)
            if dead:
                raise Killed
            return real(*arguments, **options)

        return step

    dead = False
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "rename", until_killed(Path.rename, counts=True))
        patch.setattr(shutil, "rmtree", until_killed(shutil.rmtree, counts=False))
        publish(project, "new")
    publishing.restore_interrupted_swap("cubes")
    assert texts(project) == {"old" if survived < 2 else "new"}
    assert [path.read_text() for path in (project / "reports").rglob("notes.txt")] == ["mine"]


def test_a_report_that_is_open_elsewhere_stays_whole(project, monkeypatch):
    """Windows refuses to rename a folder while a file in it is open."""
    publish(project, "old")
    real = Path.rename

    def rename(path, target):
        if path == Path("reports/cubes"):
            raise PermissionError(13, "Access is denied", str(path))
        return real(path, target)

    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(PermissionError) as refused:
        publish(project, "new")
    assert texts(project) == {"old"}
    assert "Close any program" in describe_os_error(refused.value)
    monkeypatch.setattr(Path, "rename", real)
    publish(project, "new")
    assert texts(project) == {"new"}


def test_only_the_users_own_files_are_saved_and_never_overwritten(project):
    for number, text in enumerate(["first", "second", "third"]):
        publish(project, text)
        project.write("reports/cubes/report.html", f"edit {number}")
        project.write("reports/cubes/latex/main.aux", "litter")
    saved = {name: project.read(f"reports/_edited/{name}") for name in hashes(project / "reports/_edited")}
    assert saved == {"cubes/1/report.html": "edit 0", "cubes/2/report.html": "edit 1"}
