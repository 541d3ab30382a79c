from itertools import combinations

import matplotlib
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas
from PIL import Image

from adequa.report.document import Figure
from adequa.report.figures.style import SETTINGS
from adequa.report.render import render
from adequa.report.sections import build_document


def visible_labels(canvas):
    for axes in canvas.axes:
        yield from axes.texts
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            low, high = sorted(axis.get_view_interval())
            yield axis.label
            yield from (tick.label1 for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high)
        yield from axes.get_legend().texts if axes.get_legend() else ()
    yield from (text for legend in canvas.legends for text in legend.texts)


@pytest.mark.parametrize(
    "name", ["chapter-5", "lattice", "strength-laws", "44 terms", "long names", "ternary", "tiny units"]
)
def test_no_label_is_clipped_or_overlaps_another(subject_of, name):
    figures = [block for block in build_document(subject_of(name)).flat_blocks if isinstance(block, Figure)]
    assert figures
    for figure in figures:
        with matplotlib.rc_context(SETTINGS):
            canvas = Canvas([size / 25.4 for size in figure.size_mm], 200)
            pixels = FigureCanvasAgg(canvas)
            figure.draw(canvas)
            pixels.draw()
            texts = [text for text in visible_labels(canvas) if text.get_text() and text.get_visible()]
            boxes = [(text.get_text(), text.get_window_extent().padded(3, -3)) for text in texts]
        outside = [text for text, box in boxes if canvas.bbox.count_contains(box.corners()) < 4]
        assert outside == [], figure.label
        assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == [], (
            figure.label
        )


def test_figures_for_print_and_the_same_bytes_on_two_cores(subject_of, tmp_path):
    for cores in (1, 2):
        (tmp_path / str(cores)).mkdir()
        render(subject_of("chapter-5", formats=["pdf", "figures"]), tmp_path / str(cores), cores)
    one, two = ({path.name: path.read_bytes() for path in (tmp_path / each).rglob("*.*")} for each in "12")
    assert one == two
    assert one["book--agreement.pdf"].startswith(b"%PDF") and b"<svg" in one["book--agreement.svg"]
    with Image.open(tmp_path / "1/figures/book--agreement.png") as image:
        assert round(image.info["dpi"][0]) == 300
