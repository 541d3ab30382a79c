"""Writes a report in every format that its study asks for."""

import shutil
from pathlib import Path

from adequa.report.document import Document, Figure, References
from adequa.report.figures.drawing import draw_figures
from adequa.report.formats import csv_tables, html, pdf
from adequa.report.sections import build_document, views_of
from adequa.report.subject import Subject
from adequa.report.view import View

DPI, PRINT_DPI = 200, 300


def render(subject: Subject, folder: Path) -> list[str]:
    """Returns what the user should be told."""
    formats, document = subject.study.wanted_formats, build_document(subject)
    views = views_of(subject.parts, subject.provenance.declared)
    _figures(subject, views, document, folder)
    if "" in views:
        csv_tables.write(views[""], folder)
    cited = [
        work.bibtex for block in document.blocks if isinstance(block, References) for work in block.items
    ]
    (folder / "references.bib").write_bytes("\n\n".join(cited).encode() + b"\n")
    page = html.page(document, folder / "figures")
    (folder / "report.html").write_bytes(page.encode())
    if "docx" in formats:
        from adequa.report.formats import word

        word.write(document, folder)
    if "latex" in formats:
        from adequa.report.formats import latex

        latex.write(document, folder)
    if "xlsx" in formats:
        from adequa.report.formats import workbook

        workbook.write(subject, document, folder)
    if "pdf" in formats:
        if warning := pdf.missing_engine():
            return [warning]
        pdf.write(page, subject.provenance.attachments, folder / "report.pdf")
    return []


def _figures(subject: Subject, views: dict[str, View], document: Document, folder: Path) -> None:
    formats, figures = set(subject.study.wanted_formats), folder / "figures"
    kinds = ["pdf", "svg"] if "figures" in formats else ["pdf"] if "latex" in formats else []
    figures.mkdir(exist_ok=True)
    # A report of several responses takes over the figures of their own reports.
    for name, view in views.items():
        if name and subject.parts[name].study.wanted_formats == subject.study.wanted_formats:
            for drawn in (folder / name / "figures").glob("*"):
                shutil.copyfile(drawn, figures / view.label(drawn.name))
    wanted = [block for block in document.flat_blocks if isinstance(block, Figure)]
    if missing := [figure for figure in wanted if not (figures / f"{figure.label}.png").exists()]:
        draw_figures(missing, figures, PRINT_DPI if formats & {"docx", "figures", "latex"} else DPI, kinds)
