"""The Word file against the Open XML schemas (openxml-audit), python-docx's reader and LibreOffice Writer."""

import re
import zipfile
from dataclasses import replace

import docx
import pytest
from lxml import etree
from openxml_audit import OpenXmlValidator

from adequa.report.document import Formula, Table
from adequa.report.formats import word
from adequa.report.formats.measure import one_line
from adequa.report.maths import maths

NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
}
STALE = "999"


def written(document, folder):
    word.write(document, folder)
    return folder / "report.docx"


def find(node, path):
    return node.xpath(path, namespaces=NAMESPACES)


def body_of(path):
    with zipfile.ZipFile(path) as archive:
        return etree.fromstring(archive.read("word/document.xml"))


def field_results(body):
    """Each field's instruction, and the element that holds the text it shows."""
    return [
        (code.text.split(), find(code, "../following-sibling::w:r[2]/w:t")[0])
        for code in find(body, "//w:instrText[not(contains(., 'TOC'))]")
    ]


@pytest.fixture(scope="module")
def path(document, drawn):
    return written(document, drawn())


@pytest.fixture(scope="module")
def pdfs(path, plain_document, drawn, convert):
    """The file as it is; with every field's stored value spoilt; and in the default house style."""
    body, spoilt = body_of(path), path.with_name("spoilt.docx")
    for _, text in field_results(body):
        text.text = STALE
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(spoilt, "w") as target:
        for name in source.namelist():
            target.writestr(name, etree.tostring(body) if name == "word/document.xml" else source.read(name))
    plain = written(plain_document, drawn())
    return convert("pdf", path, spoilt, plain.rename(plain.with_name("plain.docx")))


def test_is_valid_open_xml(path):
    # The validator also asks for two parts that the standard leaves optional.
    faults = [str(error) for error in OpenXmlValidator().validate(path).errors]
    assert [
        fault for fault in faults if not re.search("relationships/(fontTable|theme)' is missing", fault)
    ] == []


def test_every_style_in_use_is_defined(path):
    used = set(find(body_of(path), "//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val"))
    assert used <= {style.style_id for style in docx.Document(path).styles}


def test_has_real_headings_and_house_style(path, document):
    opened = docx.Document(path)
    headings = [
        (each.style.name, each.text) for each in opened.paragraphs if each.style.name.startswith("Heading")
    ]
    assert headings[:3] == [
        ("Heading 1", "Worked calculation"),
        ("Heading 2", "Long equations"),
        ("Heading 3", "Deep heading"),
    ]
    assert (opened.core_properties.author, opened.core_properties.title) == ("Автор & Co_", document.title)
    assert opened.sections[0].page_width.mm == pytest.approx(210, abs=0.1)


def test_stored_field_values_are_those_that_libreoffice_works_out(pdfs, pdf_text):
    stored, updated = pdf_text(pdfs[0], "-layout"), pdf_text(pdfs[1], "-layout")
    assert updated.split() == stored.split()
    assert "See Table B.2, Figure B.2 and Section B.1.1.1" in " ".join(stored.split())
    assert " ".join(stored.split()).count("Table B.3 ends a line.") == 6


def test_references_show_the_text_of_their_bookmarks(path):
    body = body_of(path)
    references = [(code[1], text.text) for code, text in field_results(body) if "MERGEFORMAT" in code]
    assert len(references) == 8
    for name, shown in references:
        inside = (
            f"//w:bookmarkStart[@w:name='{name}']/following-sibling::w:r[following-sibling::w:bookmarkEnd]"
        )
        assert "".join(find(body, inside + "/w:t/text()")) == shown


def test_every_page_has_its_number_head_and_fingerprint(pdfs, pdf_text):
    for number, page in enumerate(pdf_text(pdfs[0], "-layout").split("\f")[:-1], 41):
        assert page.split()[-3:] == ["Fingerprint", "ab12cd34", str(number)]
        assert page.strip().startswith("Appendix B. Cubes & σ_c at 100%")
    plain = " ".join(pdf_text(pdfs[2], "-layout").split())
    assert "See Table 2, Figure 2 and Section 1.1.1" in plain
    assert "Appendix" not in plain
    assert 'width="612' in pdf_text(pdfs[2], "-bbox")


def test_contents_are_filled_in_and_linked(path):
    body = body_of(path)
    entries = [" ".join(find(link, ".//w:t/text()")) for link in find(body, "//w:hyperlink")]
    assert entries[:2] == ["B.1 Worked calculation", "B.1.1 Long equations"]
    assert set(find(body, "//w:hyperlink/@w:anchor")) <= set(find(body, "//w:bookmarkStart/@w:name"))
    assert find(body, "//w:instrText[contains(., 'TOC')]")


def test_nothing_passes_the_margin_and_no_number_is_cut(pdfs, pdf_text, document):
    boxes = re.findall(r'xMax="([\d.]+)"[^>]*>([^<]*)</word>', pdf_text(pdfs[0], "-bbox"))
    assert max(float(right) for right, _ in boxes) <= 190.5 / 25.4 * 72
    wide = next(block for block in document.blocks if isinstance(block, Table) and block.label == "wide")
    assert {cell for row in wide.rows for cell in row[1:]} <= {text for _, text in boxes}
    text = pdf_text(pdfs[0])
    assert all(f"0.00{7001 + term}" in text for term in range(44))
    assert "¿" not in text  # LibreOffice's mark for a formula that it cannot read


def test_a_long_table_repeats_its_head(pdfs, pdf_text):
    pages = [page for page in pdf_text(pdfs[0], "-layout").split("\f") if re.search(r"\bM\d+\b", page)]
    assert len(pages) > 1
    assert all(re.search(r"^\s*Mix\b", page, re.MULTILINE) for page in pages)


def test_equations_are_native(document, drawn):
    formula = maths(r"s = \sqrt{\frac{\sum (y_i - \hat{y})^2}{n - p}}")
    body = body_of(written(replace(document, blocks=[Formula(formula)]), drawn()))
    fraction = find(body, "//m:oMathPara/m:oMath/m:rad/m:e/m:f")[0]
    assert find(fraction, "m:den//m:t/text()") == ["n", "−", "p"]
    assert find(fraction, "m:num/m:nary/m:e/m:sSup/m:e/m:d/m:e/m:acc//m:t/text()") == ["y"]


def test_a_long_equation_breaks_between_terms_and_loses_none(document, drawn):
    formula = [block for block in document.blocks if isinstance(block, Formula)][2]
    body = body_of(written(replace(document, blocks=[formula]), drawn()))
    lines = ["".join(find(line, ".//m:t/text()")).replace("\u200b", "") for line in find(body, "//m:oMath")]
    assert len(lines) > 5
    assert all(line[0] in "+−" for line in lines[1:])
    assert "".join(lines).replace("⋅", "·") == one_line(formula.body).replace(" ", "")


def test_users_text_stays_text(path, awkward):
    table = docx.Document(path).tables[-1]
    assert [cell.text for cell in table.rows[0].cells] == [awkward[0], "bell  tab  line end"]
    assert [row.cells[0].text for row in table.rows[1:]] == awkward
    in_equations = find(body_of(path), "//m:r[m:rPr/m:nor]/m:t/text()")
    assert {"word " + text.replace('"', "”") for text in awkward} <= set(in_equations)


def test_figures_have_alt_text_and_their_size(path):
    assert find(body_of(path), "//wp:docPr/@descr")[0] == 'A rising curve <"parity">'
    assert [round(shape.width.mm) for shape in docx.Document(path).inline_shapes] == [80, 170]


def test_two_studies_share_no_bookmark(path, plain_document, drawn):
    other = written(plain_document, drawn())
    first, second = (set(find(body_of(each), "//w:bookmarkStart/@w:name")) for each in (path, other))
    assert first and not first & second


def test_bytes_repeat_and_hold_no_date_or_path(path, document, drawn):
    assert written(document, drawn()).read_bytes() == path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        assert {member.date_time for member in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
        assert not any(str(path.parent).encode() in archive.read(name) for name in archive.namelist())
