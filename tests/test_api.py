import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from tables import blends, surface

import adequa

KEYS = {"response": "y", "predictors": ["a", "b"], "factors": ["kind"]}
NEW = pd.DataFrame({"a": [4.0, 5, 30], "b": [120, 150, 130], "kind": ["PPC", "OPC", "SRC"]}, index=[7, 7, 2])


def analysis(spec, frame=None, **keys):
    return adequa.validate(surface() if frame is None else frame, **KEYS | keys, models={"m": spec})


@pytest.mark.parametrize(
    ("transform", "left", "back"),
    [(None, "y", lambda z: z), ("log", "np.log(y)", np.exp), ("inverse", "I(1 / y)", lambda z: 1 / z)],
)
def test_prediction_intervals_match_statsmodels(transform, left, back):
    found = analysis({"family": "interactions", "transform": transform}, intervals="classical").predict(
        NEW[:2]
    )
    reference = back(
        smf.ols(f"{left} ~ a * b + kind", surface()).fit().get_prediction(NEW[:2]).summary_frame()
    )
    assert found.predicted.tolist() == pytest.approx(reference["mean"].tolist())
    assert found[["low", "high"]].to_numpy() == pytest.approx(
        np.sort(reference[["obs_ci_lower", "obs_ci_upper"]])
    )


def test_predict_keeps_the_frame_and_flags_what_lies_beyond_a_range():
    found = analysis({"family": "linear"}).predict(NEW)
    assert list(found) == [*NEW, "predicted", "low", "high", "extrapolated"]
    assert (found.index.tolist(), found.extrapolated.tolist()) == ([7, 7, 2], [False, False, True])


def test_a_mix_within_every_range_can_still_be_beyond_the_data():
    frame = surface()
    frame["b"] = 10 * frame.a + frame.c
    new = pd.DataFrame({"a": [5, 3], "b": [50.5, 80], "kind": "OPC"})
    assert analysis({"family": "linear"}, frame).predict(new, "m").extrapolated.tolist() == [False, True]


def test_a_row_with_a_gap_gets_no_prediction():
    new = pd.DataFrame(
        {
            "a": [4, np.nan, np.nan, 4, 5],
            "b": [120, 120, np.nan, 120, 130],
            "kind": ["OPC", "OPC", None, None, "OPC"],
        }
    )
    assert analysis({"family": "linear"}).predict(new).predicted.isna().tolist() == [
        False,
        True,
        True,
        True,
        False,
    ]


def test_new_mixes_may_give_a_derived_column_or_what_it_is_made_from():
    found = analysis({"family": "linear"}, derived={"ab": "a * b"}, predictors=["ab"], factors=[])
    assert (
        found.predict(NEW).predicted.tolist()
        == found.predict(pd.DataFrame({"ab": NEW.a * NEW.b})).predicted.tolist()
    )


def test_a_pruned_predictor_is_not_needed_but_its_range_counts():
    found = analysis({"family": "linear", "prune": True}, predictors=list("abc"))
    assert "c" not in found.results.models["m"].terms
    assert (found.predict(NEW).extrapolated.iloc[0], found.predict(NEW.assign(c=9)).extrapolated.iloc[0]) == (
        False,
        True,
    )


def test_a_mixture_in_other_units_is_the_same_mix():
    found = adequa.validate(
        blends(), response="y", predictors=list("abc"), models={"m": {"family": "osadebe"}}
    )
    predicted = found.predict(pd.DataFrame({"a": [0.3, 300], "b": [0.3, 300], "c": [0.4, 400]}))
    assert predicted.predicted[0] == pytest.approx(predicted.predicted[1])
    assert not predicted.extrapolated.any()


@pytest.mark.parametrize(
    ("new", "name", "words"),
    [
        (NEW.assign(kind="RHC"), None, "'RHC'"),
        (NEW.drop(columns="b"), None, "'b'"),
        (NEW.assign(a=["4", "five", "6"]), None, "five"),
        (NEW.assign(low=1), None, "low"),
        (NEW, "other", "no model 'other'"),
    ],
)
def test_bad_input_to_predict(new, name, words):
    with pytest.raises(adequa.InputError, match=words):
        analysis({"family": "linear"}).predict(new, name)


def test_a_model_that_is_not_recommended_must_be_asked_for():
    with pytest.raises(adequa.InputError, match="name a model"):
        analysis({"family": "linear"}, predictors=["c"], factors=[]).predict(surface())


def test_several_responses_and_the_notebook_view():
    frame = surface().rename(columns={"c": "<b>c</b>"})
    both = adequa.validate(
        frame, predictors=["a", "b"], responses={"one": {"response": "y"}, "two": {"response": "<b>c</b>"}}
    )
    assert both["one"].to_dict() == both.to_dict()["responses"]["one"]
    assert (bool(both["one"].recommended), both["two"].recommended) == (True, None)
    page = both._repr_html_()
    assert "No model qualifies" in page and "data:image/png" in page and "<b>c" not in page


def test_the_frame_is_left_as_it_was():
    frame = surface()
    adequa.validate(frame, **KEYS)
    pd.testing.assert_frame_equal(frame, surface())
