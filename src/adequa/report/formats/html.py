"""The report as one HTML file that needs no network and no script."""

import base64
import re
from functools import partial
from pathlib import Path

from jinja2 import PackageLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from adequa.errors import InputError
from adequa.report.document import Document, Figure
from adequa.report.formats.html_text import has_long_word, is_long_formula, is_phrase, maths_html, text_html

PAGE = "report.html.j2"


def page(document: Document, figures: Path, template: str = PAGE) -> str:
    def image(figure: Figure) -> Markup:
        return Markup(
            "data:image/png;base64,"
            + base64.b64encode((figures / f"{figure.label}.png").read_bytes()).decode()
        )

    environment = SandboxedEnvironment(
        loader=PackageLoader("adequa.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        text=partial(text_html, numbers=document.numbers),
        maths=maths_html,
        image=image,
        kind=lambda block: type(block).__name__,
    )
    environment.tests.update(long_word=has_long_word, long_formula=is_long_formula, phrase=is_phrase)
    environment.globals.update(document=document, user_css=Markup(re.sub("</", r"<\\/", document.style.css)))
    if document.style.template is None:
        return environment.get_template(template).render()
    try:
        return environment.from_string(document.style.template).render()
    except (TemplateError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        raise InputError(
            f"template{line}: {type(error).__name__}: {error}. Correct it, or remove the key."
        ) from None
