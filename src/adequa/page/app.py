"""The application: its screens, the policy that its pages run under, and how a fault is told."""

import re
from contextlib import suppress
from pathlib import Path

from flask import Flask, Response, render_template, request, send_file
from markupsafe import Markup, escape
from werkzeug.exceptions import HTTPException

from adequa.errors import InputError, counted, listing
from adequa.ingest.cells.grid import MOST_BYTES
from adequa.page.grid import without_keys
from adequa.page.project import Project, project
from adequa.page.screens import check, column, decide, files, plan, report, row, sheet, start, studies
from adequa.pipeline import layout
from adequa.pipeline.faults import describe_os_error
from adequa.report.vocabulary import described
from adequa.verification.unpacking import MOST_FILES

# A screen with a `MENU` gets a link to its view `show` at the top of every page.
SCREENS = (studies, plan, start, sheet, column, row, decide, report, files, check)
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
TOO_LARGE = (
    f"That is more than the limit of {MOST_BYTES >> 30} GiB. Save only the rows and columns that you need."
)
BY_STATUS = {
    404: "There is nothing at this address. Go back to your studies.",
    413: TOO_LARGE,
    500: "adequa failed here. Reload the page. If it recurs, report it with the text in adequa's window.",
}


def make_app(folder: Path) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MOST_BYTES + (1 << 20), MAX_FORM_PARTS=MOST_FILES)
    app.extensions["project"] = Project(folder)
    app.jinja_options = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
    menu = {f"{own.screen.name}.show": own.MENU for own in SCREENS if hasattr(own, "MENU")}
    app.jinja_env.globals.update(menu=menu, folder=folder, most_bytes=MOST_BYTES, too_large=TOO_LARGE)
    app.jinja_env.filters.update(
        counted=counted, described=described, listing=listing, told=_told, without_keys=without_keys
    )
    app.jinja_env.tests.update(starts=str.startswith)
    for own in SCREENS:
        app.register_blueprint(own.screen)
    app.add_url_rule("/<any('page.js', 'page.css', 'content.css'):name>", "asset", _asset)
    app.after_request(_with_policy)
    for kind in (InputError, OSError, HTTPException):
        app.register_error_handler(kind, _fault)
    return app


def _asset(name: str) -> Response:
    """With its type spelt out, as Windows may have another in its registry."""
    folder = "report/templates" if name == "content.css" else "page/static"
    kind = "text/javascript" if name == "page.js" else "text/css"
    return send_file(layout.PACKAGE / folder / name, kind, max_age=3600)  # the next start has another address


def _with_policy(response: Response) -> Response:
    for name, value in (HEADERS | {"Cache-Control": "no-store"}).items():
        response.headers.setdefault(name, value)
    return response


def _fault(error: Exception) -> tuple[str, int]:
    """For a form or a dialog only the message, so that what was typed stays on the screen."""
    status, texts = 400, [own.text for own in getattr(error, "faults", ())]
    if isinstance(error, HTTPException):
        status = error.code or 500
        texts = [BY_STATUS.get(status, "The page could not do that. Reload it, and try again.")]
    elif isinstance(error, OSError):
        texts = [describe_os_error(error)]
    study = None
    with suppress(InputError):
        study = project().folder / layout.study_path(
            project().folder, (request.view_args or {}).get("name", "")
        )
    template = "fault-message.html" if "X-Fragment" in request.headers else "fault.html"
    return render_template(template, faults=texts, study=study), status


def _told(text: str) -> Markup:
    """A message, without the options of a command and with its study keys set as code."""
    text = re.sub(
        r" \((?:--|`)[\w.-]+`?\)|^--[a-z-]+:? | with --[a-z]+|, or use another --directory", "", text
    )
    return Markup(
        re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text.replace("a --name", "another name"))))
    )
