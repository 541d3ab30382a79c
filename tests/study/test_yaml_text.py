"""Changing keys in a study file's text. PyYAML reads the outcome back."""

import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as some

from adequa.study.convert import convert_keys
from adequa.study.yaml_text import with_keys

TEXT = """\
# top
title:   "No # comment"   # beside the title
data:
    file: data/t.csv  # beside the file
    # between
    missing: [lost,  # inside
              gone]

# above the predictors
predictors:
- a  # why a
# - z  # not used
- b  # why b
factors:
  # none yet
control: >-
  Set ==
  'c'
models:
  one: &model {family: linear}  # first
  two: *model
# end
"""


def keys(text):
    return convert_keys(yaml.safe_load(text))[0]


def test_only_the_changed_entry_is_written_again():
    new = keys(TEXT) | {"predictors": ["b", "no"]}
    new["data"] |= {"sheet": "28"}
    assert with_keys(TEXT, new) == TEXT.replace("gone]\n", "gone]\n    sheet: '28'\n").replace(
        "- a  # why a\n# - z  # not used\n- b  # why b\n",
        "  - b  # why b\n  - 'no'\n# Was: - a  # why a\n# - z  # not used\n",
    )


@pytest.mark.parametrize(
    "text", [TEXT.replace("\n", "\r\n"), TEXT[:-1], "{title: x}  # flow\n", "# only this\n"]
)
def test_other_layouts(text):
    new = with_keys(text, keys(text + "\n" if "title" in text else "{}") | {"title": "y"})
    assert keys(new)["title"] == "y" and ("\r\n" in new) == ("\r\n" in text)
    assert text.split("#")[-1].strip() in new


NAMES = some.text("ab #:-'\"[],é%1.", min_size=1).map(str.strip).filter(bool)


@settings(max_examples=60)
@given(some.sets(some.sampled_from(list(keys(TEXT)))), some.lists(NAMES, max_size=3), NAMES, some.booleans())
def test_any_change_gives_just_those_keys_and_keeps_every_comment(dropped, names, name, drops_anchor):
    new = keys(TEXT) | {"factors": names, "units": {name: name}}
    new["data"] |= {"missing": names}
    new["models"] = (
        {"two": {"family": "linear"}} if drops_anchor else new["models"] | {"one": {"family": "quadratic"}}
    )
    new = {key: value for key, value in new.items() if key not in dropped}
    text = with_keys(TEXT, new)
    assert keys(text) == new
    assert all(comment in text for comment in re.findall(r"# (?!comment)[^#\n]*\w", TEXT))
