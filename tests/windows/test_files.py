"""What Windows does to files and paths, where any system can stand in for it."""

import errno
import shutil
import sys
from pathlib import Path, PureWindowsPath

import pytest
from programs import require
from projects import ADEQUA, CHECKOUT, command, git, hashes

from adequa.errors import InputError
from adequa.pipeline.build import _on_a_drive
from adequa.pipeline.faults import describe_os_error
from adequa.pipeline.replace import replacing_report


def cloned_on_windows(folder):
    require("git")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "All of it"]):
        git(folder, *arguments)
    git(folder, "-c", "core.autocrlf=true", "clone", ".", "../clone")
    return folder.with_name("clone")


def test_git_leaves_the_checkouts_line_ends_alone(tmp_path):
    shutil.copytree(CHECKOUT / "data", folder := tmp_path / "checkout")
    for name in (".gitattributes", "make-reports", "make-reports.cmd"):
        shutil.copy(CHECKOUT / name, folder)
    before = hashes(folder)
    assert before.items() <= hashes(cloned_on_windows(folder)).items()


def test_cmd_files_have_the_line_ends_and_the_letters_that_cmd_reads():
    texts = [path.read_bytes() for path in (*CHECKOUT.glob("*.cmd"), *CHECKOUT.glob("tools/*.cmd"))]
    assert {(text.isascii(), text.count(b"\n") == text.count(b"\r\n")) for text in texts} == {(True, True)}


def test_a_report_is_replaced_though_each_step_is_refused_at_first(tmp_path, monkeypatch):
    def refused_once(real, seen):
        def step(path, *arguments):
            if path not in seen:
                seen.add(path)
                raise PermissionError(errno.EACCES, "Access is denied", str(path))
            return real(path, *arguments)

        return step

    monkeypatch.chdir(tmp_path)
    (folder := Path("reports/cubes")).mkdir(parents=True)
    for name, text in {"audit.json": '{"fingerprint": "", "outputs": {}}', "Thumbs.db": "", "a": ""}.items():
        (folder / name).write_text(text)
    for name in ("rename", "unlink"):
        monkeypatch.setattr(Path, name, refused_once(getattr(Path, name), set()))
    with replacing_report(folder) as staging:
        (staging / "new").touch()
    assert list(hashes(Path("reports"))) == ["_edited/cubes/1/a", "cubes/new"]


def test_a_network_folder_is_reached_by_its_drive_letter_or_refused(monkeypatch):
    drives = {"C:": "C:/"}

    class Mapped(PureWindowsPath):
        def absolute(self):
            return self

        def resolve(self, strict=False):
            if strict and self.drive not in drives:
                raise FileNotFoundError
            return Mapped(drives.get(self.drive, self))

    monkeypatch.setattr("adequa.pipeline.build.Path", Mapped)
    project = Mapped(r"\\server\homes\ana\thesis")
    with pytest.raises(InputError, match=r"Map network drive.* \\\\server\\homes\."):
        _on_a_drive(project)
    drives |= {"G:": r"\\server\groups", "H:": r"\\server\homes\ana"}
    assert _on_a_drive(project) == Mapped(r"H:\thesis")


def test_a_path_that_is_too_long_for_windows_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    told = [describe_os_error(FileNotFoundError(errno.ENOENT, "No such file", "a" * n)) for n in (9, 260)]
    assert ["too long" in text for text in told] == [False, True]


def test_git_leaves_a_new_projects_line_ends_alone(tmp_path):
    folder = tmp_path / "thesis"
    options = ["--response", "y", "--predictors", "x1,x2", "--directory", folder]
    command(*ADEQUA, "init", CHECKOUT / "data/hald.csv", *options, check=True)
    before = hashes(folder)
    del before[".gitattributes"]
    assert len(before) == 2 and before.items() <= hashes(cloned_on_windows(folder)).items()
