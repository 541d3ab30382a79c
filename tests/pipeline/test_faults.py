"""After a kill, a full disk or a second run, no report is half written or passes for current."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest
from programs import require, unavailable
from projects import ADEQUA, ALL_STAGES, command, cubes, hashes, stages

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture(scope="module")
def rebuilt(built_once, tmp_path_factory):
    """The report of the changed data, and how long it takes to make."""
    project = built_once.copy(tmp_path_factory.mktemp("rebuilt") / "project")
    project.write("data/cubes.csv", cubes(seed=2))
    start = time.monotonic()
    project.build()
    return hashes(project.report), time.monotonic() - start


def start(project):
    arguments = [*ADEQUA, "run", "--directory", project.folder]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

    def heed_ctrl_c():  # a shell's background job, as these tests may be, is born ignoring it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    return subprocess.Popen(arguments, start_new_session=True, preexec_fn=heed_ctrl_c, text=True, **pipes)


@posix
@pytest.mark.parametrize("seed", range(6))
def test_a_kill_at_a_random_moment(built, rebuilt, seed):
    old, (new, seconds) = hashes(built.report), rebuilt
    built.write("data/cubes.csv", cubes(seed=2))
    process = start(built)
    time.sleep(seconds * (seed + random.Random(seed).random()) / 6)
    whole_group = seed % 3 != 1  # otherwise Snakemake and its job are left to stop by themselves
    (os.killpg if whole_group else os.kill)(process.pid, signal.SIGKILL)
    process.wait()
    if whole_group and built.report.exists():
        assert hashes(built.report) in (old, new)
        if "[1/4]" in process.stdout.read() and hashes(built.report) == old:
            assert "Out of date" in built.read("reports/index.html")
    built.build()
    process.communicate()
    assert hashes(built.report) == new
    assert sorted(path.name for path in (built / "reports").iterdir()) == ["cubes", "index.html"]
    assert built.read("data/cubes.csv") == cubes(seed=2)


@posix
def test_ctrl_c_stops_quietly(built):
    built.write("data/cubes.csv", cubes(seed=2))
    process = start(built)
    assert process.stdout.readline().startswith("[1/4]")
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate()[1]
    assert (process.returncode, "Traceback" in errors) == (130, False)


@posix
def test_a_second_run_waits_for_the_first(built, rebuilt):
    built.write("data/cubes.csv", cubes(seed=2))
    first = start(built)
    assert first.stdout.readline().startswith("[1/4]")
    os.killpg(first.pid, signal.SIGSTOP)
    second = start(built)
    said = second.stderr.readline()
    os.killpg(first.pid, signal.SIGCONT)
    assert "Waiting" in said and "[1/" not in second.communicate()[0]
    first.communicate()
    assert (first.returncode, second.returncode) == (0, 0)
    assert hashes(built.report) == rebuilt[0]


def test_a_full_disk(built, rebuilt, tmp_path):
    """The project is copied to a small file system of its own, filled, built, freed and built again."""
    unshare = [require("unshare"), "--mount", "--map-root-user"]
    if command(*unshare, "true").returncode:
        unavailable("a private mount is not allowed here")
    built.write("data/cubes.csv", cubes(seed=2))
    (tmp_path / "disk").mkdir()
    script = """
        mount -t tmpfs -o size=8m none disk && cp -r "$0/." disk || exit
        head -c 150000 /dev/zero > disk/room; cat /dev/zero > disk/filler 2>/dev/null; rm disk/room
        "$@" 2> full.txt; echo $? > status.txt; cp -r disk/reports full
        rm disk/filler; "$@" && cp -r disk/reports freed
    """
    done = command(
        *unshare, "sh", "-c", script, built.folder, *ADEQUA, "run", "--directory", "disk", cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    message = (tmp_path / "full.txt").read_text()
    assert ((tmp_path / "status.txt").read_text(), "Traceback" in message) == ("2\n", False)
    assert "disk space" in message
    assert hashes(tmp_path / "full/cubes") == hashes(built.report)
    assert "Out of date" in (tmp_path / "full/index.html").read_text()
    assert hashes(tmp_path / "freed/cubes") == rebuilt[0]


def test_without_pango_the_html_is_built_and_the_pdf_follows_once_it_is_there(built, tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/weasyprint.py").write_text("raise OSError(\"cannot load library 'libpango-1.0-0'\")")
    env = {"PYTHONPATH": str(tmp_path / "broken")}
    built.study(formats=["html", "pdf"])
    assert "Pango" in built.build(env=env).stderr
    assert (built.report / "report.html").exists()
    again = built.build(env=env)
    assert (stages(again), "Pango" in again.stderr) == ([], True)
    assert stages(built.build()) == ALL_STAGES[-1:]
    assert (built.report / "report.pdf").read_bytes().startswith(b"%PDF")
