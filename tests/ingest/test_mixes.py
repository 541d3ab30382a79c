"""What a mix is, which column is the age, and what groups are called."""

import numpy as np
import pandas
import pytest

import adequa
from adequa.errors import InputError
from reports import block, document_of, words

RANDOM = np.random.default_rng(4)
DOSE, TIME = np.repeat(np.arange(8) * 5.0, 3), np.tile([7.0, 14, 28], 8)
RESULT = 30 - 0.2 * DOSE + 4 * np.log(TIME) + np.repeat(RANDOM.normal(0, 1, 8), 3) + RANDOM.normal(0, 0.3, 24)


def results(name, **keys):
    frame = pandas.DataFrame({"dose": DOSE, name: TIME, "y": RESULT})
    return adequa.validate(frame, response="y", predictors=["dose", name], **keys).to_dict()


def test_a_declared_age_is_treated_as_a_known_one_is():
    known, declared = results("Age"), results("T", age="T")
    assert (known["groups"], declared["groups"], results("T")["groups"]) == (8, 8, None)
    assert list(declared["models"]) == list(known["models"])
    assert "linear-log-age" in declared["models"]


@pytest.mark.parametrize(("name", "keys"), [("Age", {"age": "none"}), ("First day curing temperature", {})])
def test_what_is_no_age_gets_no_logarithm_and_makes_no_mixes(name, keys):
    found = results(name, **keys)
    assert (found["groups"], [model for model in found["models"] if "age" in model]) == (None, [])


def test_the_age_must_be_a_setting_and_cannot_explain_a_result_of_the_mix():
    with pytest.raises(InputError, match="'Day' is no predictor"):
        results("T", age="Day")
    with pytest.raises(InputError, match="cannot depend on 'Age'"):
        results("Age", once_per_mix=True)


@pytest.mark.parametrize(
    ("column", "called"), [("Paper", "8 papers"), ("Oven", "8 groups"), ("Mix", "8 mixes")]
)
def test_groups_are_called_what_they_are_and_pooled_ones_have_no_plain_mix(column, called):
    frame = pandas.DataFrame({column: DOSE.astype(str), "x": TIME - 7, "z": DOSE, "y": RESULT})
    document = document_of(frame, predictors=["x", "z"], group=column, baseline="x == 0")
    assert f"24 observations of {called}" in words(document) and f"Among the {called}" in words(document)
    assert (block(document, "baseline") is None) == (column == "Paper")


def test_the_error_that_papers_share_is_not_called_that_of_a_mix():
    shift = np.random.default_rng(3).normal(0, 5, 8).repeat(3)
    frame = pandas.DataFrame({"Paper": list("aaabbbcccdddeeefffggghhh"), "x": TIME, "y": RESULT + shift})
    text = words(document_of(frame, predictors=["x"], group="Paper"))
    for phrase in ("Within a paper", "of one paper share", "from its paper", "not several papers"):
        assert phrase in text
