"""Draws a figure to files."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from adequa.report.document import Figure
from adequa.report.figures.style import MM_PER_INCH, SETTINGS
from adequa.report.fonts import fonts_for

NO_DATES: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def draw_figures(
    figures: Iterable[Figure], folder: Path, dpi: int, vector_kinds: Iterable[str], words: str = ""
) -> None:
    """`words` holds every name that the figures may show."""
    import matplotlib
    from matplotlib import font_manager
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure as Canvas
    from PIL import Image

    # A user's own matplotlib settings must not change the report.
    settings: Any = {
        key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"
    } | SETTINGS
    for path in fonts_for(words):
        font_manager.fontManager.addfont(path)
        settings["font.family"] = [*settings["font.family"], font_manager.get_font(path).family_name]
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for figure in figures:
            width, height = figure.size_mm
            canvas = Canvas((width / MM_PER_INCH, height / MM_PER_INCH), dpi)
            pixels: Any = FigureCanvasAgg(canvas)
            figure.draw(canvas)
            pixels.draw()
            # Without an alpha channel the PDF can take the image over as it is.
            image = Image.frombuffer("RGBA", pixels.get_width_height(), pixels.buffer_rgba()).convert("RGB")
            image.save(folder / f"{figure.label}.png", dpi=(dpi, dpi), compress_level=3)
            for kind in vector_kinds:
                with (folder / f"{figure.label}.{kind}").open("wb") as file:  # else CRLF on Windows
                    canvas.savefig(file, format=kind, dpi=dpi, metadata=NO_DATES[kind])
