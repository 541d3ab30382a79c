"""A script that is handed over must behave as one that is started, and find the libraries loaded."""

import subprocess
import sys

import pytest
from tables import ROOT

STAGE = """
import os, sys
print("scipy.stats" in sys.modules, os.path.basename(os.getcwd()), os.environ["OWN"], sys.argv[1], flush=True)
if sys.argv[1] == "killed":
    os.kill(os.getpid(), 9)
sys.exit({"good": None, "bad": "no table"}[sys.argv[1]])
"""
RUN = """
import multiprocessing, os, subprocess, sys
from adequa.pipeline import warm_start
end = warm_start.start()
for word in ("good", "bad", "killed", "good", "end", "good"):
    if word == "end":
        (server,) = multiprocessing.active_children()
        end(), server.join()
        continue
    command = [sys.executable, sys.argv[1], os.environ[warm_start.ADDRESS], "../stage.py", word]
    done = subprocess.run(command, cwd="job", env=os.environ | {"OWN": "é"}, capture_output=True, text=True)
    print(done.returncode, done.stdout.strip(), done.stderr.strip(), sep="|")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a warm start")
def test_each_job_keeps_its_own_folder_output_and_status_and_starts_cold_once_the_server_is_gone(tmp_path):
    (tmp_path / "job").mkdir()
    (tmp_path / "stage.py").write_text(STAGE)
    command = [sys.executable, "-c", RUN, ROOT / "workflow/scripts/hand_over.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.stdout.splitlines() == [
        "0|True job é good|",
        "1|True job é bad|no table",
        "1|True job é killed|",
        "0|True job é good|",
        "0|False job é good|",
    ]
