"""The files that the HTML page leads on to."""

from dataclasses import replace
from pathlib import Path

from adequa.report.document import Document, Link
from adequa.report.inputs import ReportInputs

FILES = {"pdf": ("PDF", "report.pdf"), "docx": ("Word", "report.docx"), "xlsx": ("Excel", "workings.xlsx")}


def with_links(document: Document, inputs: ReportInputs, folder: Path) -> Document:
    """The tables, and the reports of single responses, must be written already."""
    links = [Link(*FILES[kind]) for kind in FILES if kind in inputs.study.wanted_formats]
    links += [
        Link(f"Report on {name} alone", f"{name}/report.html")
        for name in inputs.parts
        if name and (folder / name / "report.html").exists()
    ]
    if inputs.part:
        links += [Link("All responses", "../report.html"), Link("All studies", "../../index.html")]
    else:
        links.append(Link("All studies", "../index.html"))
    tables = [
        Link(f"{name}: {file}" if name else file, Path(name, "tables", file).as_posix())
        for name in inputs.parts
        for file in sorted(path.name for path in (folder / name / "tables").glob("*.csv"))
    ]
    return replace(document, links=links, table_links=tables)
