"""What 0.2.0 stored opens, whole, in this release: plans, goals, reshaped tables and overrides too."""

import shutil

import msgspec
import pytest
from forging import cover_up, edit_json
from frozen import FORMATS, unpacked, values_in
from projects import ADEQUA, Project, command

from adequa.audit.record import read_audit
from adequa.records.results import CombinedResults, Results

FROZEN = FORMATS / "release-0.2.0"
STUDIES = {"ash-more": CombinedResults, "stacked": Results, "joined": Results}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = unpacked(FROZEN, tmp_path_factory.mktemp("release-0.2.0"))
    shutil.unpack_archive(folder / "ash-more/bundle.zip", folder / "bundle")
    shutil.copytree(folder / "bundle/published", folder / "ash-more", dirs_exist_ok=True)
    return folder


@pytest.mark.parametrize(("study", "record"), STUDIES.items())
def test_no_stored_value_is_lost_on_reading(reports, study, record):
    results, audit = reports / study / "results.json", reports / study / "audit.json"
    for path, read in (
        (results, msgspec.json.decode(results.read_bytes(), type=record)),
        (audit, read_audit(audit)),
    ):
        assert values_in(path.read_bytes()) <= values_in(msgspec.json.encode(read))


@pytest.mark.parametrize("path", ["ash-more/bundle.zip", "stacked", "joined"])
def test_it_is_reproduced_or_partly_confirmed(reports, path):
    done = command(*ADEQUA, "verify", reports / path)
    assert done.returncode in (0, 4), done.stdout + done.stderr


def test_an_edited_coefficient_is_altered(reports, tmp_path):
    folder = shutil.copytree(reports / "stacked", tmp_path / "stacked")
    edit_json(
        folder / "results.json",
        lambda own: own["models"]["surface"]["coefficients"]["RHA (%)"].update(estimate=1.0),
    )
    cover_up(folder)
    assert command(*ADEQUA, "verify", folder).returncode == 1


def test_its_project_and_its_bundle_build_from_the_same_observations(reports, tmp_path):
    project = Project(shutil.copytree(FROZEN / "project", tmp_path / "project"))
    project.build()
    Project(shutil.copytree(reports / "bundle", tmp_path / "bundle")).build()

    def lasting(folder, study):
        """No change of the rules may move these."""
        found = values_in((folder / study / "results.json").read_bytes())
        return {path: value for path, value in found if path[-1] in ("n", "ss_about_mean")}

    rebuilt = [
        *((project / "reports", study) for study in STUDIES),
        (tmp_path / "bundle/reports", "ash-more"),
    ]
    for folder, study in rebuilt:
        stored, built = lasting(reports, study), lasting(folder, study)
        assert stored and {path: built.get(path) for path in stored} == pytest.approx(stored, rel=1e-9)
