"""Writes a report in every format that its study asks for."""

import shutil
from pathlib import Path

from adequa.report.document import Document, Figure, References
from adequa.report.figures.drawing import draw_figures
from adequa.report.fonts import font_to_install, lacking
from adequa.report.formats import csv_tables, html, pdf
from adequa.report.inputs import ReportInputs
from adequa.report.links import with_links
from adequa.report.second_core import started
from adequa.report.sections import build_document, views_of
from adequa.report.view import View

DPI, PRINT_DPI = 200, 300


def render(inputs: ReportInputs, folder: Path, cores: int = 1) -> list[str]:
    """Returns what the user should be told. The bytes written do not depend on `cores`."""
    document, views = build_document(inputs), views_of(inputs.parts, inputs.provenance.declared)
    words = "".join(name for view in views.values() for name in view.names)
    warning = None
    with started(lambda: _figures(inputs, views, document, folder, words), cores) as figures_drawn:
        if "" in views:
            csv_tables.write(views[""], folder)
        page = html.page(with_links(document, inputs, folder))

        def picture(label: str) -> bytes:
            figures_drawn()
            return (folder / "figures" / f"{label}.png").read_bytes()

        if "pdf" in inputs.study.wanted_formats:
            attachments = inputs.provenance.attachments
            if warning := pdf.missing_engine() or pdf.write(
                page, picture, attachments, folder / "report.pdf"
            ):
                page = html.without_pdf(page)
        if not warning and (signs := lacking(words)):
            warning = f"The figures show symbols or boxes for some names, because {font_to_install(signs)}"
        (folder / "report.html").write_bytes(html.with_pictures(page, picture).encode())
    _exports(inputs, document, folder)
    return [warning] if warning else []


def _exports(inputs: ReportInputs, document: Document, folder: Path) -> None:
    formats = inputs.study.wanted_formats
    cited = [
        work.bibtex for block in document.blocks if isinstance(block, References) for work in block.items
    ]
    (folder / "references.bib").write_bytes("\n\n".join(cited).encode() + b"\n")
    if "docx" in formats:
        from adequa.report.formats import word

        word.write(document, folder)
    if "latex" in formats:
        from adequa.report.formats import latex

        latex.write(document, folder)
    if "xlsx" in formats:
        from adequa.report.formats import workbook

        workbook.write(inputs, document, folder)


def _figures(
    inputs: ReportInputs, views: dict[str, View], document: Document, folder: Path, words: str
) -> None:
    formats, figures = set(inputs.study.wanted_formats), folder / "figures"
    kinds = ["pdf", "svg"] if "figures" in formats else ["pdf"] if "latex" in formats else []
    figures.mkdir(exist_ok=True)
    # A report of several responses takes over the figures of their own reports.
    taken = set()
    for name, view in views.items():
        if name and set(inputs.parts[name].study.wanted_formats) == formats:
            for drawn in (folder / name / "figures").glob("*"):
                shutil.copyfile(drawn, figures / view.label(drawn.name))
                taken.add(view.label(drawn.stem))
    if missing := [
        block for block in document.flat_blocks if isinstance(block, Figure) and block.label not in taken
    ]:
        draw_figures(
            missing, figures, PRINT_DPI if formats & {"docx", "figures", "latex"} else DPI, kinds, words
        )
