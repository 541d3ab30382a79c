"""The files of a plan, from the empty lab sheet to the verified report."""

import html
import re
import shutil
from pathlib import Path

import pytest
from forging import cover_up, edit_json, edit_text
from lab_sheets import CUBE, PLANT, fill, peak, planned, rows_of, type_in
from projects import ADEQUA, Project, command, hashes
from pypdf import PdfReader

from adequa.errors import InputError
from adequa.pipeline.waiting import awaited
from adequa.planning.design import plan
from adequa.planning.files import write
from adequa.planning.request import Request, Vary
from adequa.report.formats import pdf
from adequa.verification.verify import verify_path

ARGUMENTS = ["design", "trial", "--vary", "cement=300:420:5", "--vary", "water=150:210", "--response", "y"]
needs_pango = pytest.mark.skipif(bool(pdf.missing_engine()), reason="Pango is not installed")


def words(path):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", path.read_text(encoding="utf-8"))).split())


def test_the_same_seed_gives_the_same_bytes(tmp_path):
    for folder, seed in (("a", 7), ("b", 7), ("c", 8)):
        done = command(*ADEQUA, *ARGUMENTS, "--seed", seed, "--directory", tmp_path / folder)
        assert done.returncode == 0, done.stderr
    one, same, other = (hashes(tmp_path / folder) for folder in "abc")
    assert {"config/studies/trial.yaml", "data/trial.xlsx", "protocols/trial.html"} <= set(one)
    assert one == same
    assert {name for name in one if one[name] == other[name]} == {".gitattributes"}


@pytest.mark.parametrize("taken", ["data/trial.xlsx", "config/studies/Trial.yml", "protocols/trial.pdf"])
def test_nothing_is_overwritten(tmp_path, taken):
    design = plan(Request("trial", ("y",), PLANT), tmp_path)
    Project(tmp_path).write(taken, "mine")
    before = hashes(tmp_path)
    for step in (lambda: write(design, tmp_path), lambda: plan(design.request, tmp_path)):
        with pytest.raises(InputError) as caught:
            step()
        assert (caught.value.key, hashes(tmp_path)) == ("NAME", before)


def test_it_writes_all_or_nothing_and_needs_no_pango(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "missing_engine", lambda: "Pango is missing.")
    design = plan(Request("trial", ("y",), (Vary("=1+1 <b>", "0", "1"),)), tmp_path)
    Project(tmp_path).write("config", "a file in the folder's place")
    with pytest.raises(InputError):
        write(design, tmp_path)
    assert list(hashes(tmp_path)) == ["config"]
    (tmp_path / "config").unlink()
    written = write(design, tmp_path)
    assert written.protocols == [Path("protocols/trial.html")] and "Pango" in written.warnings[0]
    assert "=1+1 <b> from 0 to 1" in words(tmp_path / written.protocols[0])
    assert "=1+1 <b>" in rows_of(tmp_path / written.sheet)[0]


@needs_pango
def test_the_protocol_of_a_large_plan_is_one_page(tmp_path):
    vary = tuple(Vary(f"Dosage of admixture {own.name} (kg/m3)", "0", "5") for own in CUBE[:7])
    request = Request(
        "trial", ("Strength (MPa)",), vary, kind="factorial", model="linear", runs=8, ages="7,28"
    )
    design = plan(request, tmp_path)
    (page,) = PdfReader(tmp_path / write(design, tmp_path).protocols[1]).pages
    assert design.plan.fingerprint in page.extract_text()


def test_it_says_what_is_missing(tmp_path):
    planned(tmp_path, vary=PLANT, ages="7,28,56", specimens=2, once=("slump",))
    sheet = tmp_path / "data/trial.xlsx"
    assert awaited(tmp_path, "trial") == "data/trial.xlsx has no results yet."
    fill(
        sheet,
        peak,
        only=lambda mix: mix["Mix"] != "M9" and mix["Age (days)"] < (28 if mix["Mix"] == "M3" else 56),
    )
    assert awaited(tmp_path, "trial").startswith(
        "data/trial.xlsx has no y for M9; nor for M3 at age 28; nor for any mix at age 56. "
        "data/trial.xlsx has no slump for M9. If they will never come"
    )
    lost = [{"row": row, "reason": "lost"} for row in range(4, 62, 3)]  # those of 56 days
    assert awaited(tmp_path, "trial", {"exclude": lost}) is None
    fill(sheet, peak, only=lambda mix: mix["Mix"] != "M9")
    assert awaited(tmp_path, "trial") is None


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("planned"))
    project.write("config/config.yaml", "formats: [html]\n")
    project.design = planned(project.folder, vary=PLANT)
    return project


def test_a_study_waits_and_fails_no_run(project, tmp_path):
    project = project.copy(tmp_path / "copy")
    waiting = "trial: waiting for results. data/trial.xlsx has no results yet."
    for names in (["trial"], []):
        assert waiting in project.build(*names).stdout
        assert "Waiting for results. data/trial.xlsx" in words(project / "reports/index.html")
        shutil.rmtree(project / "reports")
    done = project.snakemake("--cores", "1")
    assert done.returncode == 0 and waiting in done.stderr
    assert "Waiting for results." in words(project / "reports/index.html")
    assert project.snakemake("--cores", "1", "results/trial/tidy.zip").returncode
    assert "waiting for results" in project.read("results/trial/logs/ingest.log")


@pytest.fixture(scope="module")
def report(project, tmp_path_factory):
    """One mix is lost, and α is changed."""
    filled = project.copy(tmp_path_factory.mktemp("filled") / "copy")
    fill(filled / "data/trial.xlsx", peak)
    type_in(filled / "data/trial.xlsx", "M2", "y", None)
    study = "config/studies/trial.yaml"
    filled.write(study, filled.read(study).replace("\nalpha: 0.05", "\nalpha: 0.1"))
    assert "data/trial.xlsx has no y for M2." in filled.build().stderr
    return shutil.copytree(filled / "reports/trial", tmp_path_factory.mktemp("alone") / "trial")


def test_the_report_quotes_the_plan_and_is_confirmed_from_its_record_alone(project, report):
    text = words(report / "report.html")
    assert f"{project.design.plan.fingerprint}, with 2 departures (α, mixes)" in text
    assert "α was planned as 0.05, and is 0.1." in text
    assert "Planned, but with no result in the analysis: M2." in text
    findings = verify_path(report)
    assert (findings.altered, findings.unchecked) == ([], [])


@pytest.mark.parametrize(
    ("forge", "found"),
    [
        (
            lambda at: edit_text(at / "report.html", "<li>α was planned as 0.05, and is 0.1.</li>", ""),
            "report.html",
        ),
        (
            lambda at: edit_json(
                at / "audit.json", lambda own: own["declared"]["plan"]["analysis"].update(alpha=0.1)
            ),
            "no longer the plan",
        ),
    ],
)
def test_a_forged_plan_is_caught(report, tmp_path, forge, found):
    forged = shutil.copytree(report, tmp_path / "forged")
    forge(forged)
    cover_up(forged)
    assert found in " ".join(verify_path(forged).altered)
