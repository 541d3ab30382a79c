import runpy
import shlex
from pathlib import Path

import openpyxl
import pytest
from lab_files import text_file

from adequa.cli import init as command
from adequa.cli.main import main
from adequa.cli.next_step import as_typed
from adequa.errors import InputError
from adequa.propose.choices import Choices
from adequa.study.load import load_study

ROOT = Path(__file__).parents[2]
TABLE = "Mix,w/c,Strength (MPa)\nM1,0.4,48\nM2,0.45,43\nM3,0.5,40\nM4,0.55,35\n"


def init(table, response, name, project):
    return command.init([table], Choices([response]), name, project)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_new_project(tmp_path, capsys):
    project = tmp_path / "my thesis"
    assert init(text_file(tmp_path, TABLE, "cubes 1.csv"), "Strength", None, project) == 0
    study = load_study(project / "config/studies/cubes 1.yaml", project).study
    assert (project / study.data_source.file).read_text() == TABLE
    assert (study.response, study.predictors, study.id) == ("Strength (MPa)", ["w/c"], "Mix")
    assert study.formats == ["html", "pdf", "docx"]
    printed = capsys.readouterr().out
    assert "  - w/c  # " in printed and "cubes 1" in printed.splitlines()[-1]


def test_nothing_is_overwritten(tmp_path):
    project = tmp_path / "project"
    init(text_file(tmp_path, TABLE), "Strength", None, project)
    before = files(project)
    with pytest.raises(InputError, match="--name"):
        init(tmp_path / "t.csv", "Strength", None, project)
    with pytest.raises(InputError, match="differs"):
        init(text_file(tmp_path, TABLE + "M5,0.6,30\n"), "Strength", "second", project)
    assert files(project) == before
    init(project / "data/t.csv", "Strength", "second", project)
    assert set(files(project)) - set(before) == {project / "config/studies/second.yaml"}


@pytest.mark.parametrize(
    ("table", "response", "name", "words"),
    [
        ("t.csv", "Strenght", None, "Did you mean"),
        ("other.csv", "Strength", None, "no such file"),
        ("t.csv", "Strength", "../outside", "cannot name a folder"),
        ("t.csv", "Strength", "ash-10%", "cannot name a folder"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, table, response, name, words):
    text_file(tmp_path, TABLE)
    with pytest.raises(InputError, match=words):
        init(tmp_path / table, response, name, tmp_path / "project")
    assert not (tmp_path / "project").exists()


def test_a_full_disk_leaves_nothing_that_blocks_the_retry(tmp_path, monkeypatch):
    def half_a_copy(_, target):
        Path(target).write_text(TABLE[:20])
        raise OSError(28, "No space left on device")

    table, project = text_file(tmp_path, TABLE, "ash 10%.csv"), tmp_path / "project"
    with monkeypatch.context() as patch, pytest.raises(InputError, match="disk space"):
        patch.setattr("shutil.copyfile", half_a_copy)
        init(table, "Strength", None, project)
    assert files(project) == {}
    init(table, "Strength", None, project)
    written = ("data/ash 10%.csv", "config/studies/ash 10-.yaml", ".gitattributes")
    assert set(files(project)) == {project / name for name in written}


def test_the_example_workbook_is_what_its_script_simulates(tmp_path):
    from python_calamine import load_workbook

    runpy.run_path(ROOT / "examples/simulate_workbook.py")["write"](tmp_path / "again.xlsx")
    shipped, again = (
        load_workbook(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
        for path in (ROOT / "data/cubes-simulated.xlsx", tmp_path / "again.xlsx")
    )
    assert shipped == again and len(shipped) == 6 + 30


def test_the_example_theses_are_what_their_script_simulates(tmp_path):
    script = runpy.run_path(ROOT / "examples/simulate_theses.py")
    for name, write in (("lattice-sheets", "write_lattice"), ("replacement", "write_replacement")):
        script[write](tmp_path / "again.xlsx")
        shipped, again = (
            [list(sheet.values) for sheet in openpyxl.load_workbook(path)]
            for path in (ROOT / f"data/{name}-simulated.xlsx", tmp_path / "again.xlsx")
        )
        assert shipped == again


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_doubt_is_asked_at_a_terminal_and_refused_elsewhere(tmp_path, monkeypatch, capsys, is_terminal):
    table, project = text_file(tmp_path, TABLE.replace("35", "3S")), tmp_path / "project"
    arguments = ["init", str(table), "--response", "Strength", "--directory", str(project)]
    monkeypatch.setattr("adequa.cli.main.settle_environment", lambda: None)
    for stream in ("stdin", "stdout"):
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: is_terminal)
    monkeypatch.setattr("builtins.input", lambda _: "35")
    if not is_terminal:
        assert (main(arguments), project.exists()) == (2, False)
        assert "--cell 'Strength (MPa): 3S=gap'" in capsys.readouterr().err
        arguments += ["--cell", "Strength (MPa): 3S=35"]
    assert main(arguments) == 0
    source = load_study(project / "config/studies/t.yaml", project).study.data_source
    assert source.words == {"Strength (MPa)": {"3S": 35}}


READINGS = "Wall,Rebound,Age (days),Slump,Strength\n" + "".join(
    f"{'NESW'[row % 4]}-wall,{25 + row * 7 % 19},{7 * 2 ** (row % 3)},{60 + row},{20 + row * 5 % 17}\n"
    for row in range(16)
)


@pytest.fixture
def readings(tmp_path, monkeypatch):
    monkeypatch.setattr("adequa.cli.main.settle_environment", lambda: None)
    table = text_file(tmp_path, READINGS, "it's mine.csv")
    return ["init", str(table), "--response", "Strength", "--name", "t", "--directory", str(tmp_path / "a b")]


def test_the_question_shows_values_and_ends_in_a_command_that_runs(readings, tmp_path, capsys):
    assert (main(readings), (tmp_path / "a b").exists()) == (2, False)
    told = capsys.readouterr().err
    assert "N-wall, E-wall, S-wall, W-wall" in told and "25, 32, 39, 27, … (16 values)" in told
    program, *arguments = shlex.split(told.splitlines()[-1])
    assert (program, main(arguments)) == ("adequa", 0)
    study = load_study(tmp_path / "a b/config/studies/t.yaml", tmp_path / "a b").study
    assert (study.predictors, study.factors) == (["Rebound", "Age (days)"], ["Wall"])
    assert "CHECK" not in capsys.readouterr().out


def test_at_a_terminal_each_column_is_asked_and_a_known_one_can_be_changed(readings, tmp_path, monkeypatch):
    typed = iter(["?", "s", "", "p", "age (days)", "n", ""])
    for stream in ("stdin", "stdout"):
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(typed))
    assert main(readings) == 0
    study = load_study(tmp_path / "a b/config/studies/t.yaml", tmp_path / "a b").study
    assert (study.predictors, study.group) == (["Rebound", "Slump"], "Wall")


def test_a_slip_in_a_typed_size_is_asked_again(tmp_path, monkeypatch):
    table = text_file(tmp_path, "Ash (%),Load (kN)\n0,700\n5,720\n10,690\n15,640\n20,600\n")
    typed = iter(["100x200", "cube:100"])
    monkeypatch.setattr("adequa.cli.main.settle_environment", lambda: None)
    for stream in ("stdin", "stdout"):
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(typed))
    assert main(["init", str(table), "--response", "Strength", "--directory", str(tmp_path / "p")]) == 0
    assert "cube: 100" in (tmp_path / "p/config/studies/t.yaml").read_text()


def test_the_printed_command_suits_the_shell():
    arguments = ["cubes (1)", "--directory", r"C:\thesis"]
    assert as_typed(arguments, "win32") == r'"cubes (1)" --directory C:\thesis'
    assert as_typed(arguments[:2], "linux") == "'cubes (1)' --directory"
