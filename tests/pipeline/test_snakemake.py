"""The workflow under Snakemake's own command."""

import io
import json
import os
import re
import signal
import subprocess
import sys
import time
import zipfile

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from projects import ADEQUA, ALL_STAGES, CHECKOUT, Project, command, cubes, hashes, stages

from adequa.pipeline import layout


def test_it_builds_the_same_bytes_past_a_bad_study_and_then_rests(built_once, tmp_path):
    project = Project.make(tmp_path / "lab's project")
    project.write("config/studies/broken.yaml", "predictors: [")
    done = project.snakemake("--cores", "all")
    assert done.returncode
    assert "broken.yaml, line 1: broken YAML" in done.stderr
    assert hashes(project.report) == hashes(built_once.report)
    (project / "config/studies/broken.yaml").unlink()
    assert re.findall(r"rule (\w+):", project.snakemake("--cores", "all").stderr) == ["index", "default"]
    assert "Nothing to be done" in project.snakemake("--cores", "all").stderr
    assert stages(project.build()) == []


@pytest.mark.parametrize("option", ["--dry-run", "--summary", "--dag"])
def test_looking_changes_nothing_on_disk(built, option):
    def state():
        paths = [path for path in built.folder.rglob("*") if ".snakemake" not in path.parts]
        return {path: path.stat().st_mtime_ns for path in paths}

    built.write("data/cubes.csv", cubes(seed=2))
    os.utime(built / "data/cubes.csv", (1e9, 1e9))
    built.study("new")
    before = state()
    done = built.snakemake(option)
    assert (done.returncode, state()) == (0, before)
    assert option != "--dry-run" or done.stdout.count("rule ingest:") == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_adequa_run_needs_no_unlocking_after_it_is_killed(built_once, tmp_path):
    project = Project.make(tmp_path)
    arguments = [sys.executable, "-m", "snakemake", "-s", CHECKOUT / "Snakefile", "--cores", "1"]
    process = subprocess.Popen(arguments, cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL)
    while not (project / "results/cubes/tidy.zip").exists() and process.poll() is None:
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert list((project / ".snakemake/locks").iterdir())
    project.build()
    assert hashes(project.report) == hashes(built_once.report)


MODULE = """
from adequa.pipeline.layout import SNAKEFILE

module adequa:
    snakefile: str(SNAKEFILE)

use rule * from adequa as adequa_*

rule thesis:
    input: "results/cubes/results.json"
    output: "numbers.json"
    shell: "cp {input} {output}"
"""
UPSTREAM = """
rule table:
    input: "raw.csv"
    output: "data/cubes.csv"
    shell: "cp {input} {output}"
"""


def thesis(project, *arguments):
    """Runs the importing workflow. Returns the R² that it delivers, and whether any job ran."""
    done = project.snakemake("thesis", "--cores", "1", *arguments, snakefile="Snakefile")
    assert done.returncode == 0, done.stderr
    return json.loads(project.read("numbers.json"))["models"]["plane"][
        "r2"
    ], "Nothing to be" not in done.stderr


def r2(seed):
    """By statsmodels."""
    table = pd.read_csv(io.StringIO(cubes(seed)))
    return pytest.approx(smf.ols("Strength ~ Water + Cement", table).fit().rsquared)


def test_a_rule_that_depends_on_the_results_follows_the_table(tmp_path):
    project = Project.make(tmp_path)
    project.write("Snakefile", MODULE)
    project.write("results/cubes/results.json", "mine")
    assert thesis(project, "--config", "the_importers=own") == (r2(1), True)
    assert project.read("reports/_edited/cubes/1/results.json") == "mine"
    project.write("data/cubes.csv", cubes(seed=2))
    os.utime(project / "data/cubes.csv", (1e9, 1e9))
    assert [thesis(project), thesis(project)] == [(r2(2), True), (r2(2), False)]


def test_a_table_may_be_made_by_an_upstream_rule(tmp_path):
    project = Project.make(tmp_path)
    project.write("Snakefile", MODULE + UPSTREAM)
    (project / "data/cubes.csv").rename(project / "raw.csv")
    assert [thesis(project), thesis(project)] == [(r2(1), True), (r2(1), False)]
    project.write("raw.csv", cubes(seed=2))
    assert [thesis(project), thesis(project)] == [(r2(2), True), (r2(2), False)]
    (project / "data/cubes.csv").unlink()
    assert [thesis(project), thesis(project)] == [(r2(2), True), (r2(2), False)]


def test_config_overrides_the_study_and_shows_in_the_record(built):
    built.study(alpha=0.1)
    built.write("more.yaml", "author: An author")
    built.build("--", "--config", "alpha=0.01", "--configfile", "more.yaml")
    audit = built.json("audit.json")
    assert audit["overrides"] == {"alpha": 0.01, "author": "An author"}
    assert audit["resolved"]["alpha"] == {"value": 0.01, "origin": "declared"}
    assert "Set for this run" in built.read("reports/cubes/report.html")
    assert command(*ADEQUA, "verify", built.report).stdout.startswith("Reproduced: ")
    assert stages(built.build()) == ALL_STAGES
    assert built.json("audit.json")["resolved"]["alpha"]["value"] == 0.1


def test_resources_follow_the_tables_size(tmp_path):
    project = Project.make(tmp_path)
    project.write("data/cubes.csv", "0" * 10_000_000)
    shown = project.snakemake("--dry-run", "results/cubes/fits.zip").stdout
    assert re.findall(r"mem_mb=(\d+)", shown) == ["700", "800"]


def test_the_layout_lists_the_outputs_that_the_rules_declare(built):
    listed = {line.split("\t")[0] for line in built.snakemake("--summary").stdout.splitlines()[1:] if line}
    assert listed == {*layout.outputs("cubes"), "reports/index.html"}


def test_snakemakes_own_report_holds_ours(built):
    done = built.snakemake("--report", "run.zip")
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(built / "run.zip") as archive:
        [preview] = [name for name in archive.namelist() if name.endswith("preview.html")]
        assert archive.read(preview) == (built.report / "report.html").read_bytes()


def test_lint_is_clean(tmp_path):
    done = Project.make(tmp_path).snakemake("--lint")
    assert done.returncode == 0, done.stderr
