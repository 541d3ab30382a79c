"""Each kind of tampering, from the clumsy to the careful."""

import json
import os
import shutil
import sys

import pytest
from forging import claim, cover_up, edit_json, edit_text
from msgspec.structs import replace
from projects import ADEQUA, Project, command, git, hashes

from adequa.audit import record
from adequa.cli.verify import verify
from adequa.errors import InputError
from adequa.study.load import study_from_keys


def raise_r2(results, factor=1.001):
    results["models"]["plane"]["r2"] *= factor


def test_every_format_is_reproduced_with_no_project_around(full, tmp_path):
    folder = shutil.copytree(full.report, tmp_path / "alone")
    before = hashes(tmp_path)
    done = command(*ADEQUA, "verify", "alone", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.startswith(f"Reproduced: cubes, fingerprint {full.json('audit.json')['fingerprint']}")
    assert "have the same bytes" in done.stdout
    assert hashes(tmp_path) == before
    (folder / "report.pdf").write_bytes((folder / "report.pdf").read_bytes() + b"%")
    (folder / "bundle.zip").unlink()
    cover_up(folder)
    done = command(*ADEQUA, "verify", "alone", cwd=tmp_path)
    assert (done.returncode, "report.pdf: is not the file" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("tamper", "said"),
    [
        (
            lambda folder: edit_text(folder / "report.html", "Strength", "Weakness"),
            "report.html: was changed",
        ),
        (lambda folder: (folder / "report.html").unlink(), "report.html: is missing"),
        (lambda folder: (folder / "audit.json").unlink(), "audit.json: is missing"),
        (lambda folder: (folder / "results.json").write_text("{"), "results.json: cannot be read"),
        (lambda folder: (folder / "audit.json").write_text("[" * 10**5), "audit.json: is no sound record"),
        (lambda folder: (folder / "tables/more.csv").write_text("1"), "tables/more.csv: was added"),
        (lambda folder: edit_json(folder / "results.json", raise_r2), "models.plane.r2 is"),
    ],
)
def test_plain_tampering(folder, check, tamper, said):
    tamper(folder)
    status, output = check(folder)
    assert (status, output[:7]) == (1, "Altered")
    assert said in output


def set_first_strength(audit):
    audit["data"][""]["columns"]["numbers"]["Strength"][0] += 1


@pytest.mark.parametrize(
    ("file", "change", "said"),
    [
        ("results.json", raise_r2, "models.plane.r2 is"),
        ("results.json", lambda own: own["models"]["plane"].update(verdict="untestable"), "plane.verdict is"),
        ("results.json", lambda own: own["models"]["plane"]["tests"].pop("reset"), "tests.reset is (absent)"),
        ("results.json", lambda own: own["models"]["plane"].update(equation="Strength = 1"), "equation is"),
        ("audit.json", set_first_strength, "results.json: "),
        ("audit.json", lambda own: own["declared"].update(alpha=0.2), "alpha is 0.05"),
        ("audit.json", lambda own: own["resolved"]["alpha"].update(origin="declared"), "resolved study"),
        ("audit.json", lambda own: own.update(tolerance=0.5), "tolerance"),
        ("audit.json", lambda own: own.update(git={"commit": "a" * 40, "dirty": False}), "report.html: "),
        ("audit.json", lambda own: own["inputs"].update({"data/cubes.csv": "0" * 64}), "report.html: "),
    ],
)
def test_an_edit_with_fresh_hashes(folder, check, file, change, said):
    edit_json(folder / file, change)
    cover_up(folder)
    status, output = check(folder)
    assert status == 1
    assert said in output


def test_edited_data_without_fresh_hashes(folder, check):
    edit_json(folder / "audit.json", set_first_strength)
    assert "its data is not the data that was hashed" in check(folder)[1]


@pytest.mark.parametrize("other_versions", [False, True])
def test_an_edited_page_or_table_or_a_dropped_file_with_fresh_hashes(plain, folder, check, other_versions):
    r2 = f"{plain.json('results.json')['models']['plane']['r2']:.4f}"
    first, second, *_ = sorted((folder / "tables").iterdir())
    edit_text(folder / "report.html", r2, "0.9999")
    edit_text(first, "\n", "\n7")
    second.unlink()
    if other_versions:
        edit_json(folder / "audit.json", lambda audit: audit["versions"].update(numpy="1.0.0"))
    cover_up(folder)
    status, output = check(folder)
    assert status == 1
    assert f"is '0.9999', but the data gives '{r2}'" in output
    assert f"tables/{first.name}: line 2" in output
    assert f"tables/{second.name}: is missing" in output


def test_other_versions_and_their_rounding_are_within_tolerance(folder, check):
    edit_json(folder / "audit.json", lambda audit: audit["versions"].update(numpy="1.0.0"))
    edit_json(folder / "results.json", lambda results: raise_r2(results, 1 + 1e-12))
    cover_up(folder)
    status, output = check(folder)
    assert (status, output.partition(":")[0]) == (0, "Reproduced within tolerance"), output
    assert "numpy: 1.0.0 in the record" in output


def test_another_adequa_still_has_its_numbers_checked(folder, check):
    claim(folder, **{"adequa code": "0" * 12})
    assert check(folder)[0] == 0
    edit_json(folder / "results.json", lambda own: own["selection"].update(explanation="It is the best."))
    cover_up(folder)
    assert check(folder)[0] == 4
    edit_json(folder / "results.json", raise_r2)
    cover_up(folder)
    assert check(folder)[0] == 1


def test_gits_line_ends_leave_it_whole(folder, tmp_path, check):
    git(tmp_path, "init", "-q")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-qm", "A report")
    git(tmp_path, "-c", "core.autocrlf=true", "clone", "-q", ".", "on windows")
    assert check(tmp_path / "on windows" / folder.name)[0] == 0


def test_a_record_laid_out_anew_and_a_viewers_stray_files_alter_nothing(folder, check):
    (folder / "audit.json").write_text(json.dumps(json.loads((folder / "audit.json").read_bytes())))
    (folder / ".DS_Store").write_text("")
    assert check(folder)[1].startswith("Reproduced: ")


@pytest.mark.skipif(sys.platform == "win32", reason="needs pipes and links")
def test_it_opens_nothing_outside_the_folder(folder, check, tmp_path):
    """Opening the pipe would block for ever."""
    os.mkfifo(tmp_path / "outside")
    (folder / "report.html").unlink()
    (folder / "report.html").symlink_to(tmp_path / "outside")

    def point_outside(audit):
        audit["outputs"]["../outside"] = audit["inputs"][str(tmp_path / "outside")] = "0" * 64
        audit["declared"]["data"] = str(tmp_path / "outside")

    edit_json(folder / "audit.json", point_outside)
    status, output = check(folder)
    assert status == 1
    assert "report.html: is a link" in output


def test_it_does_not_run_the_studys_template(tmp_path, check):
    project = Project.make(tmp_path, template="config/page.html")
    project.write("config/page.html", "<p>A page of my own: {{ 6 * 7 }}</p>")
    project.build()
    edit_text(project.report / "audit.json", "6 * 7", "1 / 0")
    (project.report / "report.html").write_text(project.json("audit.json")["fingerprint"])
    cover_up(project.report)
    status, output = check(project.report)
    assert (status, "template can show anything, and is not run" in output) == (4, True)


def test_each_response_verifies_alone_and_with_the_others(tmp_path, check):
    project = Project.make(
        tmp_path, responses={"strength": {}, "slump": {"response": "Slump", "alpha": 0.01}}
    )
    project.build()
    assert check(project.report)[1].startswith("Reproduced: cubes,")
    assert check(project.report / "slump")[1].startswith("Reproduced: cubes/slump,")
    edit_json(project.report / "slump/results.json", raise_r2)
    cover_up(project.report / "slump")
    cover_up(project.report)
    assert "slump/results.json: models.plane.r2 is" in check(project.report)[1]


def test_what_is_no_report_is_bad_input(folder, tmp_path):
    (tmp_path / "notes.txt").write_text("notes")
    edit_json(folder / "audit.json", lambda audit: audit.update(format=99))
    for path, said in [("absent", "no such"), (".", "no report"), ("notes.txt", "no zip"), (folder, "newer")]:
        with pytest.raises(InputError, match=said):
            verify(tmp_path / path)
    with pytest.raises(InputError, match="there already"):
        verify(folder, tmp_path)


def test_a_style_sheet_in_the_record_cannot_read_a_file(full, tmp_path, check):
    folder = shutil.copytree(full.report, tmp_path / "folder")
    (tmp_path / "outside.css").write_text("h1 { color: red }")
    audit = record.read_audit(folder / "audit.json")
    declared = audit.declared | {"css": "own.css", "formats": ["pdf"]}
    resolved = record.resolved_settings(study_from_keys("cubes", declared, audit.defaults), None)
    texts = {"own.css": f'@import url("{(tmp_path / "outside.css").as_uri()}");'}
    audit = replace(audit, declared=declared, resolved=resolved, texts=texts)
    (folder / "audit.json").write_bytes(record.encode_audit(audit))
    cover_up(folder)
    check(folder, tmp_path / "rebuilt")
    assert "outside.css" not in (tmp_path / "rebuilt/report.html").read_text(encoding="utf-8")
