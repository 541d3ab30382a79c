import shutil

import pytest

from adequa.cli.verify import verify


@pytest.fixture
def folder(plain, tmp_path):
    return shutil.copytree(plain.report, tmp_path / "handed over")


@pytest.fixture
def check(capsys):
    """The exit status and the output."""
    return lambda *arguments: (verify(*arguments), capsys.readouterr().out)
