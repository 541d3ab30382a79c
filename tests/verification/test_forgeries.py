"""Forgeries with fresh hashes, whose record also asks for a weaker check. None may exit 0."""

import base64
import io
import random
import re
import shutil
import zipfile

import pypdf
import pytest
from forging import claim, cover_up, edit_json, edit_text
from PIL import Image, ImageDraw
from projects import Project, cubes
from pypdf.annotations import FreeText

from adequa.report.formats import pdf
from adequa.report.style_sheet import only_styles

OTHER_CODE = {"adequa code": "0" * 12}


def printed_r2(project):
    return f"{project.json('results.json')['models']['plane']['r2']:.4f}"


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    project = Project.make(tmp_path_factory.mktemp("printed"), ["html", "pdf"])
    project.build()
    return project


@pytest.fixture
def with_pdf(printed, tmp_path):
    return shutil.copytree(printed.report, tmp_path / "handed over")


def test_an_edited_page_is_not_excused_by_naming_other_code(plain, folder, check, tmp_path):
    edit_text(folder / "report.html", printed_r2(plain), "0.9999")
    claim(folder, **OTHER_CODE)
    cover_up(folder)
    status, output = check(folder, tmp_path / "true")
    assert (status, output.partition(":")[0]) == (4, "Partly confirmed")
    assert f"is '0.9999', but the data gives '{printed_r2(plain)}'" in output
    assert (tmp_path / "true/report.html").read_bytes() == (plain.report / "report.html").read_bytes()


def test_an_edited_page_is_not_excused_by_versions_that_spell_the_numbers(plain, folder, check):
    edit_text(folder / "report.html", printed_r2(plain), "0.9999")
    versions = {"numpy": "0.9999", "scipy": printed_r2(plain)}
    edit_json(folder / "audit.json", lambda audit: audit["versions"].update(versions))
    cover_up(folder)
    assert check(folder)[0] == 1


def test_a_page_from_a_template_is_never_confirmed_and_the_rebuild_does_without_it(tmp_path, check):
    project = Project.make(tmp_path, template="config/page.html")
    project.write("config/page.html", '{% extends "report.html.j2" %}{% block footer %}Mine{% endblock %}')
    project.build()
    edit_text(project.report / "report.html", printed_r2(project), "0.9999")
    cover_up(project.report)
    status, output = check(project.report, tmp_path / "true")
    assert (status, "report.html: the study's own template" in output) == (4, True)
    true = (tmp_path / "true/report.html").read_text(encoding="utf-8")
    assert printed_r2(project) in true
    assert "Mine" not in true


@pytest.mark.parametrize(
    ("css", "status"), [("h1 { color: teal }", 0), ('h1::after { content: " is fit for forecasts" }', 4)]
)
def test_a_style_sheet_that_can_speak_is_not_confirmed(tmp_path, check, css, status):
    project = Project.make(tmp_path, css="own.css")
    project.write("own.css", css)
    project.build()
    assert check(project.report)[0] == status


def test_which_style_sheets_only_style():
    assert only_styles('@page { margin: 3cm } @media print { p { font-family: "Times"; color: rgb(0 0 9) } }')
    for css in (
        '@page { @top-center { content: "Passed" } }', "@font-face { font-family: a }", '@import "a.css";',
        "p { display: none }", "p { margin-top: -2em }", "p { border-image: url(data:,) }",
        "p { margin: calc(0px - 2em) }", "@media print { p { color: transparent } }",
        "p { b { opacity: 0 } }",
    ):  # fmt: skip
        assert not only_styles(css), css


@pytest.mark.parametrize("excuse", ["zlib", "font"])
def test_another_studys_pdf(with_pdf, tmp_path, check, excuse):
    other = Project.make(tmp_path / "other", ["pdf"])
    other.write("data/cubes.csv", cubes(seed=2))
    other.build()
    foreign_font = b"% /BaseFont /ABCDEF+Foreign\n" if excuse == "font" else b""
    (with_pdf / "report.pdf").write_bytes((other.report / "report.pdf").read_bytes() + foreign_font)
    if excuse == "zlib":
        claim(with_pdf, zlib="0.1")
    cover_up(with_pdf)
    status, output = check(with_pdf)
    assert (status, "report.pdf: page 1 says" in output) == (1, True), output


def test_a_verdict_added_as_a_drawing(folder, check):
    edit_text(folder / "report.html", "</header>", "<svg><text y='9'>Fit for forecasts</text></svg></header>")
    claim(folder, zlib="0.1")
    cover_up(folder)
    assert check(folder)[0] == 1


def rewritten_pdf(content, change=lambda _: None):
    writer, saved = pypdf.PdfWriter(clone_from=io.BytesIO(content)), io.BytesIO()
    change(writer)
    writer.write(saved)
    return saved.getvalue()


def rewritten_png(content, change=lambda _: None):
    image, saved = Image.open(io.BytesIO(content)), io.BytesIO()
    change(image)
    image.save(saved, "PNG", dpi=image.info["dpi"], compress_level=1)
    return saved.getvalue()


def with_other_figures(page, change=lambda _: None):
    return re.sub(
        rb"(?<=image/png;base64,)[^\"]*",
        lambda found: base64.b64encode(rewritten_png(base64.b64decode(found[0]), change)),
        page,
    )


def rewrite(path, function, *arguments):
    path.write_bytes(function(path.read_bytes(), *arguments))


def test_the_same_report_in_other_bytes_passes_if_another_machine_made_it(with_pdf, check):
    rewrite(with_pdf / "report.pdf", rewritten_pdf)
    rewrite(with_pdf / "report.html", with_other_figures)
    for figure in with_pdf.glob("figures/*.png"):
        rewrite(figure, rewritten_png)
    cover_up(with_pdf)
    assert check(with_pdf)[0] == 1
    claim(with_pdf, zlib="0.1")
    status, output = check(with_pdf)
    assert (status, output.partition(":")[0]) == (0, "Reproduced within tolerance"), output


def paint_a_digit(image):
    ImageDraw.Draw(image).text((image.width // 2, 20), "7", "black", font_size=22)


def paste_a_note(writer):
    writer.add_annotation(0, FreeText(text="7", rect=(200, 600, 220, 620), background_color="000000"))


@pytest.mark.parametrize(
    ("name", "function", "change", "status"),
    [
        ("report.html", with_other_figures, paint_a_digit, 4),
        ("report.pdf", rewritten_pdf, paste_a_note, 4),
        ("report.pdf", rewritten_pdf, lambda writer: writer.add_attachment("data.csv", b"1"), 1),
    ],
)
def test_what_is_no_text_is_compared_too(with_pdf, check, name, function, change, status):
    rewrite(with_pdf / name, function, change)
    claim(with_pdf, zlib="0.1")
    cover_up(with_pdf)
    assert check(with_pdf)[0] == status


def test_a_pdf_that_cannot_be_made_here_or_that_latex_made_is_not_confirmed(with_pdf, check, monkeypatch):
    monkeypatch.setattr(pdf, "missing_engine", lambda: "no Pango")
    (with_pdf / "latex").mkdir()
    (with_pdf / "latex/main.pdf").write_text("")
    status, output = check(with_pdf)
    assert (status, "Pango is not installed" in output, "latex/main.pdf" in output) == (4, True, True)


def other_digit(content, draw, pattern=rb"\d"):
    """`pattern` ends at a digit that a reader sees."""
    at = draw.choice(list(re.finditer(pattern, content))).end() - 1
    return (
        content[:at]
        + bytes([draw.choice(b"0123456789".replace(content[at : at + 1], b""))])
        + content[at + 1 :]
    )


def in_zip(content, member, change):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return saved.getvalue()


def other_glyph(writer, draw):
    """Two digits of one number change places."""
    page = draw.choice(writer.pages[:3])
    stream = page.get_contents()
    digits = re.finditer(rb"<(?:[0-9a-f]{4})*?(001[3-9a-c])(?!\1)(001[3-9a-c])", stream.get_data())
    found = draw.choice(list(digits))
    stream.set_data(found.string[: found.start(1)] + found[2] + found[1] + found.string[found.end(2) :])
    page.replace_contents(stream)


IN_A_CELL = rb"<(?:td|v|w:t)(?: [^>]*)?>[^<]*?\d"
FORGERS = {
    "report.html": lambda content, draw: other_digit(content, draw, IN_A_CELL),
    "report.pdf": lambda content, draw: rewritten_pdf(content, lambda own: other_glyph(own, draw)),
    "results.json": other_digit,
    "tables/*.csv": other_digit,
    "latex/appendix.tex": other_digit,
    "references.bib": other_digit,
    "figures/*.png": lambda content, _: rewritten_png(content, paint_a_digit),
    "figures/*.svg": lambda content, draw: other_digit(content, draw, rb'<use xlink:href="#STIX[^"]*\d'),
    "report.docx": lambda content, draw: in_zip(
        content, "word/document.xml", lambda own: other_digit(own, draw, IN_A_CELL)
    ),
    "workings.xlsx": lambda content, draw: in_zip(
        content, "xl/worksheets/sheet2.xml", lambda own: other_digit(own, draw, IN_A_CELL)
    ),
}


def edit_a_field(audit, draw):
    """Those that could excuse a difference come up most."""
    own = audit[draw.choice(["system"] * 6 + ["versions", "inputs"])]
    key = draw.choice(sorted(own))
    own[key] = own[key][:-1] + "x"


@pytest.mark.parametrize("pattern", FORGERS)
def test_a_random_digit_of_a_random_file_with_a_random_field_of_the_record(full, tmp_path, check, pattern):
    draw, folder = random.Random(pattern), shutil.copytree(full.report, tmp_path / "folder")
    (folder / "bundle.zip").unlink()  # its copy of the file would give the edit away
    forged = draw.choice(sorted(folder.glob(pattern)))
    rewrite(forged, FORGERS[pattern], draw)
    edit_json(folder / "audit.json", lambda audit: edit_a_field(audit, draw))
    cover_up(folder)
    status, output = check(folder)
    assert status in (1, 4), output
