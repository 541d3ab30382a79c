import io
import subprocess

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from projects import ADEQUA, Project, command, cubes


@pytest.fixture
def project(tmp_path):
    return Project.make(tmp_path / "lab project")


def predict(project, text, *arguments):
    project.write("new.csv", text)
    return command(
        *ADEQUA, "predict", *arguments, "new.csv", "--directory", project.folder, cwd=project.folder
    )


@pytest.mark.parametrize(
    "text",
    [
        "Note,Water,Cement\n=1+1,180.5,350\nwet,400,350\n",
        "New mixes;;\n\nNote;Water;Cement\n=1+1;180,5;350\nwet;400;350\n",
    ],
)
def test_predictions_match_statsmodels(project, text):
    project.study(intervals="classical")
    done = predict(project, text, "cubes")
    found = pd.read_csv(io.StringIO(done.stdout))
    fit = smf.ols("Strength ~ Water + Cement", pd.read_csv(project / "data/cubes.csv")).fit()
    reference = fit.get_prediction(pd.DataFrame({"Water": [180.5, 400], "Cement": 350})).summary_frame()
    assert list(found) == ["Note", "Water", "Cement", "predicted", "low", "high", "extrapolated"]
    expected = reference[["mean", "obs_ci_lower", "obs_ci_upper"]].to_numpy()
    assert found[["predicted", "low", "high"]].to_numpy() == pytest.approx(expected)
    assert (found.extrapolated.tolist(), found.Note[0], done.stderr) == ([False, True], "'=1+1", "")


def test_it_reads_the_stored_models_unless_the_table_has_changed(project):
    first = predict(project, "Water,Cement\n180,350\n", "cubes").stdout
    for name in ("tidy.zip", "fits.zip", "results.json"):
        (project / "results/cubes" / name).unlink()
    assert predict(project, "Water,Cement\n180,350\n", "cubes").stdout == first
    assert not (project / "results/cubes/results.json").exists()
    project.write("data/cubes.csv", cubes(seed=2))
    again = predict(project, "Water,Cement\n180,350\n", "cubes")
    assert (again.returncode, again.stdout == first) == (0, False)


def test_one_of_several_responses_and_a_model_that_is_not_fit_for_forecasts(project):
    project.study(responses={"strength": {}, "slump": {"response": "Slump"}})
    both = pd.read_csv(
        io.StringIO(predict(project, "Water,Cement\n180,350\n", "--model", "plane", "cubes").stdout)
    )
    assert list(both)[2::4] == ["strength predicted", "slump predicted"] and len(both.columns) == 10
    done = predict(project, "Water,Cement\n180,350\n", "--model", "plane", "cubes/slump")
    assert (
        pd.read_csv(io.StringIO(done.stdout)).predicted[0]
        == both["slump predicted"][0]
        == pytest.approx(90, abs=3)
    )
    assert "not fit for forecasts" in done.stderr


@pytest.mark.parametrize(
    ("text", "study", "words"),
    [
        ("Water\n180\n", "cubes", "Cement"),
        ("Water,Cement\n18O,350\n", "cubes", "18O"),
        ("a\n1\n", "cube", "'cubes'"),
    ],
)
def test_bad_input(project, text, study, words):
    done = predict(project, text, study)
    assert (done.returncode, done.stdout, words in done.stderr, "Traceback" in done.stderr) == (
        2,
        "",
        True,
        False,
    )


def test_a_row_outside_where_is_flagged_and_gets_no_number(project):
    project.study(where="Cement > 0")
    done = predict(project, "Mix,Water,Cement\nA,180,350\nB,180,0\nAverage,180,175\n", "cubes")
    found = pd.read_csv(io.StringIO(done.stdout))
    assert (found.predicted.isna().tolist(), found.extrapolated[1]) == ([False, True, False], True)
    assert "no prediction for 1 row" in done.stderr


def test_a_study_by_its_path_and_a_file_that_excel_reads_as_utf_8(project):
    piped = predict(project, "Mélange,Water,Cement\nA,180,350\n", "cubes").stdout
    assert piped.startswith("Mélange")
    for path in (r"config\studies\cubes.yaml", "./config/studies/cubes.yaml"):
        with (project / "out.csv").open("wb") as file:
            subprocess.run([*ADEQUA, "predict", path, "new.csv"], cwd=project.folder, stdout=file, check=True)
        assert project.read("out.csv") == f"\ufeff{piped}"
