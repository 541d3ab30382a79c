"""Writes the files of the latex folder."""

import shutil
from importlib.resources import files
from pathlib import Path
from string import Template

from adequa.report.document import Document, Figure, References
from adequa.report.formats.latex.body import body
from adequa.report.formats.latex.escape import escaped, spelt
from adequa.report.formats.latex.inline import inline, label
from adequa.report.formats.titles import byline, full_title, running_head

TEMPLATES = files(__package__) / "templates"
ENCODINGS = {"LGR": r"\adequagreek", "T2A": r"\adequacyrillic"}


def write(document: Document, folder: Path) -> None:
    """Writes folder/latex, with copies of the vector figures in folder/figures."""
    target = folder / "latex"
    (target / "figures").mkdir(parents=True, exist_ok=True)
    for block in document.flat_blocks:
        if isinstance(block, Figure):
            shutil.copyfile(
                folder / "figures" / f"{block.label}.pdf", target / "figures" / f"{block.label}.pdf"
            )

    values = _values(document)
    # pdfLaTeX is asked for Greek and Cyrillic fonts only when they are used.
    used = [name for name, command in ENCODINGS.items() if any(command in text for text in values.values())]
    values["encodings"] = ",".join(["T1", *used])
    texts = {
        f"{name}.tex": Template((TEMPLATES / f"{name}.tex").read_text("utf-8")).substitute(values)
        for name in ("main", "preamble", "appendix", "numbers")
    }
    texts["commands.tex"] = (TEMPLATES / "commands.tex").read_text("utf-8")
    texts["references.bib"] = _bibliography(document)
    for name, text in texts.items():
        (target / name).write_text(text, "utf-8", newline="\n")


def _values(document: Document) -> dict[str, str]:
    style, prefix = document.style, spelt(document.name)
    macros = [
        rf"\newcommand{{\{prefix}{key}}}{{\adequanumber{{{inline(text, document)}}}}}"
        for key, text in document.headlines.items()
    ]
    return {
        "body": body(document),
        "macros": "\n".join(macros),
        "title": escaped(document.title),
        "label": label("appendix", document),
        "subtitle": escaped(document.subtitle),
        "byline": escaped(byline(document)),
        "running_head": escaped(running_head(document)),
        "full_title": escaped(full_title(document)),
        "number_prefix": f"{style.appendix}." if style.appendix else "",
        "paper": f"{style.paper.lower()}paper",
        "first_page": str(style.first_page),
        "fingerprint": escaped(document.fingerprint),
    }


def _bibliography(document: Document) -> str:
    lists = [block for block in document.blocks if isinstance(block, References)]
    entries = {item.key: item.bibtex.strip() for block in lists for item in block.items}
    return "\n\n".join(entries.values()) + "\n"
