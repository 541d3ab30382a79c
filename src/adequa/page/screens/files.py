"""Serves reports/, and nothing else. A report may hold a stranger's template, so it is shut in."""

import base64
import hashlib
import zipfile
from functools import cache
from io import BytesIO
from pathlib import Path

from flask import Blueprint, Response, abort, send_file
from werkzeug.security import safe_join

from adequa.page.project import project
from adequa.pipeline import layout

screen = Blueprint("files", __name__)


@cache
def _policy() -> str:
    """A page without an origin or a network, in which only adequa's own calculator runs."""
    script = (
        (layout.PACKAGE / "report/templates/calculator.js").read_text(encoding="utf-8").removesuffix("\n")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (
        f"sandbox allow-scripts allow-downloads; default-src 'none'; script-src 'sha256-{digest}'; "
        "style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    )


@screen.get("/reports/<path:path>")
def show(path: str) -> Response:
    """A folder comes as a zip. Each file is read at once: on Windows an open one would stop a rebuild."""
    reports = (project().folder / layout.REPORTS).resolve()
    found = Path(safe_join(str(reports), path) or abort(404))
    if not _lies_in(found, reports):
        abort(404)
    content, name = BytesIO(), path.strip("/").replace("/", "-")
    if found.is_dir():
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in sorted(found.rglob("*")):
                if file.is_file() and _lies_in(file, reports):
                    archive.write(file, file.relative_to(found.parent))
        content.seek(0)
        name += ".zip"
    else:
        content = BytesIO(found.read_bytes())
    is_page = name.endswith(".html")
    kind = "text/html" if is_page else "application/octet-stream"
    response = send_file(content, kind, as_attachment=not is_page, download_name=name)
    response.headers.update({"Content-Security-Policy": _policy(), "Referrer-Policy": "no-referrer"})
    return response


def _lies_in(path: Path, reports: Path) -> bool:
    """Also once links are followed."""
    return (path.is_file() or path.is_dir()) and path.resolve().is_relative_to(reports)
