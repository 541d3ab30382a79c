import sys

import grimp
import msgspec
import pytest
from projects import cubes

from adequa.pipeline import layout, signatures
from adequa.pipeline.planning import plan_all
from adequa.pipeline.prepare import prepared_project
from adequa.pipeline.rules import Studies
from adequa.pipeline.state import Fault, Plan
from adequa.study.schema import Study


def changed_stages(before):
    return [stage for stage, own in plan_all()["cubes"].signatures.items() if own != before.signatures[stage]]


@pytest.mark.parametrize(
    ("keys", "first"),
    [({"alpha": 0.01}, "ingest"), ({"where": "Water > 160"}, "ingest"), ({"author": "A"}, "report")],
)
def test_a_key_reaches_every_stage_from_the_first_that_reads_it(project, keys, first):
    before = plan_all()["cubes"]
    project.study(**keys)
    assert changed_stages(before) == list(layout.STAGES[layout.STAGES.index(first) :])


def test_a_style_sheet_and_the_date_are_inputs_of_the_report(project, monkeypatch):
    project.study(css="config/house.css")
    project.write("config/house.css", "p { color: red }")
    before = plan_all()["cubes"]
    project.write("config/house.css", "p { color: blue }")
    assert changed_stages(before) == ["report"]
    before = plan_all()["cubes"]
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    assert changed_stages(before) == ["report"]
    assert plan_all()["cubes"].sources.date == "1970-01-02"


def test_no_stage_before_the_report_reads_a_presentation_key():
    assert set(signatures.PRESENTATION) < set(Study.__struct_fields__)
    for folder in ("ingest", "fitting", "validation"):
        for path in (layout.PACKAGE / folder).rglob("*.py"):
            code = path.read_text(encoding="utf-8")
            assert not [key for key in signatures.PRESENTATION if f"study.{key}" in code], path


def test_each_stages_signature_covers_all_the_code_that_it_imports():
    graph = grimp.build_graph("adequa", cache_dir=None, exclude_type_checking_imports=True)
    # These carry files and names about, and compute nothing.
    frame = (
        "adequa.pipeline.faults",
        "adequa.pipeline.state",
        "adequa.audit.hashing",
        "adequa.audit.sources",
    )
    for module in frame:
        graph.remove_module(module)
    graph.remove_import(importer="adequa", imported="adequa.api")  # lazy
    covered = []
    for stage in layout.STAGES:
        covered += [f"adequa.{part.removesuffix('.py').replace('/', '.')}" for part in signatures.CODE[stage]]
        lines = layout.script(stage).read_text().splitlines()
        direct = {line.split()[1] for line in lines if line.startswith("from adequa")} - set(frame)
        used = direct.union(*map(graph.find_upstream_modules, direct)) - {"adequa"}
        assert [name for name in used if not f"{name}.".startswith(tuple(f"{c}." for c in covered))] == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot hold such files")
@pytest.mark.parametrize("name", ["a{b}", "index.html", "_edited", "two\nlines", "dot.", "\udcff"])
def test_a_name_that_cannot_name_a_folder_is_refused_alone(project, name):
    project.study(name)
    plans = plan_all()
    assert "Rename" in plans[name].message
    assert isinstance(plans["cubes"], Plan)


def test_two_files_may_not_share_a_report_folder(project):
    project.write("config/studies/cubes.yml", project.read("config/studies/cubes.yaml"))
    assert "share a report folder" in plan_all()["cubes"].message


def test_hidden_files_and_notes_are_not_studies(project):
    for name in ("._cubes.yaml", "~$cubes.yaml", "cubes.yaml~", "notes.txt"):
        project.write(f"config/studies/{name}", "\0")
    assert list(plan_all()) == ["cubes"]


def test_a_missing_table_is_named_with_its_nearest_neighbour(project):
    project.study(data="data/cubs.csv")
    fault = plan_all()["cubes"]
    assert isinstance(fault, Fault)
    assert all(
        word in fault.message for word in ("cubes.yaml", "data/cubs.csv", "Did you mean 'data/cubes.csv'")
    )


def test_files_outside_the_project_go_by_their_names_alone(project, tmp_path):
    for folder, seed in (("alice", 1), ("bob", 2)):
        project.write(f"../{folder}/lab.csv", cubes(seed))
    project.write("config/config.yaml", f"data: {tmp_path}/carol/overruled.csv")
    responses = {"a": {"data": str(tmp_path / "alice/lab.csv")}, "b": {"data": {"file": "../bob/lab.csv"}}}
    project.study(responses=responses)
    plan = plan_all()["cubes"]
    assert list(plan.tables) == ["lab.csv", "2/lab.csv"]
    assert plan.sources.inputs["lab.csv"] != plan.sources.inputs["2/lab.csv"]
    published = msgspec.json.encode(plan.sources).decode()
    assert not [word for word in ("alice", "bob", "carol", tmp_path.name) if word in published]


def test_resources_follow_the_tables_size_and_the_attempt(project):
    class Wildcards:
        study = "cubes"

    def memory(attempt):
        with prepared_project():
            return Studies(in_charge=False, dry_run=False).memory_mb("fit")(Wildcards, attempt)

    small = memory(1)
    project.write("data/cubes.csv", "0" * 50_000_000)
    assert memory(1) >= small + 1000
    assert memory(2) == 2 * memory(1)
