"""Opens a lab file. Its first bytes tell its kind, since files are often named for another."""

from pathlib import Path

from adequa.errors import InputError, suggestion
from adequa.ingest.cells.grid import Grid, check_bytes
from adequa.ingest.cells.text_file import read_text
from adequa.study.schema import DataSource

WORKBOOK_SIGNATURES = (b"pk\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_KINDS = {
    (b"%pdf",): "a PDF",
    (b"<html", b"<!doctype", b"<?xml", b"<table"): "a web page or XML",
    (b"\x89png", b"\xff\xd8\xff"): "a picture",
}


def read_grids(path: Path, source: DataSource) -> list[Grid]:
    if not path.is_file():
        others = sorted(other.name for other in path.parent.glob("*") if other.is_file())
        raise InputError(f"{source.file}: there is no such file. {suggestion(path.name, others)}".strip())
    try:
        check_bytes(source.file, path.stat().st_size)
        with path.open("rb") as file:
            start = file.read(16).lower()
        if kind := next(
            (kind for signatures, kind in OTHER_KINDS.items() if start.startswith(signatures)), None
        ):
            raise InputError(
                f"{source.file}: this is {kind}. Put the table in a spreadsheet and save it as xlsx."
            )
        if not start.startswith(WORKBOOK_SIGNATURES):
            return [read_text(path, source)]
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{source.file}: it cannot be read ({error.strerror}). Close it in other programs and try again."
        ) from None
    from adequa.ingest.cells.workbook import read_workbook

    return read_workbook(content, source)
