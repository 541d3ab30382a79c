"""A change rebuilds just what depends on it."""

import os
import shutil
import time

import pytest
from projects import ALL_STAGES, CHECKOUT, Project, cubes, hashes, stages


def test_new_dates_on_the_same_content_rebuild_nothing(built):
    page = (built.report / "report.html").stat().st_mtime_ns
    for path in ("data/cubes.csv", "config/studies/cubes.yaml"):
        (built / path).touch()
    done = built.build()
    assert stages(done) == []
    assert "up to date" in done.stdout
    assert (built.report / "report.html").stat().st_mtime_ns == page


@pytest.mark.parametrize("records_lost", [False, True])
def test_new_data_with_an_older_date_is_noticed_even_without_snakemakes_records(built, records_lost):
    before = built.json("results.json")
    built.write("data/cubes.csv", cubes(seed=2))
    os.utime(built / "data/cubes.csv", (1e9, 1e9))
    if records_lost:
        shutil.rmtree(built / ".snakemake")
    assert stages(built.build()) == ALL_STAGES
    assert built.json("results.json")["models"]["plane"]["r2"] != before["models"]["plane"]["r2"]


def test_a_title_rebuilds_only_the_report_and_a_new_study_only_itself(built):
    built.study(title="A newer title")
    built.study("slump", response="Slump")
    done = built.build()
    assert (stages(done), stages(done, "slump")) == (["report"], ALL_STAGES)
    assert "A newer title" in built.read("reports/cubes/report.html")


def test_a_change_to_the_package_rebuilds_from_the_stage_that_uses_it(built, tmp_path):
    for part in ("src", "workflow", "profiles"):
        shutil.copytree(CHECKOUT / part, tmp_path / "copy" / part)
    package, env = tmp_path / "copy/src/adequa", {"PYTHONPATH": str(tmp_path / "copy/src")}
    with (package / "validation/__init__.py").open("a") as file:
        file.write("# changed\n")
    assert stages(built.build(env=env)) == ["validate", "report"]
    with next((package / "report").rglob("*.css")).open("a") as file:
        file.write("/* changed */\n")
    assert stages(built.build(env=env)) == ["report"]


def test_a_deleted_or_damaged_report_is_made_again(built):
    before = hashes(built.report)
    shutil.rmtree(built.report)
    assert stages(built.build()) == ["report"]
    (built.report / "report.html").write_text("<html>")
    assert stages(built.build()) == ["report"]
    assert hashes(built.report) == before


def test_an_edited_word_file_is_left_alone_then_saved_when_the_report_changes(built):
    built.study(formats=["html", "docx"])
    built.build()
    (built.report / "report.docx").write_bytes(b"my own wording")
    done = built.build()
    assert stages(done) == []
    assert "report.docx" in done.stdout
    built.study(formats=["html"])
    done = built.build()
    assert not (built.report / "report.docx").exists()
    assert (built / "reports/_edited/cubes/1/report.docx").read_bytes() == b"my own wording"
    assert "_edited" in done.stdout


def test_a_damaged_hand_over_file_gets_a_cure_that_works(built):
    (built / "results/cubes/tidy.zip").write_bytes(b"damaged")
    failed = built.run()
    assert (failed.returncode, "Traceback" in failed.stderr) == (3, False)
    assert "Delete results/cubes" in failed.stderr
    shutil.rmtree(built / "results/cubes")
    assert stages(built.build()) == ALL_STAGES


def test_a_deleted_results_file_is_made_again(built):
    before = built.read("results/cubes/results.json")
    (built / "results/cubes/results.json").unlink()
    assert stages(built.build()) == ["validate", "report"]
    assert built.read("results/cubes/results.json") == before


def test_a_table_dated_in_the_future_is_read(built):
    built.write("data/cubes.csv", cubes(seed=2))
    os.utime(built / "data/cubes.csv", (time.time() + 86400,) * 2)
    assert stages(built.build()) == ALL_STAGES


def test_a_deleted_table_is_a_fault_though_the_report_is_there(built):
    (built / "data/cubes.csv").unlink()
    done = built.run()
    assert (done.returncode, "data/cubes.csv: there is no such file" in done.stderr) == (2, True)


def test_a_new_date_rebuilds_the_report(built):
    assert stages(built.build(env={"SOURCE_DATE_EPOCH": "86400"})) == ["report"]
    assert built.json("audit.json")["date"] == "1970-01-02"


def test_a_first_run_rescues_the_users_files_that_are_in_its_way(tmp_path):
    project = Project.make(tmp_path)
    own = [
        "reports/index.html",
        "reports/cubes/audit.json",
        "results/cubes/results.json",
        "results/cubes/tidy.zip",
    ]
    for path in own:
        project.write(path, f'{{"mine": "{path}"}}')
    project.write("results/cubes/notes.txt", "mine")
    assert "_edited" in project.build().stdout
    rescued = [project.read(f"reports/_edited/{path}") for path in hashes(project / "reports/_edited")]
    assert sorted(rescued) == sorted(f'{{"mine": "{path}"}}' for path in own)
    assert project.read("results/cubes/notes.txt") == "mine"
