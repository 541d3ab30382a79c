"""The PDF as poppler reads it, the HTML as Chromium shows it, and the CSV tables as pandas reads them."""

import json
import os
import re
import subprocess

import pandas as pd
import pytest
from programs import require

from adequa import InputError
from adequa.report.document import HouseStyle
from adequa.report.formats import pdf
from adequa.report.render import render

CASES = ["strength-laws", "lattice", "replacement", "44 terms", "long names"]
MARGIN = 20 / 25.4 * 72


def pdf_text(folder, *options):
    command = [require("pdftotext"), *options, folder / "report.pdf", "-"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.mark.parametrize("name", CASES)
def test_page_one_holds_the_answer_and_no_word_leaves_the_page(built, name):
    folder = built(name).folder
    pages = pdf_text(folder).split("\f")[:-1]
    for phrase in ("Recommended model", "Valid range", "Typical error", "α =", "checklist", "Figure 1."):
        assert phrase in pages[0]
    assert "Contents" in pages[1][:200]
    assert ("too long for this page" in pages[0]) == (name in ("44 terms", "long names"))
    assert all("Fingerprint 0123456789ab" in page for page in pages)
    boxes = pdf_text(folder, "-bbox")
    width = float(re.search(r'<page width="([\d.]+)"', boxes)[1])
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) <= width - MARGIN + 1


def test_users_text_stays_text(built):
    folder = built("long names").folder
    page, printed = (folder / "report.html").read_text(encoding="utf-8"), " ".join(pdf_text(folder).split())
    assert "<script>1" not in page and "<img src=x" not in page
    for text in ("<img src=x> Прочность", "Λόγος νερού", "$x_1$ & <script>1</script> {{7*7}}"):
        assert text in printed
    assert pd.read_csv(folder / "tables/surface--control.csv").label[0] == "'=1+1"


def test_the_csv_tables_hold_every_digit(built):
    report = built("44 terms")
    part = report.inputs.parts[""]
    rows = pd.read_csv(report.folder / "tables/full--residuals.csv", dtype=str)
    assert list(map(float, rows.residuals)) == part.details["full"].rows.residuals.tolist()
    terms = pd.read_csv(report.folder / "tables/coefficients.csv", dtype=str)
    assert list(map(float, terms.estimate)) == [
        each.estimate for each in part.results.models["full"].coefficients.values()
    ]


PROBE = """<iframe src="report.html" style="width: 390px; border: 0" onload="
  const page = this.contentDocument, frame = this.contentWindow;
  const boxes = [...page.querySelectorAll('.scroll')], hidden = box => box.scrollWidth - box.clientWidth;
  const hasCue = box => parseFloat(frame.getComputedStyle(box, '::before').height) > 10;
  document.body.textContent = JSON.stringify({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    requests: frame.performance.getEntriesByType('resource').length,
    pictures: [...page.images].map(image => image.naturalWidth > 0 && image.alt.length > 0),
    links: [...page.links].every(link => !link.hash || page.getElementById(link.hash.slice(1))),
    crowded: [...page.querySelectorAll('td, th')].filter(c => c.scrollWidth > c.clientWidth + 1).length,
    split: [...page.querySelectorAll('th')].flatMap(({firstChild: text}) =>
      [...(text?.data ?? '').matchAll(/(?<![^ ])[A-Za-z]{2,12}(?![^ ])/g)].filter(word => {
        const range = page.createRange();
        range.setStart(text, word.index), range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length > 1;
      }).map(String)),
    cut: boxes.some(box => hidden(box) > 1),
    uncued: boxes.filter(box => hidden(box) > 1 && !hasCue(box)).length,
    fitting: boxes.some(box => !hasCue(box)),
    shrunk: [...page.images].filter(own => own.width < 0.83 * parseFloat(own.style.width) * 96 / 25.4).length,
    back: frame.getComputedStyle(page.querySelector('.to-contents')).position,
  })"></iframe>"""


@pytest.mark.parametrize("name", CASES)
def test_chromium_shows_it_on_a_phone_without_errors_or_requests(built, name, tmp_path):
    probe = built(name).folder / "probe.html"
    probe.write_text(PROBE)
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking "
        "disable-component-update"
    )
    flags += " disable-sync allow-file-access-from-files enable-logging=stderr dump-dom"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    browser = require("chromium", "chromium-browser", "google-chrome")
    command = [
        browser,
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path}",
        probe.as_uri(),
    ]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    found = json.loads(re.search(r"<body>({.*})", done.stdout)[1])
    assert set(found.pop("pictures")) == {True}
    assert found.pop("back") == "fixed" and found.pop("cut") and found.pop("fitting")
    assert found.pop("split") == []
    assert found == {"overflow": 0, "requests": 0, "links": True, "crowded": 0, "uncued": 0, "shrunk": 0}
    assert "CONSOLE" not in done.stderr


def test_house_style(subject_of, tmp_path):
    template = (
        '{% extends "report.html.j2" %}{% block footer %}<p>Checked by {{ style.author }}</p>{% endblock %}'
    )
    css = "h1::after { content: ' (draft)' }"
    style = HouseStyle("A. Author", "Institute", "2030-05-06", "Letter", "B", 41, css, template)
    render(subject_of("chapter-5", style), tmp_path)
    text = pdf_text(tmp_path, "-layout")
    for phrase in ("Appendix B", "Table B.3.", "Institute", "2030-05-06", "(draft)", "Checked by A. Author"):
        assert phrase in text
    assert text.split("\f")[0].split()[-1] == "41"
    assert '<page width="612' in pdf_text(tmp_path, "-bbox")


@pytest.mark.parametrize(
    ("style", "words"),
    [
        (HouseStyle(template="{% block %}"), "template, line 1"),
        (HouseStyle(template="{{ document.__class__.__mro__ }}"), "unsafe"),
        (HouseStyle(css="h1 { background: url(file:///no/such/logo.png) }"), "data: addresses"),
    ],
)
def test_a_faulty_style_is_refused(subject_of, tmp_path, style, words):
    with pytest.raises(InputError, match=words):
        render(subject_of("nothing fits", style), tmp_path)


def test_without_pango_the_html_is_still_built(subject_of, tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(pdf.sys.modules, "weasyprint", raising=False)
    (warning,) = render(subject_of("nothing fits"), tmp_path)
    assert "Pango" in warning and "run: " in warning
    assert 'href="report.pdf"' not in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not (tmp_path / "report.pdf").exists()


def test_the_lattice_example_stays_within_twelve_pages(built):
    assert pdf_text(built("lattice").folder).count("\f") <= 12
