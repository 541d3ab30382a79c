"""A change rebuilds just what depends on it."""

import os
import shutil

from projects import ALL_STAGES, CHECKOUT, cubes, hashes, stages


def test_new_dates_on_the_same_content_rebuild_nothing(built):
    page = (built.report / "report.html").stat().st_mtime_ns
    for path in ("data/cubes.csv", "config/studies/cubes.yaml"):
        (built / path).touch()
    done = built.build()
    assert stages(done) == []
    assert "up to date" in done.stdout
    assert (built.report / "report.html").stat().st_mtime_ns == page


def test_new_data_with_an_older_date_is_noticed_even_without_snakemakes_records(built):
    before = built.json("results.json")
    built.write("data/cubes.csv", cubes(seed=2))
    os.utime(built / "data/cubes.csv", (1e9, 1e9))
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
    for part in ("src", "workflow"):
        shutil.copytree(CHECKOUT / part, tmp_path / "copy" / part)
    package, env = tmp_path / "copy/src/adequa", {"PYTHONPATH": str(tmp_path / "copy/src")}
    with (package / "validation/verdict.py").open("a") as file:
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


def test_a_damaged_hand_over_file_is_replaced_by_the_run_after(built):
    (built / "results/cubes/tidy.zip").write_bytes(b"damaged")
    built.study(title="Changed")
    failed = built.run()
    assert (failed.returncode, "Traceback" in failed.stderr) == (3, False)
    assert stages(built.build()) == ALL_STAGES
