"""The mixes of each kind of design, and what the plan says that they can show."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from lab_sheets import CUBE, LATTICE, PLANT, analysed, fill, peak, planned, rows_of
from planning import SIZES, exact_mean_variance
from scipy import optimize, stats

from adequa.planning import protocol
from adequa.planning.design import plan
from adequa.planning.request import Request, Vary

SHARES = (Vary("a", "50", "80"), Vary("b", "0", "40", "5"), Vary("c", "5", "30"))


def designed(project, **fields):
    return plan(Request("trial", ("y",), **fields), project)


def mixes(design, *sets):
    return np.array(
        [own for own, kind in zip(design.plan.mixes.values(), design.sets, strict=True) if kind in sets]
    )


def test_the_exact_calculation_gives_a_known_value():
    # One predictor at −1, 0, 0, 1: the variance is (1 − x² + 2x⁴)/2, whose mean is 8/15.
    assert exact_mean_variance([[-1], [0], [0], [1]]) == pytest.approx(8 / 15)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(("k", "runs", "reference"), [own for own in SIZES if own[2]])
def test_it_predicts_as_well_as_algdesign(tmp_path, k, runs, reference, seed):
    design = designed(tmp_path, vary=CUBE[:k], runs=runs, repeats=0, seed=seed)
    exact = exact_mean_variance(mixes(design, "run"))
    assert exact <= reference
    assert design.outlook.planned.mean_variance == pytest.approx(exact, rel=0.005)


@pytest.mark.parametrize(("k", "kind"), [(3, "box-behnken"), (4, "central-composite"), (6, "box-behnken")])
def test_it_predicts_better_than_a_named_design_of_its_size(tmp_path, k, kind):
    named = mixes(designed(tmp_path, vary=CUBE[:k], kind=kind), "run", "repeat")
    optimal = mixes(designed(tmp_path, vary=CUBE[:k], runs=len(named), repeats=0), "run")
    assert exact_mean_variance(optimal) < exact_mean_variance(named)


def test_it_is_as_good_as_the_best_of_all_designs_on_a_coarse_grid(tmp_path):
    grid = list(itertools.product((-1, 0, 1), repeat=2))
    designs = [own for own in itertools.combinations_with_replacement(grid, 7) if len(set(own)) > 5]
    terms = [np.array([[1, a, b, a * b, a * a, b * b] for a, b in own]) for own in designs]
    sound = [own for own, rows in zip(designs, terms, strict=True) if np.linalg.matrix_rank(rows) == 6]
    vary = tuple(Vary(name, "-1", "1", "1") for name in "ab")
    found = mixes(designed(tmp_path, vary=vary, runs=7), "run")
    assert exact_mean_variance(found) == pytest.approx(min(map(exact_mean_variance, sound)))


def test_a_mixture_is_optimal_over_the_simplex(tmp_path):
    """Dirichlet's integral: the mean of a product of powers of three shares is 2 Π p! / (2 + Σ p)!."""
    powers = np.array([own for own in itertools.product((0, 1), repeat=3) if 0 < sum(own) < 3])
    means = np.array(
        [
            [
                Fraction(2 * math.prod(map(math.factorial, a + b)), math.factorial(2 + sum(a + b)))
                for a in powers
            ]
            for b in powers
        ],
        float,
    )

    def exact(design):
        terms = np.prod((mixes(design, "run", "repeat") / 100)[:, None] ** powers, axis=2)
        return np.trace(np.linalg.solve(terms.T @ terms, means))

    optimal = designed(tmp_path, parts="a,b,c", runs=12, repeats=0)
    assert optimal.outlook.planned.mean_variance == pytest.approx(exact(optimal), rel=0.005)
    assert exact(optimal) < exact(designed(tmp_path, parts="a,b,c", kind="lattice"))


def test_a_narrow_region_is_averaged_evenly(tmp_path):
    """An eighth of the square, which a random walk fills. The reference is a fine grid."""
    design = designed(tmp_path, vary=CUBE[:2], where=("a + b <= -1",))
    a, b = np.mgrid[-1:0:600j, -1:0:600j].reshape(2, -1)
    grid, runs = (
        np.array([x**0, x, y, x * y, x * x, y * y]).T
        for x, y in ((a[a + b <= -1], b[a + b <= -1]), mixes(design, "run", "repeat").T)
    )
    exact = np.trace(np.linalg.solve(runs.T @ runs, grid.T @ grid / len(grid)))
    assert design.outlook.planned.mean_variance == pytest.approx(exact, rel=0.02)
    assert {(-1, -1), (-1, 0), (0, -1)} <= set(map(tuple, mixes(design, "run").round(0)))


@settings(max_examples=8)
@given(
    low=st.integers(-500, 500),
    steps=st.integers(8, 60),
    step=st.sampled_from([0.05, 0.5, 2.5]),
    cut=st.floats(0.4, 0.9),
)
def test_every_mix_is_within_the_limits_and_can_be_weighed(tmp_path_factory, low, steps, step, cut):
    high = round(low + steps * step, 2)
    vary = (Vary("x", str(low), str(high), str(step)), Vary("w/c", "0.4", "0.6"))
    limit = f"(x - {low}) / {high - low} + (`w/c` - 0.4) / 0.2 <= {2 * cut}"
    design = designed(tmp_path_factory.getbasetemp(), vary=vary, where=(limit,))
    x, ratio = mixes(design, "run", "repeat", "control").T
    assert x.min() >= low and x.max() <= high and ratio.min() >= 0.4 and ratio.max() <= 0.6
    assert np.allclose((x - low) / step, np.round((x - low) / step)) and np.allclose(ratio, ratio.round(2))
    assert ((x - low) / (high - low) + (ratio - 0.4) / 0.2).max() <= 2 * cut + 1e-9


@pytest.mark.parametrize("fields", [{"parts": "a,b,c"}, {"where": ("a + b + c == 100",)}])
def test_the_parts_of_a_mixture_keep_their_limits_steps_and_total(tmp_path, fields):
    found = mixes(designed(tmp_path, vary=SHARES, **fields), "run", "repeat", "control")
    assert set(found.sum(1)) == {100} and not (found[:, 1] % 5).any()
    assert (found.min(0).tolist(), found.max(0).tolist()) == ([50, 0, 5], [80, 40, 30])


def test_repeats_and_controls_come_on_top_in_a_random_order(tmp_path):
    design = designed(tmp_path, vary=PLANT, runs=9)
    runs, repeats, controls = (set(map(tuple, mixes(design, kind))) for kind in ("run", "repeat", "control"))
    assert [design.sets.count(kind) for kind in ("run", "repeat", "control")] == [9, 4, 6]
    assert repeats <= runs and len(controls - runs) == 6
    assert len(list(itertools.groupby(design.sets))) > 5
    coded = mixes(design, "run", "control") / [120, 60]
    gaps = np.linalg.norm(mixes(design, "control")[:, None] / [120, 60] - coded, axis=2)
    assert gaps[gaps > 0].min() > 0.2


def test_the_sheet_has_real_and_pseudo_components_and_a_cell_for_each_specimen_and_age(tmp_path):
    fields = {"responses": ("Strength (MPa)",), "once": ("Slump",), "specimens": 2, "ages": "28, 7"}
    planned(tmp_path, kind="lattice", **LATTICE, **fields)
    rows = rows_of(tmp_path / "data/trial.xlsx")
    assert list(rows[0]) == [
        *("Mix", "Set", "X1", "X2", "X3", "water", "cement", "sand", "Age (days)"),
        *("Strength 1 (MPa)", "Strength 2 (MPa)", "Slump"),
    ]
    assert [(row["Mix"], row["Age (days)"]) for row in rows] == [
        (f"M{n}", age) for n in range(1, 19) for age in (7, 28)
    ]
    for row in rows:
        assert row["water"] == pytest.approx(0.45 * row["X1"] + 0.6 * row["X2"] + 0.5 * row["X3"])
        assert row["Strength 1 (MPa)"] is None
    fitted = {(row["X1"], row["X2"], row["X3"]) for row in rows if row["Set"] != "control"}
    assert fitted == {own for own in itertools.product((0, 0.5, 1), repeat=3) if sum(own) == 1}


def blend(mix):
    """Highest, at 37.5, halfway between the first two vertices."""
    return 30 * mix["X1"] + 30 * mix["X2"] + 20 * mix["X3"] + 30 * mix["X1"] * mix["X2"]


def dome(mix):
    return peak(mix) - 3 * (mix["ash"] / 15 - 0.8) ** 2


def twisted(mix):
    return 0.1 * mix["cement"] - 0.1 * mix["water"] + (mix["cement"] - 360) * (180 - mix["water"]) / 2000


def shares(mix):
    return 40 - (mix["a"] - 65) ** 2 / 50 - (mix["b"] - 20) ** 2 / 80


FAILED_BY_CHANCE = {"control", "lack_of_fit", "outlier"}  # now and then, on the noise of a sound model
PEAK = {"cement": 380, "water": 170}
HALFWAY = {"water": 0.525, "sand": 1.5}


@pytest.mark.parametrize(
    ("fields", "surface", "best", "value"),
    [
        ({"vary": PLANT}, peak, PEAK, 50),
        ({"vary": PLANT, "where": ("water / cement <= 0.55",), "specimens": 3}, peak, PEAK, 50),
        ({"vary": PLANT, "kind": "central-composite"}, peak, PEAK, 50),
        ({"vary": PLANT, "kind": "rotatable"}, peak, PEAK, 50),
        ({"vary": PLANT, "kind": "factorial", "model": "quadratic"}, peak, PEAK, 50),
        ({"vary": PLANT, "kind": "factorial"}, twisted, {"cement": 420, "water": 150}, 27.9),
        ({"vary": (*PLANT, Vary("ash", "0", "30")), "kind": "Box–Behnken"}, dome, PEAK | {"ash": 12}, 50),
        (LATTICE, blend, HALFWAY, 37.5),
        (LATTICE | {"kind": "lattice"}, blend, HALFWAY, 37.5),
        (LATTICE | {"kind": "lattice", "repeats": 0}, blend, HALFWAY, 37.5),
        (LATTICE | {"kind": "centroid"}, blend, HALFWAY, 37.5),
        ({"parts": "a,b,c", "vary": SHARES}, shares, {"a": 65, "b": 20, "c": 15}, 40),
    ],
)
def test_a_filled_sheet_gives_back_its_surface_and_optimum(tmp_path, fields, surface, best, value):
    design = planned(tmp_path, **fields)
    fill(tmp_path / "data/trial.xlsx", surface, batch=0.02)
    outcomes, choices = analysed(tmp_path, goals={"best": {"maximise": "y"}})
    results, model = outcomes[""].results, outcomes[""].models.choose(None)
    reasons = {reason.code for reason in results.models[model.name].reasons}
    assert model.verdict == "forecast" or reasons <= FAILED_BY_CHANCE
    assert results.models[design.request.model].df_residual == design.outlook.planned.df_residual
    truth = [surface(row) for row in rows_of(tmp_path / "data/trial.xlsx") if row["Set"] == "control"]
    predicted = model.predict(outcomes[""].dataset.control.columns)
    assert predicted.predicted == pytest.approx(truth, abs=0.1)
    answer = choices.goals["best"]
    assert {name: answer.setting[name] for name in best} == pytest.approx(best, rel=0.02)
    assert answer.objective == pytest.approx(value, abs=0.1)


@pytest.mark.parametrize("ages", ["7,28", "7,28,56"])
def test_specimens_and_ages_add_no_freedom(tmp_path, ages):
    """The analysis finds its own degrees of freedom, by Satterthwaite's method."""
    design = planned(tmp_path, vary=PLANT, specimens=3, ages=ages)
    assert design.outlook == designed(tmp_path / "other", vary=PLANT).outlook
    fill(tmp_path / "data/trial.xlsx", lambda mix: peak(mix) + math.log(mix["Age (days)"]), 1, 0.05)
    outcomes, choices = analysed(tmp_path, goals={"best": {"maximise": "y"}})
    best = choices.goals["best"].setting
    assert float(best.get("Age", best.get("Age (days)"))) == design.plan.ages[-1]
    model = outcomes[""].results.models["quadratic"]
    assert model.coefficients["cement^2"].df == pytest.approx(design.outlook.planned.df_residual, abs=0.1)


def t_for_power(alpha, df):
    critical = stats.t.isf(alpha / 2, df)
    return optimize.brentq(
        lambda shift: stats.nct.sf(critical, df, shift) + stats.nct.sf(critical, df, -shift) - 0.8, 1, 20
    )


def test_the_smallest_effect_and_bow_match_statsmodels_and_the_noncentral_t(tmp_path):
    design = designed(tmp_path, vary=CUBE[:2], alpha=0.01)
    a, b = mixes(design, "run", "repeat").T
    fit = sm.OLS(a**3, np.array([a**0, a, b, a * b, a * a, b * b]).T).fit()
    smallest = t_for_power(0.01, fit.df_resid) * np.sqrt(np.diag(fit.normalized_cov_params))
    assert design.outlook.planned.effects == pytest.approx(
        {"a": 2 * smallest[1], "b": 2 * smallest[2]}, rel=1e-4
    )
    assert design.outlook.planned.bows == pytest.approx({"a": smallest[4], "b": smallest[5]}, rel=1e-4)
    errors = [own.mean_variance for own in (design.outlook.planned, *design.outlook.larger)]
    assert errors == sorted(errors, reverse=True)


def test_a_lattice_and_a_factorial_detect_what_their_textbook_contrasts_can(tmp_path):
    lattice = designed(tmp_path, kind="lattice", **LATTICE).outlook.planned  # each mix twice
    assert lattice.effects["X1 for X2"] == pytest.approx(t_for_power(0.05, 6), rel=1e-4)
    assert lattice.bows["X1 for X2"] == pytest.approx(t_for_power(0.05, 6) * 0.75**0.5, rel=1e-4)
    factorial = designed(tmp_path, kind="factorial", vary=CUBE[:3]).outlook  # 8 corners against 4 centres
    assert factorial.planned.bows["a"] == pytest.approx(
        t_for_power(0.01, 4) * (1 / 8 + 1 / 4) ** 0.5, rel=1e-4
    )
    assert factorial.aliased == [["a^2", "b^2", "c^2"]]


def test_the_aliases_of_a_half_fraction(tmp_path):
    design = designed(tmp_path, kind="factorial", vary=CUBE[:4], runs=8, model="linear")
    assert design.outlook.aliased[:3] == [["a*b", "c*d"], ["a*c", "b*d"], ["a*d", "b*c"]]
    assert designed(tmp_path, vary=CUBE[:2]).outlook.aliased == []


def test_too_few_repeats_of_a_lattice_are_said_to_cost_the_forecast(tmp_path):
    design = planned(tmp_path, kind="lattice", repeats=2, **LATTICE)
    assert "4 mixes cannot be predicted from the others" in " ".join(protocol.cautions(design))
    fill(tmp_path / "data/trial.xlsx", blend)
    assert analysed(tmp_path)[0][""].results.models["quadratic"].cv_rmse is None


def test_the_projects_standards_are_part_of_the_plan(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/config.yaml").write_text("alpha: 0.01\ncriteria: {r2: 0.8}\n")
    design = designed(tmp_path, vary=PLANT)
    assert (design.plan.analysis.alpha, design.plan.analysis.criteria.r2, design.outlook.alpha) == (
        0.01,
        0.8,
        0.01,
    )
