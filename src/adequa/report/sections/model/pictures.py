"""What the model predicts, in pictures."""

from collections.abc import Iterator

from adequa.report.document import Block
from adequa.report.figures.model_pictures import effect_figures
from adequa.report.figures.surfaces import surface_figures
from adequa.report.view import ModelView


def pictures(shown: ModelView) -> Iterator[Block]:
    """The section "What the model predicts"."""
    if figures := [*effect_figures(shown), *surface_figures(shown)]:
        yield shown.heading("What the model predicts", "pictures")
        yield from figures
