import pytest

from adequa.study.columns import is_age


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("age", ""),
        ("CuringAge", ""),
        ("age_days", ""),
        ("Curing period", ""),
        ("Days", ""),
        ("Time", "d"),
        ("Idade", ""),
        ("Возраст, сут", ""),
        ("养护龄期", ""),
    ],
)
def test_an_age_is_known_by_its_name_or_its_unit(name, unit):
    assert is_age(name, unit)


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("Dosage", ""),
        ("time", "min"),
        ("Curing temperature", "°C"),
        ("Cement strength at 28 days", "MPa"),
        ("Day 7", ""),
    ],
)
def test_other_columns_are_no_ages(name, unit):
    assert not is_age(name, unit)
