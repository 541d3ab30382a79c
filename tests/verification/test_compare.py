import itertools
import random

import numpy as np
import pytest

from adequa.audit.extracts import decode_extract, encode_extract
from adequa.records.table import Columns, Extract, Labels
from adequa.report.figures.style import SETTINGS
from adequa.report.formats.pdf import uses_system_fonts
from adequa.verification.compare import differences, text_difference
from adequa.verification.pictures import pixel_mismatch


def places(recorded, recomputed, jittered=None):
    return [gap.place for gap in differences(recorded, recomputed, jittered or recomputed)]


def test_the_tolerance_is_relative_at_any_scale():
    draw = random.Random(1)
    for _ in range(200):
        value = draw.choice([-1, 1]) * 10 ** draw.uniform(-200, 200)
        assert places({"a": [value * (1 + 1e-7)]}, {"a": [value]}) == []
        assert places({"a": [value * (1 + 1e-5)]}, {"a": [value]}) == ["a.0"]


def test_rounding_noise_may_differ_but_only_by_its_own_size():
    assert places({"b": -3e-16}, {"b": 1e-16}, {"b": 2e-15}) == []
    assert places({"b": 1e-9}, {"b": 1e-16}, {"b": 2e-15}) == ["b"]


@pytest.mark.parametrize(
    ("one", "other"), [(1, True), (None, 0.0), ([1], [1, 2]), ({}, []), (24, 25), (10**400, 1.0)]
)
def test_values_of_another_kind_or_count_differ(one, other):
    assert places({"a": one}, {"a": other})


def test_text_may_differ_only_in_far_digits():
    assert text_difference("r,0.12345678901\n", "r,0.12345678902\n") is None
    for forged in ("r,0.124\n", "r,-0.123\n", "s,0.123\n", "r,0.123\nmore"):
        assert text_difference(forged, "r,0.123\n")


def test_an_extract_survives_json_to_the_last_bit():
    values = np.random.default_rng(1).integers(0, 0x7FF << 52, 500).view(np.float64)
    values[:2] = np.nan, -0.0
    columns = Columns(500, {"x": values}, {"id": Labels.of(str(number % 7) for number in range(500))})
    text = encode_extract(Extract("a.csv", None, np.arange(500), columns, {}, {}, [], [], []))
    again = decode_extract(text)
    assert again.columns.numbers["x"].tobytes() == values.tobytes()
    assert again.columns.labels["id"].texts() == columns.labels["id"].texts()
    with pytest.raises(ValueError, match="length"):
        decode_extract(text.replace(b'"size":500', b'"size":499'))


def test_a_pdf_with_a_font_of_the_system_is_told_from_one_without(full, tmp_path):
    from weasyprint import HTML

    HTML(string="<p>In whatever font the system has").write_pdf(tmp_path / "other.pdf")
    assert uses_system_fonts(tmp_path / "other.pdf")
    assert not uses_system_fonts(full.report / "report.pdf")


def test_a_picture_may_shift_by_a_pixel_but_no_small_digit_passes_for_another():
    import matplotlib
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    def drawn(text):
        with matplotlib.rc_context(SETTINGS):
            canvas = FigureCanvasAgg(Figure((0.5, 0.3), 200))
            canvas.figure.text(0.2, 0.3, text, size=7)
            canvas.draw()
        return np.array(canvas.buffer_rgba())[..., :3]

    digits = list(map(drawn, "0123456789"))
    assert all(pixel_mismatch(*pair) for pair in itertools.combinations(digits, 2))
    assert not any(pixel_mismatch(own, np.roll(own, 1, axis=1)) for own in digits)
