"""Assembles the parts of the Word file."""

import zipfile
from functools import partial
from io import BytesIO
from pathlib import Path

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.package import Package
from jinja2 import Environment, PackageLoader, StrictUndefined

from adequa.report.document import Document, Figure
from adequa.report.formats.measure import printable
from adequa.report.formats.titles import running_head
from adequa.report.formats.word.body import WIDTH, Body

PAPER_TWIPS = {"A4": (11906, 16838), "Letter": (12240, 15840)}
EMU_PER_MM = 36000
PARTS = {
    "styles": (CONTENT_TYPE.WML_STYLES, RELATIONSHIP_TYPE.STYLES),
    "numbering": (CONTENT_TYPE.WML_NUMBERING, RELATIONSHIP_TYPE.NUMBERING),
    "settings": (CONTENT_TYPE.WML_SETTINGS, RELATIONSHIP_TYPE.SETTINGS),
    "header": (CONTENT_TYPE.WML_HEADER, RELATIONSHIP_TYPE.HEADER),
    "footer": (CONTENT_TYPE.WML_FOOTER, RELATIONSHIP_TYPE.FOOTER),
}
TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
TEMPLATES.filters.update(printable=printable, running_head=running_head)


def write(document: Document, folder: Path) -> None:
    """Writes folder/report.docx, with the figures in folder/figures."""
    package = Package()
    # The main part's XML names its relationships, so it is filled in last.
    main = MainPart(PackURI("/word/document.xml"), CONTENT_TYPE.WML_DOCUMENT_MAIN, package=package)
    package.relate_to(main, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
    render = partial(_render, document=document, width=WIDTH, paper=PAPER_TWIPS[document.style.paper])
    links = {
        name: main.relate_to(
            Part(PackURI(f"/word/{name}.xml"), kind, render(name).encode(), package), relation
        )
        for name, (kind, relation) in PARTS.items()
    }
    properties = render("properties").encode()
    core = Part(PackURI("/docProps/core.xml"), CONTENT_TYPE.OPC_CORE_PROPERTIES, properties, package)
    package.relate_to(core, RELATIONSHIP_TYPE.CORE_PROPERTIES)

    def picture(figure: Figure) -> str:
        image = package.get_or_add_image_part(str(folder / "figures" / f"{figure.label}.png"))
        return render(
            "picture",
            figure=figure,
            link=main.relate_to(image, RELATIONSHIP_TYPE.IMAGE),
            number=list(document.numbers).index(figure.label) + 1,
            size=[int(length * EMU_PER_MM) for length in figure.size_mm],
        )

    main.xml = render("document", body=Body(document, picture).xml(), links=links)
    _save(package, folder / "report.docx")


class MainPart(Part):
    xml = ""

    @property
    def blob(self) -> bytes:
        return self.xml.encode()


def _render(name: str, **values: object) -> str:
    return TEMPLATES.get_template(f"{name}.xml").render(values)


def _save(package: Package, path: Path) -> None:
    """python-docx dates each member by the clock, so they are stored again without a date."""
    dated = BytesIO()
    package.save(dated)
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            method = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            target.writestr(member, source.read(name), method)
