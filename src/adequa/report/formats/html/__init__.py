"""The report as one HTML file that needs no network, and a script only for its calculator."""

import base64
import re
from collections.abc import Callable
from functools import partial

from jinja2 import PackageLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from adequa.errors import InputError
from adequa.report.document import Document
from adequa.report.formats.columns import is_short
from adequa.report.formats.html.calculator import as_data
from adequa.report.formats.html.tables import layouts
from adequa.report.formats.html.text import is_long_formula, maths_html, text_html

PICTURE = re.compile(r'(?<=<img src=")figure:([a-z0-9-]+)')


def page(document: Document, template: str = "report.html.j2") -> str:
    """The page, in which each figure is still only the address figure:LABEL."""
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
        as_data=as_data,
        is_short=partial(is_short, document=document),
        layouts=partial(layouts, document=document),
        kind=lambda block: type(block).__name__,
    )
    environment.tests.update(long_formula=is_long_formula)
    environment.globals.update(document=document, user_css=Markup(document.style.css.replace("</", r"<\/")))
    if document.style.template is None:
        return environment.get_template(template).render()
    try:
        return environment.from_string(document.style.template).render()
    except (TemplateError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        raise InputError(
            f"template{line}: {type(error).__name__}: {error}. Correct it, or remove the key."
        ) from None


def with_pictures(page: str, picture: Callable[[str], bytes]) -> str:
    return PICTURE.sub(
        lambda found: "data:image/png;base64," + base64.b64encode(picture(found[1])).decode(), page
    )


def without_pdf(page: str) -> str:
    """The page where no PDF could be made: the word stays, so that it reads alike on every machine."""
    return page.replace('<a href="report.pdf">', '<a class="missing" title="No PDF could be made">')
