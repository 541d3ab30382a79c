"""The appendix against TeX Live: what it prints is read back with pdftotext."""

import random
import re
import shutil
import subprocess
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from programs import require, unavailable

from adequa.report.document import Column, Formula, Heading, Paragraph, Table
from adequa.report.formats import latex
from adequa.report.formats.latex import escape
from adequa.report.maths import Atom, maths

ENGINES = ["pdflatex", "xelatex"]
THESIS = r"""
\documentclass[12pt,a4paper]{report}
\usepackage[textwidth=140mm]{geometry}
\usepackage{amsmath}
\usepackage{hyperref}
\input{parts/cubes/preamble}
\input{parts/slump/preamble}
\linespread{1.5}
\begin{document}
\listoftables
\chapter{Results}
We found \CubesTwoEightDFTest, $R^2 = \SlumpRSquared$ and \SlumpModel{} in
Tables~\ref{cubes-28d:long} and~\ref{slump:awkward}
of Section~\ref{slump:deep}, Appendix~\ref{slump:appendix} \cite{book}.
\bibliographystyle{plain}\bibliography{parts/cubes/references}
\appendix
\input{parts/cubes/appendix}
\input{parts/slump/appendix}
\end{document}
"""


def typeset(engine, folder, name="main", passes=2):
    """Gives the log of the last pass."""
    program = require(engine)
    for needed in ("lgrenc.def", "t2aenc.def", "booktabs.sty"):
        if subprocess.run([require("kpsewhich"), needed], capture_output=True).returncode:
            unavailable(f"TeX's {needed} is not installed")
    for _ in range(passes):
        options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
        done = subprocess.run([program, *options, name], cwd=folder, capture_output=True)
        assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
    return (folder / f"{name}.log").read_text(errors="replace")


def faults(log):
    return re.findall(
        r"^.*(?:Overfull|Missing character|undefined|multiply|same identifier).*$", log, re.MULTILINE
    )


def written(document, folder):
    latex.write(document, folder)
    return folder / "latex"


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


@pytest.mark.parametrize("engine", ENGINES)
def test_main_file_prints_everything(engine, document, drawn, pdf_text, awkward, tmp_path):
    folder = shutil.move(written(document, drawn()), tmp_path / "on its own")
    assert faults(typeset(engine, folder)) == []
    pages = pdf_text(folder / "main.pdf", "-layout").split("\f")[:-1]
    assert [page.split()[-2:] for page in pages] == [["ab12cd34", str(41 + n)] for n in range(len(pages))]
    text = squeezed("".join(pages))
    assert squeezed("See Table B.2, Figure B.2 and Section B.1.1.1") in text
    assert all(f"0.00{7001 + term}" in text for term in range(44))
    assert all(f"2{column:02}.123" in text for column in range(22))
    assert "[U+6C34]" in text
    for literal in awkward[:6]:
        assert squeezed("word " + literal) in text
    numbers = re.findall(
        r"\\newlabel\{cubes-28d:([a-z]+)\}\{\{(B[.\d]+)\}", (folder / "main.aux").read_text()
    )
    assert dict(numbers) == {label: number for label, (_, number) in document.numbers.items()}


@pytest.mark.parametrize("engine", ENGINES)
def test_two_appendices_fit_a_narrow_thesis(engine, document, plain_document, drawn, pdf_text, tmp_path):
    shutil.copytree(written(document, drawn()), tmp_path / "parts/cubes")
    shutil.copytree(written(plain_document, drawn()), tmp_path / "parts/slump")
    (tmp_path / "thesis.tex").write_text(THESIS)
    typeset(engine, tmp_path, "thesis", passes=1)
    subprocess.run([require("bibtex"), "thesis"], cwd=tmp_path, check=True, capture_output=True)
    assert faults(typeset(engine, tmp_path, "thesis")) == []
    expected = "We found F(3, 26) = 41.2, R² = 0.9842 and a_b & 5% "
    expected += "in Tables A.2 and B.5 of Section B.1.1.1, Appendix B [1]."
    found = squeezed(pdf_text(tmp_path / "thesis.pdf", "-layout"))
    assert squeezed(expected).replace("_", "") in found.replace("_", "")  # the default font draws _ as a rule


def test_the_manuals_example_compiles(document, drawn, pdf_text, tmp_path):
    manual = (Path(__file__).parents[3] / "docs/exports.md").read_text("utf-8")
    (tmp_path / "thesis.tex").write_text(re.search(r"```latex\n(.*?)```", manual, re.DOTALL)[1])
    shutil.copytree(written(replace(document, name="cubes"), drawn()), tmp_path / "cubes")
    assert faults(typeset("pdflatex", tmp_path, "thesis")) == []
    expected = "The model gave R² = 0.9842 (F(3, 26) = 41.2); see Appendix A."
    assert squeezed(expected) in squeezed(pdf_text(tmp_path / "thesis.pdf", "-layout"))


def test_a_long_table_keeps_its_heading_head_and_note_wherever_the_page_ends(document, drawn, pdf_text):
    rows = [[f"R{row}", "a finding of some length " * 6] for row in range(14)]
    columns = [Column("Check", numeric=False), Column("Finding", numeric=False)]
    blocks = []
    for lines in range(14, 42):
        table = Table(f"t{lines}", "Caption", columns, rows, "Note " + "that is long " * 30)
        filler = [Heading(1, "Start", f"s{lines}", new_page=True), *[Paragraph("Line")] * lines]
        blocks += [*filler, Heading(2, "Diagnostics", f"d{lines}"), table]
    folder = written(replace(document, blocks=blocks), drawn())
    assert faults(typeset("pdflatex", folder)) == []
    for page in pdf_text(folder / "main.pdf", "-layout").split("\f"):
        assert ("Finding" in page) == bool(re.search(r"\bR\d", page))
        assert ("Diagnostics" in page) == ("R0" in page)
        assert ("Note that" in page) == ("R13" in page)


@pytest.mark.parametrize("engine", ENGINES)
def test_any_text_compiles_in_any_place(engine, document, drawn):
    known = "".join([*escape.MATHS, *escape.COMMANDS, *escape.KINDS, escape.EVERYWHERE])
    letters = [*known, *map(chr, range(0x180)), "😀", "\u0301", "\u200b", "\ufeff", "ب"]
    random.Random(5).shuffle(letters)
    texts = ["".join(letters[start : start + 12]) for start in range(0, len(letters), 12)]
    blocks = [Table("all", texts[0], [Column(texts[1], numeric=False)], [[text] for text in texts])]
    for index, text in enumerate(texts):
        formula = Formula(maths("#0^{#0} = #1", Atom("word", text), Atom("variable", text[0])))
        blocks += [Heading(2, text, f"h{index}"), Paragraph(text), formula]
    folder = written(replace(document, name="é 1/%", title=texts[2], blocks=blocks), drawn())
    assert faults(typeset(engine, folder)) == []


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Ọ̀ é", r"\d{\`{O}} \'{e}"),
        ("kg/m³", r"kg/m\textsuperscript{3}"),
        ("α and αβ", r"\ensuremath{\alpha} and \adequagreek{αβ}"),
        ("a---b", r"a-\/-\/-b"),
    ],
)
def test_spells_signs(text, source):
    assert escape.escaped(text) == source


@pytest.mark.parametrize(
    ("name", "prefix"), [("strength-28d", "StrengthTwoEightD"), ("end_béton", "EndBeton"), ("бс", "BeEs")]
)
def test_macros_are_named_in_letters(name, prefix):
    assert escape.spelt(name) == prefix


def test_other_alphabets_are_loaded_only_when_used(document, drawn):
    latin = replace(
        document, title="α", style=replace(document.style, author=None), blocks=[Paragraph("σ ≤ 2")]
    )
    assert r"\adequaencodings{T1}" in (written(latin, drawn()) / "preamble.tex").read_text()


def test_bytes_repeat_in_another_folder(document, drawn):
    first, second = (
        {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}
        for folder in (written(document, drawn()), written(document, drawn()))
    )
    assert first == second
