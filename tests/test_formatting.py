import pytest

from adequa.formatting import beside_limit, fixed, number, p_value, percent, share, short, titled


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (number(-1234.567), "−1235"),
        (number(123456.7), "123,457"),
        (number(9.9996), "10.00"),
        (titled("Sand", "kg/m3"), "Sand (kg/m³)"),
        (titled("Sand [kg/m³]", "kg/m3"), "Sand [kg/m³]"),
        (titled("Slump, mm", "mm"), "Slump, mm"),
        (number(0.000012345, 3), "1.23×10⁻⁵"),
        (number(None), "–"),
        (short(0.050), "0.05"),
        (short(100), "100"),
        (share(0.999996), "0.999996"),
        (percent(0.99999), "> 99.9%"),
        (p_value(1.0), "> 0.999"),
        (p_value(0.0495), "0.0495"),
        (p_value(0.0), "< 0.001"),
        (p_value(0.04996), "0.04996"),
        (p_value(0.05004), "0.05004"),
        (p_value(0.0004, level=0.0001), "0.0004"),
        (beside_limit(0.89996, 0.9), "0.89996"),
    ],
)
def test_rounding_never_hides_which_side_of_a_limit_a_value_is_on(written, expected):
    assert written == expected


@pytest.mark.parametrize("noise", [-1e-13, 0, 1e-13])
def test_a_half_rounds_away_from_zero_as_in_excel_whatever_the_noise_in_it(noise):
    assert [number(14.925 + noise), fixed(-0.125 + noise, 2), number((2.5 + noise) * 1e-7, 1)] == [
        "14.93",
        "−0.13",
        "3×10⁻⁷",
    ]
