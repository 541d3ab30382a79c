"""audit.json, what it must not give away, and the same bytes from the same inputs."""

import getpass
import io
import json
import re
import runpy
import shutil
import socket
import sys
import zipfile
from contextlib import chdir

import jsonschema
import pypdf
import pytest
import yaml
from programs import require
from projects import ADEQUA, CHECKOUT, EVERY_FORMAT, Project, command, cubes, git, hashes

from adequa.audit.environment import Git, git_state


def schema(name):
    return json.loads((CHECKOUT / f"workflow/schemas/{name}.schema.json").read_bytes())


def contents(name, content):
    """The file and all that is packed inside it."""
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from contents(f"{name}/{member}", archive.read(member))
    elif content.startswith(b"%PDF"):
        pdf = pypdf.PdfReader(io.BytesIO(content))
        yield name, str(pdf.metadata) + "".join(page.extract_text() for page in pdf.pages)
        yield from ((f"{name}/{key}", own[0].decode()) for key, own in pdf.attachments.items())
    elif not name.endswith(".png"):
        yield name, re.sub(r"base64,[^\"')]*", "", content.decode(errors="replace"))


def test_it_hashes_every_input_and_output(full):
    audit, files = full.json("audit.json"), hashes(full.folder)
    inputs = ("config/studies/cubes.yaml", "config/config.yaml", "data/cubes.csv")
    assert audit["inputs"] == {name: files[name] for name in inputs}
    unlisted = {name: files[f"reports/cubes/{name}"] for name in ("audit.json", ".gitattributes")}
    assert audit["outputs"] | unlisted == hashes(full.report)


def test_each_value_is_marked_as_declared_or_default(full):
    resolved = full.json("audit.json")["resolved"]
    assert resolved["criteria.ser"] == {"value": 2, "origin": "declared"}
    assert resolved["criteria.r2"] == {"value": 0.9, "origin": "default"}
    assert resolved["term_alpha"] == {"value": 0.05, "origin": "default"}
    assert resolved["formats"]["origin"] == "declared"


def test_nothing_published_names_an_unused_column_the_user_or_the_machine(full):
    private = ["confidential", "Technician", str(full.folder), str(CHECKOUT), sys.prefix]
    names = [name for name in (getpass.getuser(), socket.gethostname()) if len(name) > 4]
    for path in hashes(full / "reports"):
        for name, text in contents(path, (full / "reports" / path).read_bytes()):
            assert not [word for word in private if word in text], name
            assert not [word for word in names if re.search(rf"\b{re.escape(word)}\b", text)], name


def test_no_file_holds_anything_of_a_row_that_where_removed(tmp_path):
    keys = {
        "where": "Client == 'ours'",
        "exclude": [{"row": 7, "reason": "honeycombed"}, {"row": 26, "reason": "wet"}],
    }
    project = Project.make(tmp_path, EVERY_FORMAT, **keys)
    header, *rows = cubes().splitlines()
    others = [
        "SECRET1,a,1771.5,3999,98.7654,1,RIVAL",
        "SECRET2,a,cracked?,3999,98.7654,1,RIVAL",
        "SECRET3,a,1,2,3,4,",
    ]
    project.write(
        "data/cubes.csv", "\n".join([f"{header},Client", *(f"{row},ours" for row in rows), *others])
    )
    assert "Your data is in audit.json, tables/, workings.xlsx and bundle.zip." in project.build().stdout
    texts = {
        name: text
        for path in hashes(project.report)
        for name, text in contents(path, (project.report / path).read_bytes())
    }
    assert "report.pdf/audit.json" in texts
    assert "bundle.zip/published/workings.xlsx/xl/sharedStrings.xml" in texts
    for name, text in texts.items():
        assert not re.search(r"SECRET|RIVAL|cracked\?|\b1771\.5\b|\b98\.7654\b", text), name
    assert "removed 3 rows" in texts["report.html"]
    data = project.json("audit.json")["data"][""]
    assert (data["filtered"]["count"], 7 in data["rows"]) == (3, True)
    assert command(*ADEQUA, "verify", project.report).returncode == 0
    shutil.unpack_archive(project.report / "bundle.zip", tmp_path / "bundle")
    bundle = Project(tmp_path / "bundle")
    bundle.build("--", "--config", "formats=[html]")
    assert bundle.json("results.json") == project.json("results.json")
    assert "holds only the rows that meet" in bundle.run("--", "--config", "where=Water > 0").stderr


def test_the_same_bytes_in_another_folder_time_zone_locale_and_core_count(full, tmp_path):
    other = Project(tmp_path / "else where's")
    for path in ("config/config.yaml", "config/studies/cubes.yaml", "data/cubes.csv"):
        other.write(path, full.read(path))
    env = {"TZ": "Pacific/Kiritimati", "LC_ALL": "C", "PYTHONHASHSEED": "7", "OPENBLAS_NUM_THREADS": "2"}
    other.build("--cores", "1", env=env)
    assert hashes(other / "reports") == hashes(full / "reports")


def test_the_pdf_carries_the_results_the_record_and_on_every_page_the_fingerprint(full):
    pdf, audit = pypdf.PdfReader(full.report / "report.pdf"), full.json("audit.json")
    assert pdf.attachments["results.json"] == [(full.report / "results.json").read_bytes()]
    attached = json.loads(pdf.attachments["audit.json"][0])
    assert attached["data"] == {}
    assert attached | {key: audit[key] for key in ("outputs", "system", "requirements", "data")} == audit
    assert all(audit["fingerprint"] in page.extract_text() for page in pdf.pages)


def test_the_date_comes_from_the_environment_and_verifying_does_not_need_it(tmp_path):
    project = Project.make(tmp_path, ["html", "pdf"])
    project.build(env={"SOURCE_DATE_EPOCH": "1700000000"})
    assert "2023-11-14" in project.read("reports/cubes/report.html")
    assert command(*ADEQUA, "verify", project.report).stdout.startswith("Reproduced: ")


def test_verapdf_accepts_the_pdf_as_pdf_a_3(full):
    done = command(require("verapdf"), "--flavour", "3b", full.report / "report.pdf")
    assert 'isCompliant="true"' in done.stdout, done.stdout


def test_the_commit_is_recorded_and_our_own_outputs_do_not_make_it_dirty(tmp_path):
    require("git")
    project = Project.make(tmp_path / "project")
    git(tmp_path, "init")
    git(tmp_path, "commit", "--allow-empty", "-m", "A repository that only encloses the project")
    with chdir(project.folder):
        assert git_state() is None
        git(tmp_path, "add", ".")
        git(tmp_path, "commit", "-m", "Add the study")
        commit = git(tmp_path, "rev-parse", "HEAD")
        project.build()
        assert project.json("audit.json")["git"] == {"commit": commit, "dirty": False}
        project.study(alpha=0.01)
        assert git_state() == Git(commit, dirty=True)


def test_the_published_schemas_are_current():
    for name, text in runpy.run_path(str(CHECKOUT / "tools/schemas.py"))["schemas"]().items():
        assert json.loads(text) == schema(name.partition(".")[0]), "Run: python tools/schemas.py"


def test_the_schemas_accept_our_files_and_refuse_a_misspelt_key(full):
    for name in ("results", "audit"):
        jsonschema.validate(full.json(f"{name}.json"), schema(name))
    for path in (CHECKOUT / "config").rglob("*.yaml"):
        jsonschema.validate(
            json.loads(json.dumps(yaml.safe_load(path.read_bytes()), default=str)), schema("study")
        )
    for keys in ({"predicters": ["a"]}, {"alpha": 5}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(keys, schema("study"))


def test_with_several_responses_only_an_undeclared_alpha_is_called_a_default(tmp_path):
    project = Project.make(tmp_path, responses={"strength": {"alpha": 0.01}, "slump": {"response": "Slump"}})
    project.build()
    phrases = ("declared in the study", "used by default")
    said = {
        folder: [phrase in project.read(f"reports/cubes/{folder}/report.html") for phrase in phrases]
        for folder in ("strength", "slump", ".")
    }
    assert said == {"strength": [True, False], "slump": [False, True], ".": [True, True]}
