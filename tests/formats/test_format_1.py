"""What the first release stored opens, whole, in this one."""

import json
import shutil

import msgspec
import pytest
from forging import cover_up, edit_json
from frozen import FORMATS, unpacked, values_in
from projects import ADEQUA, Project, command

from adequa.audit.extracts import decode_extract, encode_extract
from adequa.audit.hashing import sha256
from adequa.audit.record import decode_results, read_audit

FROZEN = FORMATS / "format-1"


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return unpacked(FROZEN, tmp_path_factory.mktemp("format-1"))


def test_no_stored_value_is_lost_on_reading(reports):
    text = (reports / "cured/results.json").read_bytes()
    assert values_in(text) <= values_in(msgspec.json.encode(decode_results(text, [""])[""]))
    assert read_audit(reports / "pair/audit.json").declared["responses"].keys() == {"strength", "slump"}


@pytest.mark.parametrize("path", ["cured", "cured/bundle.zip", "pair", "pair/slump"])
def test_it_is_not_called_altered(reports, path):
    done = command(*ADEQUA, "verify", reports / path)
    assert (done.returncode, done.stdout.partition(":")[0]) == (4, "Partly confirmed"), (
        done.stdout + done.stderr
    )
    for said in ("edition 1 of the rules", "adequa 0.1.0 confirms", "as recorded: ", "by today's rules: "):
        assert said in done.stdout
    assert "cannot be fitted" not in done.stdout


def test_an_edited_coefficient_is_altered(reports, tmp_path):
    folder = shutil.copytree(reports / "pair/slump", tmp_path / "slump")
    edit_json(
        folder / "results.json",
        lambda own: own["models"]["surface"]["coefficients"]["w/c"].update(estimate=1.0),
    )
    cover_up(folder)
    done = command(*ADEQUA, "verify", folder)
    assert (done.returncode, "coefficients.w/c.estimate" in done.stdout) == (1, True), done.stdout


def test_its_project_and_its_bundle_build_the_same_results(reports, tmp_path):
    project = Project(shutil.copytree(FROZEN / "project", tmp_path / "project"))
    shutil.unpack_archive(reports / "cured/bundle.zip", tmp_path / "bundle")
    bundle = Project(tmp_path / "bundle")
    project.build()
    bundle.build()
    assert project.read("reports/cured/results.json") == bundle.read("reports/cured/results.json")
    stored, built = (
        json.loads((folder / "pair/results.json").read_bytes())["responses"]["strength"]["models"]["logged"]
        for folder in (reports, project / "reports")
    )
    assert built["ss_residual"] == pytest.approx(stored["ss_residual"], rel=1e-9)


def test_a_stored_extract_is_encoded_again_to_its_recorded_hash(reports):
    audit = read_audit(reports / "pair/audit.json")
    again = {part: sha256(encode_extract(decode_extract(text))) for part, text in audit.data.items()}
    assert again == audit.data_sha256
