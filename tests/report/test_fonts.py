"""Names in a script that the bundled fonts lack."""

import shutil
import tempfile
from pathlib import Path

import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure as Canvas
from tables import surface

from adequa import InputError
from adequa.report import fonts
from adequa.report.document import Figure
from adequa.report.figures.drawing import draw_figures
from adequa.report.formats import pdf
from adequa.report.sections import build_document
from reports import inputs_of

UNASSIGNED = "\u0530"  # no font has it


def written(text, folder):
    return pdf.write(
        f"<html lang='en'><p style='font-family: Adequa Text'>{text}", bytes, {}, folder / "r.pdf"
    )


def test_a_character_without_a_font_gives_no_pdf_and_a_message(tmp_path):
    assert "No PDF was made" in written(f"a {UNASSIGNED} b", tmp_path)
    assert not (tmp_path / "r.pdf").exists()
    assert written("a b", tmp_path) is None and (tmp_path / "r.pdf").exists()
    assert "Noto Sans CJK" in fonts.font_to_install(["水"]) and "Noto Sans Thai" in fonts.font_to_install(
        ["ก"]
    )


def test_a_font_that_cannot_be_loaded_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "FONTS", [("Adequa Text", "normal", "normal", "absent")])
    with pytest.raises(InputError, match="cannot be loaded"):
        written("a", tmp_path)


def test_fonts_are_kept_under_an_ascii_name_where_one_is_to_be_had_and_then_removed(tmp_path, monkeypatch):
    (tmp_path / "José").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "José"))
    monkeypatch.setenv("PUBLIC", str(tmp_path))
    with pdf._ascii_temporary_folder():
        left = Path(tempfile.mkdtemp())
        assert left.parents[1] == tmp_path and str(left).isascii()
    assert not left.exists()
    assert tempfile.gettempdir() == str(tmp_path / "José")


@pytest.fixture
def machine(monkeypatch):
    """Sets the fonts that the machine has."""

    def install(*paths):
        monkeypatch.setattr(font_manager, "findSystemFonts", lambda: list(map(str, paths)))
        fonts._machine_fonts.cache_clear()
        fonts._font_with.cache_clear()

    yield install
    install()


def test_a_figure_takes_a_font_of_the_machine_that_has_the_name(machine, tmp_path):
    from fontTools.ttLib import TTFont

    font = TTFont(shutil.copy(font_manager.findfont("DejaVu Serif"), tmp_path / "own.ttf"))
    for table in font["cmap"].tables:
        table.cmap |= {ord("水"): "W"} if table.isUnicode() else {}
    for record in font["name"].names:
        record.string = "Own" if record.nameID in (1, 4, 6, 16) else record.string
    font.save(tmp_path / "with water.ttf")

    def drawn():
        figure = Figure("f", "", "", (20, 20), lambda canvas: canvas.text(0.3, 0.3, "水"))
        draw_figures([figure], tmp_path, 100, [], "水")
        return (tmp_path / "f.png").read_bytes()

    machine()
    as_box = drawn()
    machine(tmp_path / "with water.ttf")
    assert fonts.lacking("水 灰 water") == ["灰"] and drawn() != as_box


def test_without_a_font_the_figures_use_symbols(machine):
    machine()
    frame = surface(n=12).rename(columns={"a": "水灰比", "y": "强度"})
    keys = {"response": "强度", "predictors": ["水灰比", "b"], "models": {"m": {"family": "linear"}}}
    labels = set()
    for figure in build_document(inputs_of(frame, keys)).flat_blocks:
        if isinstance(figure, Figure):
            figure.draw(canvas := Canvas())
            labels |= {text for axes in canvas.axes for text in (axes.get_xlabel(), axes.get_ylabel())}
    assert "x₁" in labels and not fonts.lacking("".join(labels))
