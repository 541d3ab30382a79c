"""The function that the command line calls, as another caller sees it."""

import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from projects import ALL_STAGES, CHECKOUT, Project, cubes, hashes

from adequa.pipeline.build import build


def started(events):
    return [event.stage for event in events if event.kind == "started"]


def test_from_a_thread_it_reports_events_and_outcomes_and_prints_nothing(tmp_path, capfd):
    project, events, here = Project.make(tmp_path), [], Path.cwd()
    project.study("typo", alpha=5)
    project.study("aux")
    with ThreadPoolExecutor() as pool:
        done = pool.submit(build, project.folder, on_event=events.append).result()
    assert {name: own.ready for name, own in done.outcomes.items()} == {
        "aux": False,
        "cubes": True,
        "typo": False,
    }
    assert [fault.key for fault in done.outcomes["typo"].failure.faults] == ["alpha"]
    assert done.outcomes["cubes"].report.headlines[""].n == 24
    assert started(event for event in events if event.study == "cubes") == ALL_STAGES
    assert [event.total for event in events if event.kind == "planned"] == [8]
    assert (capfd.readouterr(), Path.cwd()) == (("", ""), here)


def test_it_builds_only_as_far_as_asked_and_the_report_follows_later(built):
    old, events = hashes(built.report), []
    built.write("data/cubes.csv", cubes(seed=2))
    for rebuilt in (True, False):
        outcome = build(built.folder, ["cubes"], until="validate", on_event=events.append).outcomes["cubes"]
        assert (outcome.ready, outcome.rebuilt, outcome.report) == (True, rebuilt, None)
    assert (started(events), hashes(built.report)) == (ALL_STAGES[:3], old)
    build(built.folder, on_event=events.append)
    assert started(events) == ALL_STAGES
    assert built.read("reports/cubes/results.json") == built.read("results/cubes/results.json")


@pytest.fixture
def slow_fit(tmp_path, monkeypatch):
    """A copy of adequa whose fit stage tells of its progress, and then takes a minute."""
    for part in ("src", "workflow", "profiles"):
        shutil.copytree(CHECKOUT / part, tmp_path / "copy" / part)
    script = tmp_path / "copy/workflow/scripts/fit.py"
    script.write_text(
        script.read_text().replace(
            'run_stage("fit", main)',
            "def slow(job, ingested: Path, tidy: Path, fits: Path):\n"
            '    job.progress("1 of 9"); __import__("time").sleep(60); Path("finished").touch()\n'
            'run_stage("fit", slow)',
        )
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "copy/src"))


def ends(job):
    """A killed process takes a moment to go, and in a container nothing may reap it."""
    try:
        for _ in range(200):
            if job.status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.1)
    except psutil.NoSuchProcess:
        return True
    return False


def test_progress_arrives_and_a_stop_ends_a_long_stage_at_once(built, slow_fit):
    old, stop, jobs = hashes(built.report), threading.Event(), []
    built.write("data/cubes.csv", cubes(seed=2))
    of_other_tests = set(psutil.Process().children())

    def stop_on_progress(event):
        if (event.kind, event.study, event.stage, event.text) == ("progress", "cubes", "fit", "1 of 9"):
            (snakemake,) = set(psutil.Process().children()) - of_other_tests
            jobs.extend(snakemake.children(recursive=True))
            stop.set()

    done = build(built.folder, on_event=stop_on_progress, stop=stop)
    assert jobs and not (built / "finished").exists()
    assert (done.succeeded, done.outcomes["cubes"].ready, hashes(built.report)) == (False, False, old)
    assert all(map(ends, jobs))
