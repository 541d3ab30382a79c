import numpy as np
import pytest

from adequa import InputError
from adequa.expressions.evaluate import evaluate
from adequa.expressions.syntax import columns_in, is_level, parse, quoted, substituted

COLUMNS = {"a": np.array([2.0, np.nan]), "w/c": np.array([0.5, 0.25]), "yield": np.array([3.0, 4.0])}


def value(text):
    return evaluate(text, 2, COLUMNS.__getitem__, lambda _, level: np.array([level == "it's", False]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3", 7),
        ("-a^2", -4),
        ("2^3^2", 512),
        ("2 ** -1 * 4", 2),
        ("8 / 4 / 2", 1),
        ("5 - 2 - 1", 2),
        ("1 / `w/c`", 2),
        ("yield * 2", 6),
        ("log(exp(2)) + log10(100) + sqrt(abs(-9))", 7),
        ("1e2 + .5", 100.5),
        ("1 < a <= 2", 1),
        ("3 < a < 5", 0),
        ("not a == 2 or a > 1 and a < 0", 0),
        ("0.1 + 0.2 == 0.3", 1),
        ("0.1 + 0.2 > 0.3", 0),
        (is_level("Set", "it's"), 1),
        ("'x' != Set", 1),
    ],
)
def test_arithmetic_follows_the_usual_rules(text, expected):
    assert value(text)[0] == pytest.approx(expected)


def test_a_gap_stays_a_gap_unless_the_rest_decides():
    assert np.isnan(value("a > 1")[1])
    assert np.isnan(value("not a > 1")[1])
    assert value("a > 1 and yield == 0")[1] == 0
    assert value("a > 1 or yield == 4")[1] == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("__import__('os')", "__import__"),
        ("a.real", "'.'"),
        ("a = 2", "=="),
        ("0,5 * a", "point"),
        ("(a + 1", "bracket"),
        ("Age (days) > 1", "backticks"),
        ("'w/c' * 2", "backticks"),
        ("a[0]", "'['"),
        ("", "ends too early"),
        ("(" * 3000, "too long"),
    ],
)
def test_what_is_no_expression_is_refused_with_a_cure(text, words):
    with pytest.raises(InputError) as refusal:
        parse(text)
    assert words in str(refusal.value)


@pytest.mark.parametrize("name", ["a", "w/c", "and", "28", "log", "back`tick", "Прочность", "kg/m³"])
def test_any_header_can_be_named(name):
    assert columns_in(f"{quoted(name)} + 1") == ([name], [])


def test_substitution_leaves_functions_and_text_alone():
    assert substituted("exp(exp) + (k == 'exp')", {"exp": "2"}) == "exp(2) + (k == 'exp')"
