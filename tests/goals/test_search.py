"""The search against a dense grid of `predict`, which knows nothing of it."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from tables import blends, example

import adequa

KINDS = {"peak": [-1, -0.6, -0.3], "saddle": [1, -0.7, 0.4], "ridge": [-1, 0, 0], "trough": [1, 0.5, 0.8]}
LEVELS = ["OPC", "PPC", "SRC"]


def random_surface(seed, kind, k):
    """A rotated quadratic that differs by cement. For odd seeds the mixes fill little of their box."""
    random = np.random.default_rng([seed, k, list(KINDS).index(kind)])
    x = random.uniform(-1, 1, (90, k))
    x[:, 1] = 0.6 * x[:, 0] + 0.4 * x[:, 1] if seed % 2 else x[:, 1]
    turn, level = np.linalg.qr(random.normal(size=(k, k)))[0], np.arange(90) % 3
    shifted = x - random.uniform(-0.9, 0.9, k)
    y = 50 + 8 * (shifted @ turn) ** 2 @ KINDS[kind][:k] + (x * random.normal(0, 1.5, (3, k))[level]).sum(1)
    frame = pd.DataFrame(300 + 100 * x, columns=list("abc"[:k]))
    return frame.assign(kind=np.take(LEVELS, level), y=y + random.normal(0, 0.3, 90))


def grid_of(frame, names, steps):
    axes = np.meshgrid(*(np.linspace(frame[name].min(), frame[name].max(), steps) for name in names))
    return pd.DataFrame({name: own.ravel() for name, own in zip(names, axes, strict=True)})


def is_reproduced(analysis, answer):
    row = analysis.predict(pd.DataFrame([answer.setting])).iloc[0]
    (own,) = answer.predicted.values()
    return not row.extrapolated and [row.predicted, row.low, row.high] == pytest.approx(
        [own.value, own.low, own.high]
    )


@pytest.mark.parametrize(("seed", "kind", "k"), list(itertools.product(range(2), KINDS, (2, 3))))
def test_no_point_of_a_dense_grid_is_better(seed, kind, k):
    frame, names = random_surface(seed, kind, k), list("abc"[:k])
    level = round(frame.y.quantile(0.7), 1)
    goals = {
        "high": {"maximise": "y"},
        "low": {"minimise": "y"},
        "cheap": {"minimise": "a + 2 * b + 9 * (kind == 'OPC')", "subject_to": [f"y >= {level}"]},
        "wish": {
            "desirability": {"y": {"target": [level - 9, level, level + 9]}},
            "subject_to": ["a <= 280"],
        },
    }
    models = {"m": {"family": "quadratic", "by_factor": True}}
    analysis = adequa.validate(
        frame,
        response="y",
        predictors=names,
        factors=["kind"],
        models=models,
        goals=goals,
        diagnostic_alpha=0.1,
        intervals="classical",
    )
    grid = grid_of(frame, names, 120 if k == 2 else 26).merge(pd.DataFrame({"kind": LEVELS}), how="cross")
    grid = analysis.predict(grid).query("not extrapolated")  # a 90% interval's ends are one-sided 95% bounds
    found, assured = analysis.goals, grid[grid.low >= level]
    assert found["high"].objective >= grid.predicted.max() - 1e-7
    assert found["low"].objective <= grid.predicted.min() + 1e-7
    assert found["cheap"].objective <= (assured.a + 2 * assured.b + 9 * (assured.kind == "OPC")).min() + 1e-5
    assert found["cheap"].predicted["y"].low >= level <= found["cheap"].weighed.predicted["y"].low
    assert found["wish"].objective >= (1 - (grid[grid.a <= 280].predicted - level).abs() / 9).max() - 1e-7
    assert all(
        is_reproduced(analysis, own) and is_reproduced(analysis, own.weighed) for own in found.values()
    )
    assert analysis.optimum.extremes[0].highest.objective == pytest.approx(found["high"].objective)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("order", ["quadratic", "cubic"])
def test_no_blend_of_a_dense_lattice_is_better(seed, order):
    frame, random = blends(seed, n=45), np.random.default_rng(seed)
    frame["y"] += frame.c * (frame.a * random.normal(0, 60) + frame.b * random.normal(0, 60))
    models = {"m": {"family": "scheffe", "order": order}}
    analysis = adequa.validate(frame, response="y", predictors=list("abc"), models=models)
    lattice = pd.DataFrame(
        [(i, j, 150 - i - j) for i in range(151) for j in range(151 - i)], columns=list("abc")
    )
    grid = analysis.predict(lattice).query("not extrapolated")
    (found,) = analysis.optimum.extremes
    assert found.highest.objective >= grid.predicted.max() - 1e-7
    assert found.lowest.objective <= grid.predicted.min() + 1e-7
    for mix in (found.highest, found.lowest, found.highest.weighed, found.lowest.weighed):
        assert sum(mix.setting.values()) == pytest.approx(1, abs=1e-9) and is_reproduced(analysis, mix)


def test_least_cost_on_a_plane_is_the_linear_programs():
    """Against HiGHS, in SciPy."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame(itertools.product([0, 5, 10], repeat=4), columns=list("abcd"))
    frame["y"] = 20 + frame @ [2, 1, 0.5, 1.5] + random.normal(0, 0.5, 81)
    goal = {"minimise": "3*a + b + 2*c + 2*d", "subject_to": ["y >= 50", "a + d <= 12"], "assurance": 0.5}
    keys = {"response": "y", "predictors": list("abcd"), "models": {"m": {"family": "linear"}}}
    analysis = adequa.validate(frame, **keys, goals={"g": goal})
    first, *slopes = (own.estimate for own in analysis.results.models["m"].coefficients.values())
    wanted = linprog([3, 1, 2, 2], [np.negative(slopes), [1, 0, 0, 1]], [first - 50, 12], bounds=(0, 10))
    assert list(analysis.goals["g"].setting.values()) == pytest.approx(wanted.x, abs=1e-7)


def test_many_two_level_predictors_are_each_set_to_a_tested_level():
    random, slopes = np.random.default_rng(0), np.resize([1.0, -1.3, 0.8], 14)
    frame = pd.DataFrame(random.choice([10, 12], (400, 14)), columns=[f"x{i}" for i in range(14)])
    frame["y"] = 60 + frame @ slopes + random.normal(0, 0.3, 400)
    analysis = adequa.validate(
        frame, response="y", predictors=list(frame)[:-1], models={"m": {"family": "linear"}}
    )
    highest = analysis.optimum.extremes[0].highest
    assert set(highest.setting.values()) == {10, 12} and is_reproduced(analysis, highest)
    everything = pd.DataFrame(itertools.product([10, 12], repeat=14), columns=list(frame)[:-1])
    assert highest.objective == pytest.approx(
        analysis.predict(everything).query("not extrapolated").predicted.max()
    )


def test_rounding_noise_in_the_data_leaves_the_answers_as_they_are():
    """As another machine's arithmetic must, for `verify`."""
    from adequa.verification.compare import differences

    frame = example("concrete").query("age == 28").drop(columns="age")
    *predictors, response = frame
    goals = {
        "cheap": {"minimise": "cement + 0.4 * fly_ash", "subject_to": [f"{response} >= 35"]},
        "hit": {"target": {response: 40}},
    }
    keys = {"response": response, "predictors": predictors, "replicates": "independent", "goals": goals}
    keys["models"] = {"m": {"family": "quadratic", "prune": True}}
    noise = 1 + 1e-14 * np.random.default_rng(0).normal(size=len(frame))
    one, other = (
        adequa.validate(own, **keys).to_dict()
        for own in (frame, frame.assign(**{response: frame[response] * noise}))
    )
    assert one["goals"]["cheap"]["status"] == one["goals"]["hit"]["status"] == "found"
    assert [
        str(gap) for key in ("goals", "optimum") for gap in differences(one[key], other[key], other[key])
    ] == []


@pytest.mark.parametrize("law", ["aci209", "fib"])
def test_a_limit_on_a_steep_curve_is_reached(law):
    """SLSQP tends to stall just outside it."""
    frame = pd.DataFrame({"t": [1, 3, 7, 14, 28, 56, 90, 180, 365]})
    frame["y"] = 40 * frame.t / (4 + 0.85 * frame.t) + np.random.default_rng(0).normal(0, 0.8, 9)
    goals = {str(most): {"maximise": "y", "subject_to": [f"y <= {most}"]} for most in range(15, 40, 2)}
    keys = {"response": "y", "predictors": ["t"], "models": {"m": {"family": law}}, "diagnostic_alpha": 0.1}
    analysis = adequa.validate(frame, **keys, goals=goals)
    grid = analysis.predict(pd.DataFrame({"t": np.geomspace(1, 365, 3000)})).query("not extrapolated")
    for most, found in analysis.goals.items():
        assert found.objective >= grid[grid.high <= int(most)].predicted.max() - 1e-6
        assert found.predicted["y"].high <= int(most)
