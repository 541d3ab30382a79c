"""Lattices are built here from their definition (Scheffé 1958), and must be found in any guise."""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from lab_files import asked, extracted, observed, proposed, workbook

from adequa.analysis import analyse
from adequa.ingest.extract import extract_file
from adequa.ingest.tidy import tidy
from adequa.study.columns import study_needs
from adequa.study.load import load_study

ROOT = Path(__file__).parents[2]
REAL = ["Woda", "Cement", "Popiół", "Piasek", "Żwir"]
PSEUDO = ["X1", "X2", "X3", "X4", "X5"]
VERTICES = np.array(
    [
        [0.57, 0.95, 0.05, 2.1, 3.6],
        [0.45, 0.90, 0.10, 1.2, 2.6],
        [0.52, 0.85, 0.15, 1.6, 4.0],
        [0.60, 0.80, 0.20, 2.3, 3.0],
        [0.66, 0.75, 0.25, 1.1, 2.2],
    ]
)
DEPENDENT = np.column_stack([VERTICES[:, :4], 2 * VERTICES[:, 3]])


def lattice(count, seed=0):
    """The blends, with as many controls after them as the lattice has points, and a result for each."""
    random, corners = np.random.default_rng(seed), np.eye(count)
    points = [*corners, *((one + other) / 2 for one, other in combinations(corners, 2))]
    blends = np.array([*points, *random.dirichlet(np.full(count, 2), len(points))])
    return blends, random.uniform(18, 32, len(blends)).round(2)


def sheet(tmp_path, names, *columns):
    rows = np.column_stack(columns).astype(float).round(3).tolist()
    return workbook(tmp_path, [[*names, "Strength"], *rows])


def quadratic(path):
    keys = proposed(path)
    assert keys.pop("detail") == ["scheffe-quadratic"]
    keys["models"] = {"quadratic": keys["models"]["scheffe-quadratic"]}
    return analyse("lab", *extracted(path, **keys)).results.models["quadratic"]


@pytest.mark.parametrize("names", [REAL, PSEUDO, PSEUDO + REAL])
def test_a_lattice_in_real_or_pseudo_components(tmp_path, names):
    blends, results = lattice(5)
    columns = [blends] * ("X1" in names) + [blends @ VERTICES] * ("Woda" in names)
    model = quadratic(sheet(tmp_path, names, *columns, results))
    first, second, both = results[[0, 1, 5]]
    assert model.coefficients["X1"].estimate == pytest.approx(first)
    assert model.coefficients["X1*X2"].estimate == pytest.approx(4 * both - 2 * first - 2 * second)
    assert model.control.n == 15


@pytest.mark.parametrize("seed", range(5))
def test_the_vertices_are_found_in_any_order_and_without_the_unit_part(tmp_path, seed):
    blends, results = lattice(4, seed)
    corners, order = VERTICES[:4, [0, 3, 4]], np.random.default_rng(seed).permutation(20)
    path = sheet(tmp_path, ["a/c", "arena", "grava"], (blends @ corners)[order], results[order])
    found = proposed(path)["models"]["scheffe-quadratic"]["vertices"]
    assert sorted(found) == sorted([*corner, 1] for corner in corners.tolist())
    assert sorted(observed(path, "Strength").control.response) == sorted(results[10:])


def test_a_lattice_in_ratios_at_three_ages_has_age_as_its_process(tmp_path):
    blends, results = lattice(4)
    mixes = (blends @ VERTICES[:4, [0, 3, 4]]).round(3).tolist()
    rows = [
        [
            f"P{at}",
            water,
            f"1:{sand:g}:{stone:g}",
            *(round(result * age / (4 + age), 2) for age in (7, 14, 28)),
        ]
        for at, ((water, sand, stone), result) in enumerate(zip(mixes, results, strict=True))
    ]
    path = workbook(
        tmp_path, [["Strength"], [], ["Point", "w/c", "Mix", "7 days", "14 days", "28 days"], *rows]
    )
    model = proposed(path)["models"]["scheffe-quadratic"]
    assert (model["process"], model["vertices"][1]) == (["Age (days)"], [0.45, 1, 1.2, 2.6])
    dataset = observed(path, "Strength")
    assert (dataset.fitted.n, dataset.control.n) == (30, 30)


def test_dependent_vertices_use_the_pseudo_components_or_else_what_varies(tmp_path):
    blends, results = lattice(5)
    assert (
        proposed(sheet(tmp_path, PSEUDO + REAL, blends, blends @ DEPENDENT, results))["predictors"] == PSEUDO
    )
    path = sheet(tmp_path, REAL, blends @ DEPENDENT, results)
    found = proposed(path)
    assert (len(found["predictors"]), found.get("models")) == (3, None)
    assert observed(path, "Strength").control.n == 15


def test_a_centroid_design_and_a_finer_lattice_have_no_controls(tmp_path):
    centroid = [np.array(own) / sum(own) for own in product([0, 1], repeat=4) if any(own)]
    finer = [np.array(own) / 4 for own in product(range(5), repeat=3) if sum(own) == 4]
    for blends in (centroid, finer):
        found = proposed(sheet(tmp_path, PSEUDO[: len(blends[0])], blends, lattice(5)[1][:15]))
        assert ("control" in found, "scheffe-quadratic" in found["models"]) == (False, True)


def test_a_factorial_is_no_lattice_and_the_share_is_kept(tmp_path):
    ash, fume = np.array(list(product([0, 10, 20], [0, 5, 10]))).T
    names = ["Cement (kg)", "Ash (kg)", "Ash (%)", "Fume (%)"]
    found = proposed(sheet(tmp_path, names, 4 * (100 - ash - fume), 4 * ash, ash, fume, lattice(5)[1][:9]))
    assert (found["predictors"], found.get("models"), found.get("control")) == (names[2:], None, None)


def test_actual_settings_are_kept_beside_coded_ones(tmp_path):
    coded = np.array(
        [*product([-1, 1], repeat=2), *(1.414 * np.eye(2)), *(-1.414 * np.eye(2)), *[[0, 0]] * 4]
    )
    actual = coded * [0.05, 5] + [0.45, 10]
    found = proposed(sheet(tmp_path, ["x1", "x2", "Verhältnis", "Anteil"], coded, actual, lattice(5)[1][:12]))
    assert (found["predictors"], found.get("replicates")) == (["Verhältnis", "Anteil"], None)


@pytest.mark.parametrize(("name", "count"), [("lattice-sheets", 15), ("replacement", 24)])
def test_init_finds_the_observations_of_the_example_theses(name, count):
    study = load_study(ROOT / f"config/studies/{name}.yaml", ROOT).study
    path = ROOT / study.data_source.file
    written = tidy(extract_file(path, study.data_source, study_needs(study)), study).fitted
    found = observed(path, "Compressive strength").fitted
    assert (found.n, list(found.columns.numbers)) == (count, study.predictors)
    assert found.response.tolist() == written.response.tolist()


def test_a_gap_in_a_pseudo_component_leaves_the_real_ones_the_predictors(tmp_path):
    book = openpyxl.load_workbook(ROOT / "data/lattice-sheets-simulated.xlsx")
    book["Mix ratios"]["B5"] = None
    book.save(tmp_path / "gap.xlsx")
    assert asked(tmp_path / "gap.xlsx", "Compressive strength") == {"roles": ["X1"]}
    named = "X2,X3,X4,X5,Water,Cement,Ash,Sand,Granite"
    found = observed(tmp_path / "gap.xlsx", "Compressive strength", predictors=named).fitted
    assert list(found.columns.numbers) == ["Water", "Cement", "Ash", "Sand", "Granite"]


def test_a_lattice_that_lacks_a_mix_is_not_taken_for_a_smaller_one(tmp_path):
    blends, results = (np.delete(own, 8, axis=0) for own in lattice(5))
    assert "control" not in proposed(sheet(tmp_path, REAL, blends @ VERTICES, results))


def test_the_batch_masses_of_a_lattice_are_no_further_settings(tmp_path):
    blends, results = lattice(5)
    mixes = blends @ VERTICES
    masses = 30 * mixes[:, [0, 3]] / mixes.sum(axis=1, keepdims=True)
    assert (
        proposed(sheet(tmp_path, [*REAL, "Water (kg)", "Sand (kg)"], mixes, masses, results))["predictors"]
        == REAL
    )


@pytest.mark.parametrize(
    ("name", "levels", "baseline"),
    [
        ("Fly ash (%)", [0, 10, 20, 30], "`Fly ash (%)` == 0"),
        ("Fly ash (%)", [5, 10, 20, 30], None),
        ("Temperature (°C)", [0, 10, 20, 30], None),
    ],
)
def test_the_mix_without_the_addition_is_the_baseline(tmp_path, name, levels, baseline):
    settings = np.array(list(product(levels, (7, 14, 28))))
    strengths = 20 + np.log(settings[:, 1]) + np.random.default_rng(0).normal(0, 1, len(settings))
    assert proposed(sheet(tmp_path, [name, "Age (days)"], settings, strengths)).get("baseline") == baseline
