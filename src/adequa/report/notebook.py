"""Page 1 and the comparison of the candidates, as HTML for a notebook."""

from pathlib import Path
from tempfile import TemporaryDirectory

from adequa.report.document import Block, Document, Figure, Heading, HouseStyle
from adequa.report.figures.drawing import draw_figures
from adequa.report.formats import html
from adequa.report.glossary import explained
from adequa.report.inputs import AnalysedResponse
from adequa.report.sections import views_of
from adequa.report.sections.candidates import comparison_table
from adequa.report.sections.summary import summary

DPI = 150


def notebook_html(parts: dict[str, AnalysedResponse], declared: dict[str, frozenset[str]]) -> str:
    blocks: list[Block] = []
    for name, view in views_of(parts, declared).items():
        blocks += [Heading(1, name, view.label("response"))] if name else []
        blocks += [*summary(view), comparison_table(view)]
    document = Document("", "", "", HouseStyle(), "", explained(blocks))
    words = "".join(name for view in views_of(parts, declared).values() for name in view.names)
    with TemporaryDirectory() as folder:
        draw_figures(
            [block for block in document.flat_blocks if isinstance(block, Figure)],
            Path(folder),
            DPI,
            [],
            words,
        )
        return html.with_pictures(
            html.page(document, "notebook.html.j2"), lambda label: Path(folder, f"{label}.png").read_bytes()
        )
