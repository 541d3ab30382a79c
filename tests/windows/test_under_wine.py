"""The launchers and the commands, run by a Windows Python under Wine. One machine serves the file."""

import json
import shutil

import browsing
import docx
import pytest
import wine
import yaml
from projects import ADEQUA, Project, command, cubes

TABLE, STUDY = "R&D béton 50%.csv", "R&D béton 李"
TITLE = '6" cubes & <cores> | %PATH% ^2!'  # all that cmd acts on


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    with wine.started(tmp_path_factory.mktemp("wine")) as machine:
        done = machine.run("cmd", "/c", r"tools\set-up.cmd", "run")
        assert done.returncode == 0, done.stdout + done.stderr
        yield machine


@pytest.fixture(scope="module")
def thesis(windows):
    """A project as `init` writes it and make-reports.cmd builds it, and what the build printed."""
    project = Project(windows.home / "Ana's thèse")
    (windows.home / TABLE).write_text(cubes().replace("Mix", "Mélange"), encoding="utf-8")
    arguments = ["--response", "Strength", "--predictors", "Water,Cement", "--name", STUDY]
    done = windows.adequa("init", TABLE, *arguments, "--directory", project.folder.name, cwd=windows.home)
    assert done.returncode == 0, done.stderr
    project.write("config/config.yaml", "models: {plane: {family: linear}}")
    project.write("title.yaml", yaml.safe_dump({"title": TITLE}))
    arguments = ["--directory", rf"..\{project.folder.name}", "--", "--configfile", "title.yaml"]
    return project, windows.run("cmd", "/c", "make-reports.cmd", *arguments)


def test_without_pango_word_and_html_are_built_with_one_instruction(thesis):
    project, done = thesis
    said = done.stdout + done.stderr
    assert (done.returncode, "Installing" in said, "Logging error" in said) == (0, False, False), said
    assert (said.count("Pango"), said.count("MSYS2"), "conda install" in said) == (1, 1, False)
    assert docx.Document(project / f"reports/{STUDY}/report.docx").core_properties.title == TITLE
    assert "Mélange" in project.read(f"reports/{STUDY}/audit.json")


def test_a_report_from_windows_verifies_there_and_on_linux(windows, thesis):
    project, _ = thesis
    there = windows.adequa("verify", rf"reports\{STUDY}", cwd=project.folder)
    assert (there.returncode, there.stdout[:11]) == (0, "Reproduced:"), there.stdout + there.stderr
    here = command(*ADEQUA, "verify", project / f"reports/{STUDY}")
    assert (here.returncode, here.stdout[:10]) == (0, "Reproduced"), here.stdout + here.stderr
    assert "adequa code" not in here.stdout


def test_a_report_from_linux_verifies_but_for_its_pdf(windows, full):
    done = windows.adequa("verify", windows.path(full.report))
    doubted = [
        line for line in done.stdout.partition("Not confirmed:")[2].splitlines() if line[:4] == " " * 4
    ]
    assert (done.returncode, [line.split(":")[0].strip() for line in doubted]) == (4, ["report.pdf"]), (
        done.stdout
    )


def test_predict_takes_a_path_marks_its_encoding_and_ends_quietly_at_a_closed_pipe(windows, thesis):
    project, _ = thesis
    project.write("new.csv", "Mélange,Water,Cement\n" + "李,180,350\n" * 5000)
    arguments = ["-m", "adequa", "predict", rf".\config\studies\{STUDY}.yaml", "new.csv"]
    with windows.start(windows.python, *arguments, cwd=project.folder) as process:
        assert process.stdout.readline().decode().startswith("\ufeffMélange,Water,Cement,predicted")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def script(windows, folder, text):
    done = windows.run(windows.python, "-c", text, cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


STOP = """
import json, pathlib, threading, filelock, psutil
from adequa.pipeline.build import build
stop, jobs = threading.Event(), []
def on_event(event):
    if event.kind == "started":
        jobs.extend(psutil.Process().children(recursive=True))
        stop.set()
with filelock.FileLock("results/cubes/.lock"):  # so the job would wait for ever
    done = build(pathlib.Path(), on_event=on_event, stop=stop)
print(json.dumps([done.succeeded, len(jobs), len(psutil.wait_procs(jobs, 30)[1])]))
"""


def test_a_stop_leaves_no_job_running(windows):
    project = Project.make(windows.home / "stopped")
    succeeded, jobs, left = script(windows, project.folder, STOP)
    assert (succeeded, jobs > 1, left) == (False, True, 0)


HELD = """
import json, pathlib, threading
from adequa.records.files import write_whole
path = pathlib.Path("held.txt")
path.write_bytes(b"old")
threading.Timer(0.5, path.open().close).start()
write_whole(path, b"new")
print(json.dumps(path.read_text()))
"""


def test_a_file_that_is_open_for_a_moment_is_replaced(windows):
    assert script(windows, windows.home, HELD) == "new"


@pytest.mark.parametrize("launcher", ["make-reports.cmd", "run-tests.cmd", "open-adequa.cmd"])
def test_without_python_each_launcher_says_what_to_install(windows, launcher):
    done = windows.run("cmd", "/c", launcher, env={"WINEPATH": ""})
    assert (done.returncode > 0, "Install Python 3.13" in done.stderr) == (True, True)
    assert ("any key" in done.stdout) == (launcher == "open-adequa.cmd")  # its window must stay open


def test_a_launcher_started_from_inside_a_zip_file_says_to_extract_it(windows):
    shutil.copy(windows.checkout / "open-adequa.cmd", windows.home)
    done = windows.run("cmd", "/c", "open-adequa.cmd", cwd=windows.home)
    assert (done.returncode, "extract all" in done.stdout, "any key" in done.stdout) == (1, True, True)


def test_run_tests_passes_on_its_arguments_and_its_status(windows):
    (windows.checkout / "test_two.py").write_text("def test_a(): pass\ndef test_b(): assert False\n")
    done = windows.run("cmd", "/c", "run-tests.cmd", "-n0", "test_two.py")
    assert (done.returncode, "1 failed, 1 passed" in done.stdout) == (1, True), done.stdout + done.stderr


def test_a_double_click_leads_from_an_upload_to_word(windows):
    table = windows.home / "Würfel 李.csv"
    table.write_text(
        "Cement,Strength\n" + "".join(f"{300 + 10 * n},{30 + n + n % 3 / 2}\n" for n in range(9))
    )
    server = windows.start("cmd", "/c", "open-adequa.cmd", env={"BROWSER": "cmd /c echo browser %s"})
    server.stdin.close()  # after an error it would wait for a key
    opened = next((line for line in server.stdout if line.startswith(b"browser ")), None)
    assert opened, server.stderr.read()
    with browsing.chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(browsing.BUILD_MILLISECONDS)  # Wine loads the libraries slowly
        browsing.expect.set_options(timeout=browsing.BUILD_MILLISECONDS)
        word = browsing.workbook_to_word(page, opened.split()[1].decode(), table, "Strength")
    (built,) = windows.prefix.glob("drive_c/users/*/adequa-studies/reports/*/report.docx")
    assert word == built.read_bytes() and docx.Document(built).tables
