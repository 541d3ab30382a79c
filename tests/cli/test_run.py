import pytest
from projects import ALL_STAGES, Project, cubes, hashes, stages

from adequa.report.vocabulary import VERDICTS

ODD_NAME = "-Ana's mix $HOME; β (1)"


def test_each_bad_study_gets_its_message_and_stops_no_other(tmp_path):
    project = Project.make(tmp_path / "Ana's {lab} project", data="data/cubes {1}.csv")
    project.write("data/cubes {1}.csv", cubes())
    project.write("data/text.csv", cubes().replace("M3,confidential3,", "M3,confidential3,about "))
    project.write("config/studies/yaml.yaml", "predictors: [Water")
    project.study(ODD_NAME)
    project.study("key", predicters=["Water"])
    project.study("column", predictors=["Watr"])
    project.study("alpha", alpha=5)
    project.study("file", data="data/absent.csv")
    project.study("a" * 120)
    project.study("text", data="data/text.csv")
    done = project.run()
    assert done.returncode == 2
    messages = {
        message.split(".yaml")[0].rpartition("/")[2]: message for message in done.stderr.split("\n\n")
    }
    expected = {
        "yaml": "broken YAML",
        "key": "Did you mean 'predictors'",
        "column": "Did you mean 'Water'",
        "alpha": "0.05",
        "file": "data/absent.csv: there is no such file",
        "text": "about",
        "a" * 120: "cannot name a folder",
    }
    assert {name: words for name, words in expected.items() if words in messages[name]} == expected
    assert not [noise for noise in ("Traceback", "snakemake", "Error") if noise in done.stdout + done.stderr]
    verdict = project.json("results.json")["models"]["plane"]["verdict"]
    for name in ("cubes", ODD_NAME):
        assert stages(done, name) == ALL_STAGES
        assert f"\n{name}: The recommended model, 'plane', is {VERDICTS[verdict]}." in done.stdout
        assert str(project / "reports" / name / "report.html") in done.stdout
    assert {path.name for path in (project / "reports").iterdir()} == {"cubes", ODD_NAME, "index.html"}


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    project = Project.make(tmp_path_factory.mktemp("two"))
    project.write("config/studies/broken.yaml", "[")
    project.build("config/studies/cubes.yaml")
    return project


def test_a_named_study_is_built_whatever_the_others_are(two):
    assert "broken" not in two.build("cubes").stderr
    assert "Did you mean 'cubes'" in two.run("cube").stderr


def test_the_last_good_report_stays_as_it_was(two, tmp_path):
    project = two.copy(tmp_path / "copy")
    project.study(predictors=["Watr"])
    done = project.run("cubes")
    assert done.returncode == 2
    assert "Out of date" in done.stderr
    assert "Out of date" in project.read("reports/index.html")
    assert hashes(project.report) == hashes(two.report)


def test_arguments_after_two_dashes_go_to_snakemake(two, tmp_path):
    project = two.copy(tmp_path / "copy")
    project.study(alpha=0.01)
    assert "rule validate:" in project.build("cubes", "--", "--dry-run").stdout
    assert hashes(project.report) == hashes(two.report)
    assert project.run("cubes", "--", "--no-such-flag").returncode == 2
