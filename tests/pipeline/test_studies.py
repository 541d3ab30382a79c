"""Finding and loading studies, and the hashes that say what a stage was made from."""

import sys
from pathlib import Path

import grimp
import msgspec
import pytest
from projects import cubes

from adequa.errors import InputError
from adequa.pipeline import hashes, layout
from adequa.pipeline.layout import study_files, study_path
from adequa.pipeline.studies import read_study
from adequa.study.schema import Study


def load(name="cubes", **overrides):
    return read_study(Path(), study_path(Path(), name), overrides)


def both_hashes():
    return hashes.analysis_hash(load()), hashes.files_hash(load())


@pytest.mark.parametrize(
    ("keys", "analysed_again"),
    [({"alpha": 0.01}, True), ({"where": "Water > 160"}, True), ({"author": "A"}, False)],
)
def test_a_key_reaches_the_analysis_only_if_it_bears_on_the_numbers(project, keys, analysed_again):
    before = both_hashes()
    project.study(**keys)
    assert [old != new for old, new in zip(before, both_hashes(), strict=True)] == [analysed_again, True]


def test_a_style_sheet_bears_on_the_report_alone(project):
    project.study(css="config/house.css")
    project.write("config/house.css", "p { color: red }")
    before = both_hashes()
    project.write("config/house.css", "p { color: blue }")
    assert [old != new for old, new in zip(before, both_hashes(), strict=True)] == [False, True]


def test_no_stage_before_the_report_reads_a_presentation_key():
    assert set(hashes.PRESENTATION) < set(Study.__struct_fields__)
    for folder in ("ingest", "fitting", "validation"):
        for path in (layout.PACKAGE / folder).rglob("*.py"):
            code = path.read_text(encoding="utf-8")
            assert not [key for key in hashes.PRESENTATION if f"study.{key}" in code], path


def test_no_stage_imports_the_code_that_its_hash_leaves_out():
    graph = grimp.build_graph("adequa", cache_dir=None, exclude_type_checking_imports=True)
    graph.remove_import(importer="adequa", imported="adequa.api")  # lazy
    later = list(hashes.OWN_PACKAGE.values())
    for stage in hashes.OWN_PACKAGE:
        assert (layout.PACKAGE / later.pop(0)).is_dir()
        lines = (layout.SNAKEFILE.parent / f"scripts/{stage}.py").read_text().splitlines()
        direct = {line.split()[1] for line in lines if line.startswith("from adequa")}
        used = direct.union(*map(graph.find_upstream_modules, direct))
        assert [name for name in used if f"{name}.".split(".")[1] in later] == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot hold such files")
@pytest.mark.parametrize("name", ["a{b}", "index.html", "con", "two\nlines", "\udcff"])
def test_a_name_that_cannot_name_a_folder_is_refused_alone(project, name):
    project.study(name)
    with pytest.raises(InputError, match="Rename the file"):
        load(name)
    assert load().file.name == "cubes"


def test_two_files_may_not_share_a_report_folder(project):
    project.write("config/studies/cubes.yml", project.read("config/studies/cubes.yaml"))
    with pytest.raises(InputError, match="share one with 'cubes'"):
        load()


def test_hidden_files_and_notes_are_not_studies(project):
    for name in ("._cubes.yaml", "~$cubes.yaml", "cubes.yaml~", "notes.txt"):
        project.write(f"config/studies/{name}", "\0")
    assert [path.name for path in study_files(project.folder)] == ["cubes.yaml"]


def test_a_missing_style_sheet_is_refused_with_its_key(project):
    project.study(css="config/house.css")
    with pytest.raises(InputError, match=r"config/house\.css cannot be read") as refused:
        load().sources()
    assert refused.value.key == "css"


def test_files_outside_the_project_go_by_their_names_alone(project, tmp_path):
    for folder, seed in (("alice", 1), ("bob", 2)):
        project.write(f"../{folder}/lab.csv", cubes(seed))
    project.write("../dave/house.css", "")
    project.write("config/config.yaml", f"data: {tmp_path}/carol/overruled.csv")
    responses = {"a": {"data": str(tmp_path / "alice/lab.csv")}, "b": {"data": {"file": "../bob/lab.csv"}}}
    project.study(responses=responses)
    study = load(css=str(tmp_path / "dave/house.css"))
    sources = study.sources()
    assert list(study.tables) == ["lab.csv", "2/lab.csv"]
    assert sources.inputs["lab.csv"] != sources.inputs["2/lab.csv"]
    published = msgspec.json.encode(sources).decode()
    assert not [word for word in ("alice", "bob", "carol", "dave", tmp_path.name) if word in published]


def test_overrides_win_over_the_study_and_each_response(project):
    project.study(alpha=0.1, criteria={"ser": 2}, responses={"a": {}, "b": {"alpha": 0.2}})
    parts = load(alpha=0.01, criteria={"r2": "0.8"}).file.parts.values()
    assert {(own.alpha, own.criteria.r2, own.criteria.ser) for own in parts} == {(0.01, 0.8, 2)}
    with pytest.raises(InputError, match=r"--config.*Did you mean 'alpha'") as refused:
        load(alfa=0.01)
    assert refused.value.key == "alfa"
