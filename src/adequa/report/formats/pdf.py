"""Prints the HTML page as PDF/A-3, with the results and the audit record attached."""

import contextlib
import io
import logging
import os
import re
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

from adequa import pango
from adequa.errors import InputError
from adequa.report.fonts import font_to_install

# Matplotlib ships these fonts, so every machine sets the same page, with Greek and Cyrillic.
FONTS = (
    ("Adequa Text", "normal", "normal", "STIXGeneral"),
    ("Adequa Text", "bold", "normal", "STIXGeneralBol"),
    ("Adequa Text", "normal", "italic", "STIXGeneralItalic"),
    ("Adequa Signs", "normal", "normal", "DejaVuSerif"),
    ("Adequa Code", "normal", "normal", "DejaVuSansMono"),
)
NO_SMOOTHING = "* { image-rendering: crisp-edges !important }"  # PDF/A forbids it
OBJECT_STREAM = re.compile(rb"/ObjStm[^>]{0,200}>>\s*stream\r?\n")  # WeasyPrint writes one
OTHER_FONT = re.compile(rb"/BaseFont\s*/[A-Z]{6}\+(?!Adequa)")
UNDATED = datetime(1980, 1, 1)


class _Log(logging.Handler):
    """WeasyPrint only logs a picture or a font that it could not load, and a character that no font has."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.errors: list[str] = []
        self.lacking: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if sign := re.fullmatch(r"\.notdef glyph .*\(U\+(\w+)\)", message, re.S):
            self.lacking.add(chr(int(sign[1], 16)))
        elif record.levelno >= logging.ERROR or message.startswith("Font-face"):
            self.errors.append(message[:300])


@contextlib.contextmanager
def _ascii_temporary_folder() -> Iterator[None]:
    """WeasyPrint copies fonts to a temporary folder and may leave them. On Windows its name must be ASCII."""
    before = tempfile.tempdir
    places = [tempfile.gettempdir(), os.environ.get("PUBLIC", ""), os.environ.get("PROGRAMDATA", "")]
    place = next((own for own in places if own.isascii() and os.access(own, os.W_OK)), places[0])
    with tempfile.TemporaryDirectory(dir=place, ignore_cleanup_errors=True) as tempfile.tempdir:
        try:
            yield
        finally:
            tempfile.tempdir = before


@contextlib.contextmanager
def _environment(values: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


def missing_engine() -> str | None:
    """What to tell the user if no PDF can be made here."""
    # WeasyPrint tries the libraries' Windows names first. For each, ctypes would ask the compiler and the
    # linker on Linux, which takes a third of the import's time.
    no_compiler = _environment({"PATH": os.devnull} if sys.platform == "linux" else {})
    try:
        with no_compiler, contextlib.redirect_stdout(io.StringIO()):  # it prints a page of advice of its own
            import weasyprint  # noqa: F401
    except OSError:
        return (
            "No PDF was made, because the Pango library is missing. The other formats are complete. "
            f"For the PDF, {pango.instruction()}"
        )
    return None


@_environment({"SOURCE_DATE_EPOCH": "315532800"})  # 1980: else the subset of a font carries the time
@_ascii_temporary_folder()
def write(
    page: str, picture: Callable[[str], bytes], attachments: dict[str, bytes], path: Path
) -> str | None:
    """Returns what to tell the user, if a font is lacking and so no PDF is written."""
    from weasyprint import CSS, HTML, Attachment
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class Embedded(URLFetcher):  # type: ignore[misc]
        """Serves the figures and data: addresses. A user's style sheet can reach no file and no network."""

        def fetch(self, url: str, headers: object = None) -> object:
            if (
                url.startswith("figure:")
                and (label := url.removeprefix("figure:")).replace("-", "").isalnum()
            ):
                return URLFetcherResponse(url, picture(label), {"Content-Type": "image/png"})
            return super().fetch(url, headers)

    log, logger = _Log(), logging.getLogger("weasyprint")
    logger.addHandler(log)
    try:
        fonts = FontConfiguration()
        faces = CSS(
            string=_font_faces() + NO_SMOOTHING,
            font_config=fonts,
            url_fetcher=URLFetcher(allowed_protocols=["file"]),
        )
        embedded_only = Embedded(allowed_protocols=["data"])
        attached = [
            Attachment(
                file_obj=io.BytesIO(content),
                name=name,
                description=name,
                created=UNDATED,
                modified=UNDATED,
                relationship="Data",
                url_fetcher=embedded_only,
            )
            for name, content in attachments.items()
        ]
        HTML(string=page, url_fetcher=embedded_only).write_pdf(
            path, stylesheets=[faces], font_config=fonts, pdf_variant="pdf/a-3b", attachments=attached
        )
    finally:
        logger.removeHandler(log)
    if log.errors:
        raise InputError(
            f"the PDF could not be set: {log.errors[0]}. A `css` or `template` file can only use "
            "pictures and fonts that are embedded in it as data: addresses."
        )
    if log.lacking:
        path.unlink()
        return f"No PDF was made, because {font_to_install(sorted(log.lacking))}"
    return None


def uses_system_fonts(written: Path) -> bool:
    """True if a PDF from `write` needed a font that adequa does not ship, as for Chinese or a style sheet."""
    content = written.read_bytes()
    stream = OBJECT_STREAM.search(content)
    return bool(
        OTHER_FONT.search(zlib.decompressobj().decompress(content[stream.end() :]) if stream else content)
    )


def _font_faces() -> str:
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    folder = Path(matplotlib.origin).parent / "mpl-data/fonts/ttf"
    return "".join(
        f'@font-face {{ font-family: "{family}"; font-weight: {weight}; font-style: {style}; '
        f'src: url("{(folder / f"{file}.ttf").as_uri()}") }}'
        for family, weight, style, file in FONTS
    )
