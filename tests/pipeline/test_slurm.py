"""A real one-node Slurm cluster gives the same bytes as a local run."""

import os
import re
from importlib.util import find_spec

from programs import require, unavailable
from projects import ADEQUA, CHECKOUT, Project, command, hashes


def test_each_study_is_one_submission_and_gives_the_local_bytes(tmp_path):
    for program in ("slurmctld", "slurmd", "sbatch", "munged", "unshare", "ip"):
        require(program)
    if not find_spec("snakemake_executor_plugin_slurm"):
        unavailable("the slurm extra is not installed")
    if os.geteuid():
        unavailable("the test cluster needs root")
    local = Project.make(tmp_path / "local", formats=["html", "pdf"])
    local.study("slump", response="Slump")
    cluster = local.copy(tmp_path / "cluster")
    local.build()
    script = '"$@" && scontrol --oneliner show jobs'
    run = [*ADEQUA, "run", "--slurm", "--", "--slurm-no-account", "--seconds-between-status-checks", "1"]
    done = command(CHECKOUT / "tools/one-node-slurm", "sh", "-c", script, "sh", *run, cwd=cluster.folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.findall(r"JobState=(\w+)", done.stdout) == ["COMPLETED"] * 2
    assert re.findall(r"MinMemoryNode=(\w+)", done.stdout) == ["1001M"] * 2
    assert hashes(cluster / "reports") == hashes(local / "reports")
