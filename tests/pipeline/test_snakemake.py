"""The workflow under Snakemake's own command."""

import os
import signal
import subprocess
import sys
import time
import zipfile

import pytest
from projects import CHECKOUT, Project, cubes, hashes, stages


def test_it_builds_the_same_bytes_past_a_bad_study_and_then_rests(built_once, tmp_path):
    project = Project.make(tmp_path / "lab's project")
    project.write("config/studies/broken.yaml", "predictors: [")
    done = project.snakemake("--cores", "all")
    assert done.returncode
    assert "broken.yaml, line 1: broken YAML" in done.stderr
    assert hashes(project.report) == hashes(built_once.report)
    (project / "config/studies/broken.yaml").unlink()
    assert "Nothing to be done" in project.snakemake("--cores", "all").stderr
    assert stages(project.build()) == []


def test_a_dry_run_sees_changed_data_and_leaves_the_report(built):
    built.write("data/cubes.csv", cubes(seed=2))
    os.utime(built / "data/cubes.csv", (1e9, 1e9))
    before = hashes(built.report)
    assert "rule ingest:" in built.snakemake("--dry-run").stdout
    assert hashes(built.report) == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_it_recovers_from_a_kill_without_unlock(built_once, tmp_path):
    project = Project.make(tmp_path)
    arguments = [sys.executable, "-m", "snakemake", "-s", CHECKOUT / "Snakefile", "--cores", "1"]
    process = subprocess.Popen(arguments, cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL)
    while not (project / "results/cubes/tidy.zip").exists() and process.poll() is None:
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert list((project / ".snakemake/locks").iterdir())
    assert project.snakemake("--cores", "1").returncode == 0
    assert hashes(project.report) == hashes(built_once.report)


def test_another_workflow_can_import_it_as_a_module(built_once, tmp_path):
    project = Project.make(tmp_path)
    project.write(
        "Snakefile",
        """
from adequa.pipeline.layout import SNAKEFILE

module adequa:
    snakefile: str(SNAKEFILE)

use rule * from adequa as adequa_*

rule thesis:
    input: "results/cubes/results.json", rules.adequa_all.input
    output: "numbers.json"
    shell: "cp {input[0]} {output}"
""",
    )
    done = project.snakemake("thesis", "--cores", "1", snakefile="Snakefile")
    assert done.returncode == 0, done.stderr
    assert project.read("numbers.json") == built_once.read("reports/cubes/results.json")
    assert "Out of date" not in project.read("reports/index.html")


def test_snakemakes_own_report_holds_ours(built):
    done = built.snakemake("--report", "run.zip")
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(built / "run.zip") as archive:
        [preview] = [name for name in archive.namelist() if name.endswith("preview.html")]
        assert archive.read(preview) == (built.report / "report.html").read_bytes()


def test_lint_is_clean(tmp_path):
    done = Project.make(tmp_path).snakemake("--lint")
    assert done.returncode == 0, done.stderr
