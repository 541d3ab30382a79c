import sys

import pytest
import yaml
from projects import ADEQUA, CHECKOUT, command

import adequa


def test_the_version_is_the_one_to_cite():
    assert command(*ADEQUA, "--version").stdout == f"adequa {adequa.__version__}\n"
    assert yaml.safe_load((CHECKOUT / "CITATION.cff").read_bytes())["version"] == adequa.__version__


def test_help_names_every_command_and_loads_no_library():
    done = command(sys.executable, "-X", "importtime", "-m", "adequa", "--help")
    assert all(name in done.stdout for name in ("init", "run", "verify", "predict"))
    assert not [library for library in ("numpy", "snakemake", "yaml") if library in done.stderr]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "COMMAND"),
        (["run", "--cores", "0"], "not a number of cores"),
        (["run"], "adequa init"),
        (["run", "--directory", "absent"], "absent: there is no such folder"),
        (["verify", "absent"], "no such folder or file"),
    ],
)
def test_a_wrong_call_exits_with_2_and_leaves_nothing_behind(tmp_path, arguments, said):
    done = command(*ADEQUA, *arguments, cwd=tmp_path)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert said in done.stderr
    assert list(tmp_path.iterdir()) == []
