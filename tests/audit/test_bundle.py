import csv
import io
import json
import shutil
import zipfile
from importlib.metadata import version

import pytest
from programs import require
from projects import Project, command, cubes

from adequa.audit.hashing import sha256
from adequa.errors import InputError
from adequa.verification.verify import verify_path


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def unpack(project, folder):
    shutil.unpack_archive(project.report / "bundle.zip", folder)
    return Project(folder)


def test_it_verifies_and_rebuilds_the_same_results(bundled, tmp_path):
    assert verify_path(bundled.report / "bundle.zip").altered == []
    bundle = unpack(bundled, tmp_path)
    bundle.build()
    for name in ["results.json", *(f"tables/{path.name}" for path in (bundled.report / "tables").iterdir())]:
        assert (bundle.report / name).read_bytes() == (bundled.report / name).read_bytes()
    assert "honeycombed" in bundle.read("reports/cubes/report.html")
    assert verify_path(bundle.folder).altered == []


def test_an_awkward_lab_file_with_two_responses_and_a_style_sheet_rebuilds_too(tmp_path):
    lines = ["Trial mixes", "", "Mix;Ratio;Strength;Slump"]
    for line in cubes().splitlines()[1:]:
        mix, _, water, cement, strength, slump = line.split(",")
        lines.append(f"={mix};{water}:{cement};{strength};{slump}".replace(".", ","))
    responses = {"strength": {"response": "Strength"}, "slump": {"response": "Slump"}}
    keys = {"ratios": {"Ratio": ["Water", "Cement"]}, "exclude": [{"row": 9, "reason": "dropped"}]}
    project = Project.make(tmp_path / "lab", ["html", "bundle"], responses=responses, css="../my.css", **keys)
    project.write("data/cubes.csv", "\n".join(lines))
    project.write("../my.css", "h1 { color: teal }")
    assert "Give the study a `date`" in project.build().stderr
    bundle = unpack(project, tmp_path / "bundle")
    table = list(csv.reader(io.StringIO(bundle.read("data/slump.csv"))))
    assert table[1][:2] == ["4", "'=M1"]
    bundle.build()
    assert bundle.json("results.json") == project.json("results.json")
    assert "teal" in bundle.read("reports/cubes/report.html")
    bundle.study(data="data/slump.extract.json", responses={}, response="Slump", predictors=["Technician"])
    assert "holds only the columns that its study used" in bundle.run().stderr


def test_it_pins_the_libraries_in_use(bundled):
    pins = members(bundled.report / "bundle.zip")["requirements.txt"].decode().split()
    assert {f"{name}=={version(name)}" for name in ("numpy", "snakemake", "markupsafe", "brotli")} < set(pins)


def test_roc_validator_accepts_it(full, tmp_path):
    validate = [require("rocrate-validator"), "--no-interactive", "validate", "--offline", "--no-paging"]
    validate += ["--cache-path", tmp_path / "cache", "--profile-identifier", "ro-crate-1.1"]
    bundle = unpack(full, tmp_path / "crate")
    done = command(*validate, bundle.folder)
    assert done.returncode == 0, done.stdout + done.stderr
    (bundle / "published/report.pdf").unlink()
    assert command(*validate, bundle.folder).returncode


@pytest.mark.parametrize(
    "name", ["data/cubes.csv", "data/cubes.extract.json", "config/studies/cubes.yaml", "requirements.txt"]
)
def test_an_edit_beside_the_report_is_caught_even_with_fresh_hashes(bundled, tmp_path, name):
    contents = members(bundled.report / "bundle.zip")
    old, new = contents[name], contents[name].replace(b"7", b"8")
    contents[name] = new
    assert f"{name}: was changed" in verify_path(zipped(tmp_path / "a.zip", contents)).altered[0]
    crate = contents["ro-crate-metadata.json"]
    contents["ro-crate-metadata.json"] = crate.replace(sha256(old).encode(), sha256(new).encode())
    folder = shutil.copytree(bundled.report, tmp_path / "folder")
    audit = json.loads((folder / "audit.json").read_bytes())
    audit["outputs"]["bundle.zip"] = sha256(zipped(folder / "bundle.zip", contents).read_bytes())
    (folder / "audit.json").write_text(json.dumps(audit))
    assert verify_path(folder).altered == [f"bundle.zip: {name}: does not follow from audit.json"]


def test_a_damaged_zip_or_a_path_that_leaves_it_is_an_alteration(bundled, tmp_path):
    (tmp_path / "cut.zip").write_bytes((bundled.report / "bundle.zip").read_bytes()[:5000])
    assert "cannot be unpacked" in verify_path(tmp_path / "cut.zip").altered[0]
    assert "does not lead" in verify_path(zipped(tmp_path / "out.zip", {"../escaped": b""})).altered[0]


def test_a_zip_past_the_limit_is_refused_before_it_is_unpacked(bundled, monkeypatch):
    monkeypatch.setattr("adequa.verification.unpacking.MOST_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        verify_path(bundled.report / "bundle.zip")


def test_a_report_folder_that_someone_zipped_verifies(plain, tmp_path):
    archive = shutil.make_archive(tmp_path / "report", "zip", plain / "reports", "cubes")
    assert verify_path(tmp_path / archive).altered == []
