"""A study of several files: each is an input of the workflow, and is in the record and the bundle."""

import json
import shutil

import numpy as np
from projects import ADEQUA, Project, command


def test_every_file_counts_from_init_to_the_bundle(tmp_path):
    random, project = np.random.default_rng(3), Project(tmp_path / "project")
    mixes = {f"M{count}": own for count, own in enumerate([0, 5, 10, 15, 20, 25])}
    tables = {"mixes": "Mix,Ash (%)\n" + "".join(f"{mix},{ash}\n" for mix, ash in mixes.items())}
    for age in (7, 14, 28):
        rows = (
            f"{mix},{20 + 5 * np.log(age) - ash / 4 + random.normal(0, 0.3):.1f}\n"
            for mix, ash in mixes.items()
        )
        tables[f"{age} days"] = "Mix,Strength\n" + "".join(rows)
    for name, text in tables.items():
        (tmp_path / f"{name}.csv").write_text(text)
    paths = [tmp_path / f"{name}.csv" for name in tables]
    options = ["--response", "Strength", "--name", "ash", "--directory", project.folder]
    assert command(*ADEQUA, "init", *paths, *options).returncode == 0
    study = project.folder / "config/studies/ash.yaml"
    text = study.read_text().replace("[html, pdf, docx]", "[html, xlsx, bundle]")
    study.write_text(text.replace("data/mixes.csv", str(paths[0])))  # a file outside the project
    project.build()

    record = project.read("reports/ash/audit.json")
    assert {"mixes.csv", "data/7 days.csv", "data/14 days.csv", "data/28 days.csv"} < set(
        json.loads(record)["inputs"]
    )
    assert str(tmp_path) not in str(record)
    assert "column B of mixes.csv" in str(project.read("reports/ash/report.html"))
    assert command(*ADEQUA, "verify", project.folder / "reports/ash").returncode == 0
    shutil.unpack_archive(project.folder / "reports/ash/bundle.zip", tmp_path / "bundle")
    (bundle := Project(tmp_path / "bundle")).build()
    assert bundle.read("reports/ash/results.json") == project.read("reports/ash/results.json")

    paths[0].write_text(tables["mixes"].replace(",25", ",30"))
    project.build()
    assert json.loads(project.read("reports/ash/results.json"))["predictors"]["Ash (%)"]["max"] == 30
