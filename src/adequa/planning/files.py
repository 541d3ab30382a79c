"""Writes what was planned: all of it or nothing, and over no file that is there."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from adequa.errors import InputError
from adequa.pipeline import layout
from adequa.pipeline.faults import describe_os_error
from adequa.planning.design import Design, require_free
from adequa.planning.more import More
from adequa.planning.protocol import protocol
from adequa.records.files import keep_line_ends
from adequa.report.formats import html, pdf


@dataclass(frozen=True)
class Written:
    """Each path leads from the project's folder."""

    study: Path
    sheet: Path
    protocols: list[Path]  # as HTML, and as PDF if one can be made here; further mixes get none
    warnings: list[str]


def write(planned: Design | More, project: Path) -> Written:
    name = planned.file.name
    require_free(name, project)
    protocols, warnings = _protocols(planned) if isinstance(planned, Design) else ({}, [])
    sheet, study = layout.lab_sheet(name), layout.STUDIES / f"{name}.yaml"
    begun = []
    try:
        for path, content in {
            sheet: planned.sheet.workbook(),
            **protocols,
            study: planned.text.encode(),
        }.items():
            (project / path).parent.mkdir(parents=True, exist_ok=True)
            with (project / path).open("xb") as file:
                begun.append(project / path)
                file.write(content)
        keep_line_ends(project)
    except BaseException as error:
        for path in begun:
            path.unlink()
        if isinstance(error, OSError):
            raise InputError(describe_os_error(error), key="--directory") from None
        raise
    return Written(study, sheet, list(protocols), warnings)


def _protocols(design: Design) -> tuple[dict[Path, bytes], list[str]]:
    page, (as_html, as_pdf) = html.page(protocol(design)), layout.protocols(design.file.name)
    with TemporaryDirectory() as folder:
        printed = Path(folder, as_pdf.name)
        if warning := pdf.missing_engine() or pdf.write(page, lambda _: b"", {}, printed):
            return {as_html: page.encode()}, [f"Print the protocol from a browser. {warning}"]
        return {as_html: page.encode(), as_pdf: printed.read_bytes()}, []
