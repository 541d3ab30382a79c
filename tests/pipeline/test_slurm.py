"""A real one-node Slurm cluster gives the same bytes as a local run."""

import os
import re
import sys
from importlib.util import find_spec

import pytest
from programs import require, unavailable
from projects import ADEQUA, CHECKOUT, Project, command, hashes

from adequa.cli.slurm import slurm_options
from adequa.errors import InputError


def test_each_study_is_one_submission_and_gives_the_local_bytes(tmp_path):
    for program in ("slurmctld", "slurmd", "sbatch", "munged", "unshare", "ip"):
        require(program)
    if not find_spec("snakemake_executor_plugin_slurm"):
        unavailable("the slurm extra is not installed")
    if os.geteuid():
        unavailable("the test cluster needs root")
    if not re.fullmatch(r"[\w@+=:,./-]+", f"{sys.executable}{CHECKOUT}"):
        unavailable("Snakemake cannot submit jobs from a path with spaces or quotes")
    local = Project.make(tmp_path / "local", formats=["html", "pdf"])
    local.study("Ana's slump", response="Slump")
    cluster = local.copy(tmp_path / "the cluster")
    local.build()
    script = '"$@" && scontrol --oneliner show jobs'
    run = [*ADEQUA, "run", "--slurm", "--", "--slurm-no-account", "--seconds-between-status-checks", "1"]
    # This cluster keeps no accounts, and its jobs end in seconds.
    run += ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "2"]
    done = command(CHECKOUT / "tools/one-node-slurm", "sh", "-c", script, "sh", *run, cwd=cluster.folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.findall(r"JobState=(\w+)", done.stdout) == ["COMPLETED"] * 2
    assert re.findall(r"MinMemoryNode=(\w+)", done.stdout) == ["1001M"] * 2
    assert hashes(cluster / "reports") == hashes(local / "reports")


def test_a_name_that_the_jobs_shell_would_expand_is_refused(project, monkeypatch):
    monkeypatch.setattr("adequa.cli.slurm.find_spec", lambda _: True)
    with pytest.raises(InputError, match=r"a\$b: a Slurm job cannot carry"):
        slurm_options(project.folder, ["cubes", "a$b"])
