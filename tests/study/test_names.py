import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adequa.errors import InputError
from adequa.study.load import study_from_keys
from adequa.study.names import name_fault, usable_name


@pytest.mark.parametrize(
    "name",
    [
        "ash-10%",
        "con",
        "AUX",
        "nul.x",
        "a" * 20,
        "a" * 100 + "b",
        "б" * 50 + "b",
        "a{b}",
        "",
        "dot.",
        ".dot",
        "a\nb",
        "_edited",
    ],
)
def test_these_cannot_name_a_folder(name):
    assert "cannot name a folder" in name_fault(name)


@pytest.mark.parametrize("name", ["cubes-28d", "-Ana's mix $HOME; β (1)", "concrete", "a" * 99 + "b", "强度"])
def test_these_can_and_are_left_as_they_are(name):
    assert (name_fault(name, ["other"]), usable_name(name)) == (None, name)


def test_names_that_a_file_system_takes_for_one_are_refused():
    assert "share one with 'Be\u0301ton'" in name_fault("béton", ["Be\u0301ton"])


def test_a_response_is_named_by_the_same_rule():
    with pytest.raises(InputError, match="Windows") as refused:
        study_from_keys("cubes", {"response": "y", "predictors": ["x"], "responses": {"aux": {}}})
    assert refused.value.key == "responses.aux"


@settings(max_examples=200)
@given(st.text(st.characters(), max_size=150) | st.sampled_from(["con", "..", "~$a", "index.html"]))
def test_any_text_gives_a_usable_name(text):
    assert name_fault(usable_name(text)) is None
