import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from assurance import chances
from tables import cured, example, surface

import adequa
from adequa import InputError

PLANE, BOWL = {"m": {"family": "linear"}}, {"m": {"family": "quadratic"}}
VERTICES = [[0.45, 1, 1.25, 2.5], [0.5, 1, 2.5, 3], [0.5, 1, 1.75, 4.5], [0.7, 1, 2.5, 4.5]]
PARTS = ["water", "cement", "sand", "granite"]
LATTICE = {"response": "Strength", "specimens": ["Cube 1", "Cube 2", "Cube 3"], "control": "Set == 'control'"}
LATTICE |= {"predictors": PARTS, "ratios": {"Mix ratio": PARTS}}


def blended():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        itertools.product(range(280, 401, 30), range(0, 121, 40)), columns=["cement", "slag"]
    )
    return frame.assign(
        strength=0.1 * frame.cement + 0.07 * frame.slag - 6 + random.normal(0, 0.7, 20),
        slump=200 - 0.3 * frame.cement - 0.2 * frame.slag + random.normal(0, 2, 20),
        noise=random.normal(30, 1, 20),
    )


def answer(goal, frame=None, **keys):
    responses = {name: {"response": name} for name in ("strength", "slump", "noise")}
    usual = {"predictors": ["cement", "slag"], "responses": responses, "models": PLANE}
    return adequa.validate(blended() if frame is None else frame, **(keys or usual), goals={"g": goal}).goals[
        "g"
    ]


def test_a_limit_holds_at_the_one_sided_bound_of_statsmodels():
    goal = {"minimise": "0.12 * cement + 0.05 * slag", "subject_to": ["strength >= 35"], "assurance": 0.9}
    keys = {
        "response": "strength",
        "predictors": ["cement", "slag"],
        "models": PLANE,
        "intervals": "classical",
    }
    found = answer(goal, **keys)
    bounds = (
        smf.ols("strength ~ cement + slag", blended())
        .fit()
        .get_prediction(pd.DataFrame([found.setting, found.weighed.setting]))
    )
    exact, weighed = bounds.summary_frame(alpha=0.2).obs_ci_lower
    assert exact == pytest.approx(35) and found.limits[0].value == pytest.approx(weighed) and weighed >= 35
    assert found.weighed.setting == {"cement": np.ceil(found.setting["cement"]), "slag": 120}
    assert found.test_next == {"slag": "higher"}


def test_a_mix_chosen_with_assurance_meets_its_limit():
    assert np.mean(chances("surface, 3 predictors", labs=25)) >= 0.92


def test_limits_on_two_responses_and_every_response_is_predicted():
    found = answer({"minimise": "cement", "subject_to": ["Strength ≥ 30", "70 <= slump <= 84"]})
    assert [own.limit for own in found.limits] == ["strength >= 30", "slump >= 70", "slump <= 84"]
    assert found.limits[0].value >= 30 and found.limits[1].value >= 70 and 83.5 < found.limits[2].value <= 84
    assert list(found.predicted) == ["strength", "slump"]


def test_an_impossible_goal_names_its_limit_and_how_near_it_comes():
    alone = answer({"minimise": "cement", "subject_to": ["slump >= 60", "strength >= 60"]})
    assert (alone.status, alone.setting, alone.nearest.setting) == (
        "infeasible",
        {},
        {"cement": 400, "slag": 120},
    )
    assert "strength ≥ 60 with 95% assurance. The nearest" in alone.notes[0]
    assert (
        alone.nearest.predicted["strength"].low
        < alone.limits[0].value
        < alone.nearest.predicted["strength"].value
    )
    together = answer({"minimise": "cement", "subject_to": ["slump >= 100", "strength >= 38"]})
    assert "strength ≥ 38 with 95% assurance together with slump ≥ 100" in together.notes[0]
    assert answer({"target": {"strength": 70}}).limits[0].value == pytest.approx(
        alone.nearest.predicted["strength"].value
    )
    assert answer({"desirability": {"strength": {"maximise": [50, 60]}}}).limits[0].limit == "strength > 50"
    assert answer({"maximise": "strength", "subject_to": ["cement >= 500"]}).limits[0].value == 400


def test_no_goal_is_answered_from_a_model_that_failed():
    found = answer({"maximise": "strength", "subject_to": ["noise <= 40"]})
    assert (found.status, found.setting) == ("no_model", {}) and "noise" in found.notes[0]
    assert adequa.validate(blended(), response="noise", predictors=["cement", "slag"]).optimum is None


def test_a_target_has_several_mixes_and_the_first_is_surest():
    found = answer({"target": {"strength": 32}})
    mixes = [found, *found.alternatives]
    assert len(mixes) > 2 and len({tuple(own.setting.values()) for own in mixes}) == len(mixes)
    assert [own.predicted["strength"].value for own in mixes] == pytest.approx([32] * len(mixes), abs=0.1)
    assert np.argmin([own.predicted["strength"].high - own.predicted["strength"].low for own in mixes]) == 0


def test_the_inverse_prediction_ends_where_the_bands_of_statsmodels_meet_the_target():
    frame = blended().query("slag == 40 or slag == 80")
    keys = {"response": "strength", "predictors": ["cement"], "models": PLANE, "intervals": "classical"}
    ends = answer({"target": {"strength": 32}}, frame, **keys, replicates="independent").inverse["cement"]
    bands = (
        smf.ols("strength ~ cement", frame)
        .fit()
        .get_prediction(pd.DataFrame({"cement": ends}))
        .summary_frame()
    )
    assert [bands.obs_ci_upper[0], bands.obs_ci_lower[1]] == pytest.approx([32, 32])
    assert (
        answer({"target": {"strength": 37}}, frame, **keys, replicates="independent").inverse["cement"][1]
        is None
    )


def test_desirability_is_the_geometric_mean_of_straight_ramps():
    found = answer({"desirability": {"strength": {"maximise": [25, 45]}, "slump": {"target": [60, 90, 110]}}})
    strength, slump = (own.value for own in found.predicted.values())
    assert found.objective == pytest.approx(
        np.sqrt((strength - 25) / 20 * np.interp(slump, [60, 90, 110], [0, 1, 0]))
    )
    easy = answer({"desirability": {"strength": {"maximise": [20, 25]}, "slump": {"minimise": [110, 130]}}})
    assert easy.objective == 1 and "met in full" in easy.notes[0] and abs(easy.setting["cement"] - 340) < 25


@pytest.mark.parametrize(
    ("curvatures", "kind"), [((-1, -2), "peak"), ((1, 2), "trough"), ((1, -2), "saddle")]
)
def test_the_stationary_point_is_named(curvatures, kind):
    frame = pd.DataFrame(itertools.product(range(5), repeat=2), columns=["a", "b"])
    frame["y"] = 50 + (frame - [1.5, 2.5]) ** 2 @ curvatures + np.random.default_rng(0).normal(0, 0.02, 25)
    found = adequa.validate(frame, response="y", predictors=["a", "b"], models=BOWL).optimum.stationary
    assert (found.kind, found.inside) == (kind, True) and found.setting == pytest.approx(
        {"a": 1.5, "b": 2.5}, abs=0.02
    )


def test_the_mixes_alike_end_where_the_t_test_of_statsmodels_does():
    frame = pd.DataFrame({"x": np.linspace(0, 20, 15)})
    frame["y"] = 40 - 0.08 * (frame.x - 9) ** 2 + np.random.default_rng(0).normal(0, 0.8, 15)
    found = answer(
        {"maximise": "y"}, frame, response="y", predictors=["x"], models=BOWL, intervals="classical"
    )
    fit, best = smf.ols("y ~ x + I(x**2)", frame).fit(), found.setting["x"]
    p = [float(fit.t_test([0, end - best, end**2 - best**2]).pvalue) for end in found.alike["x"]]
    assert p == pytest.approx([0.05, 0.05], abs=0.02) and found.test_next == {}


def test_each_age_has_its_extremes_and_the_grades_are_at_28_days():
    frame = cured(mixes=20).rename(columns={"y": "strength"})
    keys = {"response": "strength", "predictors": ["w", "logage"], "derived": {"logage": "log(age)"}}
    analysis = adequa.validate(frame, **keys, models=PLANE, goals={"g": {"maximise": "strength"}})
    optimum = analysis.optimum
    assert [own.at for own in optimum.extremes] == [
        {"age": age} for age in (3, 7, 28, 90)
    ] and optimum.main == 2
    assert [own.highest_tested.measured for own in optimum.extremes] == frame.groupby(
        "age"
    ).strength.max().tolist()
    assert "free to choose age" in analysis.goals["g"].notes[0]
    assert len(optimum.grades) > 2 and all(own.grade % 5 == 0 for own in optimum.grades)
    for own in optimum.grades:
        predicted = own.mix.predicted["strength"]
        assert own.mix.setting["age"] == 28 and own.grade <= own.characteristic < predicted.value
    assert adequa.validate(cured(), response="y", predictors=["w", "age"]).optimum.grades == []


@pytest.mark.parametrize("level", ["{} days", "Day {}"])
def test_ages_that_are_typed_as_words_go_by_their_numbers(level):
    ages = [level.format(age) for age in (0.5, 3, 28, 90)]
    frame = cured(ages=(0.5, 3, 28, 90)).assign(age=ages * 12)
    optimum = adequa.validate(frame, response="y", predictors=["w"], factors=["age"], models=PLANE).optimum
    assert ([own.at["age"] for own in optimum.extremes], optimum.main) == (ages, 2)


def test_a_lattice_gives_real_ratios_beside_pseudo_components():
    keys = dict(LATTICE)
    keys["models"] = {"m": {"family": "scheffe", "order": "quadratic", "vertices": VERTICES}}
    goal = {"maximise": "sand + granite", "subject_to": ["Strength >= 30"], "at": {"water": 0.49}}
    found = answer(goal, example("lattice-simulated"), **keys)
    for mix in (found, found.weighed):
        assert min(mix.pseudo.values()) >= 0 and (mix.setting["water"], mix.setting["cement"]) == (0.49, 1)
        assert list(mix.setting.values()) == pytest.approx(np.dot(list(mix.pseudo.values()), VERTICES))
    assert all(value == round(value, 2) for value in found.weighed.setting.values())


def test_predictors_that_follow_from_one_another_never_move_apart():
    frame = surface().assign(ratio=lambda own: own.a / own.b)
    keys = {
        "response": "y",
        "predictors": ["a", "b", "r"],
        "derived": {"r": "A / B", "cost": "2 * a + b / 9"},
    }
    found = answer({"minimise": "cost", "subject_to": ["y >= 70"]}, frame, **keys, models=PLANE)
    a, b, r = found.setting.values()
    assert (r, found.objective) == pytest.approx((a / b, 2 * a + b / 9))
    assert frame.ratio.min() - 1e-9 <= r <= frame.ratio.max() + 1e-9


def test_a_part_that_no_model_reads_still_completes_the_total():
    frame = surface().assign(rest=lambda own: 200 - own.a - own.b)
    models = {"m": {"family": "quadratic", "predictors": ["a", "b"]}}
    found = answer({"maximise": "y"}, frame, response="y", predictors=["a", "b", "rest"], models=models)
    assert [sum(own.setting.values()) for own in (found, found.weighed)] == pytest.approx([200, 200])


def test_the_search_keeps_to_the_studys_where():
    keys = {"response": "strength", "predictors": ["cement", "slag"], "models": PLANE}
    found = answer({"maximise": "strength"}, **keys, where="cement + slag <= 440")
    assert found.setting["cement"] + found.setting["slag"] == pytest.approx(440)


def test_names_with_spaces_and_signs_need_no_backticks():
    frame = surface().rename(columns={"y": "Cube strength (MPa)", "a": "w/c"})
    keys = {
        "response": "Cube strength (MPa)",
        "predictors": ["w/c", "b"],
        "factors": ["kind"],
        "models": BOWL,
    }
    found = answer(
        {"maximise": "cube strength (MPa)", "subject_to": ["w/c <= 4", "kind != 'ppc'"]}, frame, **keys
    )
    assert found.setting["w/c"] == pytest.approx(4) and found.setting["kind"] != "PPC"


@pytest.mark.parametrize(
    ("goal", "key", "words"),
    [
        ({"maximise": "yy"}, "maximise", "Did you mean 'y'"),
        ({"maximise": "a"}, "maximise", "names no response"),
        ({"maximise": "y >= 3"}, "maximise", "under `subject_to`"),
        ({"maximise": "y", "minimise": "a"}, "", "exactly one"),
        ({"subject_to": ["y >= 3"]}, "", "exactly one"),
        ({"target": {"a": 3}}, "target.a", "no response 'a'"),
        ({"desirability": {"y": {"maximise": [55, 35]}}}, "desirability.y.maximise", "2 rising values"),
        ({"desirability": {"y": {}}}, "desirability.y", "exactly one"),
        ({"maximise": "y", "assurance": 95}, "assurance", "0.95 for 95%"),
        ({"maximise": "y", "subject_to": ["y"]}, "subject_to", "not a limit"),
        ({"maximise": "y", "subject_to": ["kind > 1"]}, "subject_to", "is a factor"),
        ({"maximise": "y", "subject_to": ["kind == 'OPX'"]}, "subject_to", "Did you mean 'OPC'"),
        ({"maximise": "y", "subject_to": ["y >= 70", "60 >= y"]}, "subject_to", "contradict"),
        ({"maximise": "y", "subject_to": ["100 <= y <= 75"]}, "subject_to", "contradict"),
        ({"target": {"y": 60}, "subject_to": ["y > 60"]}, "subject_to", "contradict"),
        ({"maximise": "y", "subject_to": ["a <= 3"], "at": {"a": 4}}, "subject_to", "contradict"),
        ({"maximise": "y", "at": {"age": 28}}, "at.age", "no predictor or factor"),
        ({"maximise": "y", "at": {"a": "4 days"}}, "at.a", "not a number"),
        ({"maximise": "y", "at": {"a": 20}}, "at.a", "Choose a value from 2.0"),
        ({"maximise": "y", "at": {"c": 0.5}}, "at.c", "only tested at 0 and 1"),
        ({"maximise": "y", "at": {"kind": "RHC"}}, "at.kind", "never 'RHC'"),
    ],
)
def test_a_fault_names_its_key_and_its_cure(goal, key, words):
    frame = surface().assign(c=lambda own: own.c.round())
    with pytest.raises(InputError, match=words) as caught:
        answer(goal, frame, response="y", predictors=list("abc"), factors=["kind"], models=PLANE)
    assert caught.value.key == f"goals.g.{key}".rstrip(".") and caught.value.key in str(caught.value)


def test_goals_stand_beside_the_responses():
    with pytest.raises(InputError, match="Move them up"):
        responses = {"s": {"response": "strength", "goals": {"g": {"maximise": "s"}}}}
        adequa.validate(blended(), predictors=["cement"], responses=responses)


def test_predict_gives_each_response_that_has_a_model():
    responses = {name: {"response": name} for name in ("strength", "slump", "noise")}
    analysis = adequa.validate(blended(), predictors=["cement", "slag"], responses=responses, models=PLANE)
    mixes = pd.DataFrame({"cement": [300, 500], "slag": 40})
    found = analysis.predict(mixes)
    assert list(found)[2::4] == ["strength predicted", "slump predicted"]
    assert (
        found.iloc[:, 6:].to_numpy().tolist()
        == analysis["slump"].predict(mixes).iloc[:, 2:].to_numpy().tolist()
    )


@pytest.mark.parametrize("model", ["lattice", "osadebe", "plane"])
def test_predict_takes_pseudo_components(model):
    models = {"lattice": {"family": "scheffe", "order": "quadratic", "vertices": VERTICES}}
    models |= {"osadebe": {"family": "osadebe"}, "plane": {"family": "linear", "predictors": PARTS[::2]}}
    analysis = adequa.validate(example("lattice-simulated"), **LATTICE, models=models)
    shares = pd.DataFrame([[0.5, 0.25, 0.25, 0], [0, 0, 0, 100]], columns=["X1", "X2", "X3", "X4"])
    real = pd.DataFrame([[0.475, 1, 1.6875, 3.125], VERTICES[3]], columns=PARTS)
    pd.testing.assert_frame_equal(
        analysis.predict(shares, model).iloc[:, 4:], analysis.predict(real, model), check_dtype=False
    )
    with pytest.raises(InputError, match=r"row 2: the pseudo components add up to 1\.5"):
        analysis.predict(shares.assign(X4=[0.5, 1]), model)
