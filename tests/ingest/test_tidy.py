import numpy as np
import pandas as pd
import pytest
from tables import model, results, surface

from adequa import InputError
from adequa.ingest.extract import extract_frame
from adequa.ingest.tidy import tidy
from adequa.study.columns import study_needs
from adequa.study.load import study_from_keys

CUBES = pd.DataFrame(
    {
        "mix": list("AABBCD"),
        "x": [1, 1, 2, 2, 3, 4],
        "p": [10, 12, 20, 22, 29, 41],
        "q": [14, np.nan, 21, 25, 31, 43],
    }
)


def dataset(frame, **keys):
    study = study_from_keys("s", {"response": "y", **keys}).study
    return tidy(extract_frame(frame, study.data_source, study_needs(study)), study)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"specimens": ["p", "q"]}, [12, 12, 20.5, 23.5, 30, 42]),
        ({"specimens": ["p", "q"], "group": "mix"}, [12, 22, 30, 42]),
        (
            {"specimens": ["p", "q"], "replicates": "independent"},
            [10, 14, 12, 20, 21, 22, 25, 29, 31, 41, 43],
        ),
        ({"response": "p", "replicates": "specimens"}, [11, 21, 29, 41]),
        ({"response": "p"}, [10, 12, 20, 22, 29, 41]),
    ],
)
def test_what_counts_as_an_observation(keys, expected):
    assert dataset(CUBES, predictors=["x"], **keys).fitted.response.tolist() == expected


def test_undeclared_repeats_are_refused():
    with pytest.raises(InputError, match="replicates: specimens"):
        dataset(CUBES[:4], response="p", predictors=["x"])


def test_a_gap_that_one_candidate_needs_costs_the_row_for_all():
    frame = surface(n=12)
    frame.loc[3, "c"] = np.nan
    found = results(
        frame, predictors=["a"], models={"a": {"family": "linear"}, "c": {"family": "terms", "terms": ["c"]}}
    )
    assert found.n == 11
    assert found.models["a"].r2 == model(frame.drop(3), predictors=["a"]).r2


def test_each_row_left_out_is_listed_with_its_reason():
    frame = surface(n=9).astype({"y": object})
    frame.loc[0, "y"], frame.loc[1, "y"], frame.loc[2, "y"] = "broken", None, "3O.5"
    found = dataset(frame, predictors=["a"], where="kind != 'src'", exclude=[{"row": 2, "reason": "dropped"}])
    assert {group.reason: group.rows.tolist() for group in found.left_out} == {
        "does not meet the condition kind != 'src'": [4, 7, 10],
        "excluded: dropped": [2],
        "no value for y": [3],
    }


def test_a_derived_column_may_differ_from_its_source_by_case_alone():
    found = dataset(surface(n=8), predictors=["A"], derived={"A": "log(a)"})
    assert found.fitted.columns.numbers["A"] == pytest.approx(np.log(surface(n=8).a))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"where": "a > 99"}, "no rows are left"),
        ({"where": "a + 1"}, "not a condition"),
        ({"control": "kind == 'contrl'"}, "'OPC'"),
        ({"control": "kind == 'SRC'", "factors": ["kind"]}, "no fitted row"),
        ({"exclude": [{"row": 99, "reason": "x"}]}, "row 99"),
        ({"id": "kind", "exclude": [{"id": "OPX", "reason": "x"}]}, "'OPC'"),
        ({"response": "z", "derived": {"z": "0 * y + 3"}}, "nothing to explain"),
        ({"response": "z", "derived": {"z": "log(0 * y)"}}, "undefined"),
    ],
)
def test_bad_input_names_its_cause(keys, words):
    with pytest.raises(InputError, match=words):
        dataset(surface(n=12), predictors=["a"], **keys)


def test_levels_that_differ_only_in_case_are_not_guessed_at():
    frame = surface(n=12)
    frame.loc[3, "kind"] = "opc"
    with pytest.raises(InputError, match=r"'OPC' \(row 2\) and 'opc' \(row 5\)"):
        dataset(frame, predictors=["a"], factors=["kind"])


def test_the_note_on_ages_does_not_advise_counting_specimens_apart():
    frame = CUBES.assign(age=[7, 28, 7, 28, 7, 7])
    with_specimens = " ".join(dataset(frame, predictors=["x", "age"], specimens=["p", "q"]).notes)
    assert "a group that differs in every row" in with_specimens and "independent" not in with_specimens
    assert "say replicates: independent" in " ".join(
        dataset(frame, predictors=["x", "age"], response="p").notes
    )
