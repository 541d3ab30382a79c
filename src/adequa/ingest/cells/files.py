"""Opens lab files. The first bytes tell a file's kind, since files are often named for another."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from adequa.errors import InputError, suggestion
from adequa.ingest.cells.grid import Grid, check_bytes
from adequa.ingest.cells.text_file import read_text
from adequa.study.data_source import Place

if TYPE_CHECKING:
    from adequa.ingest.cells.workbook import Workbook

WORKBOOK_SIGNATURES = (b"pk\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_KINDS = {
    (b"%pdf",): "a PDF",
    (b"<html", b"<!doctype", b"<?xml", b"<table"): "a web page or XML",
    (b"\x89png", b"\xff\xd8\xff"): "a picture",
}


class LabFiles:
    """Files by the names that a study gives them. Each is read once."""

    def __init__(self, paths: Mapping[str, Path]) -> None:
        self.paths = paths
        self._books: dict[str, Workbook] = {}
        self._texts: dict[tuple[str, str | None, str | None], Grid] = {}

    def grids(self, place: Place) -> list[Grid]:
        """A text file, the named sheet of a workbook, or else each of its visible sheets."""
        file, as_text = place.file, (place.file, place.encoding, place.separator)
        try:
            if file not in self._books and as_text not in self._texts:
                if is_workbook(self.paths[file], file):
                    from adequa.ingest.cells.workbook import Workbook

                    self._books[file] = Workbook(self.paths[file].read_bytes(), file)
                else:
                    self._texts[as_text] = read_text(self.paths[file], place)
        except OSError as error:
            raise InputError(
                f"{file}: it cannot be read ({error.strerror}). Close it in other programs and try again.",
                key="data.file",
            ) from None
        return self._books[file].grids(place.sheet) if file in self._books else [self._texts[as_text]]


def is_workbook(path: Path, file: str) -> bool:
    """False for text. Whatever is neither is refused."""
    if not path.is_file():
        others = sorted(other.name for other in path.parent.glob("*") if other.is_file())
        raise InputError(
            f"{file}: there is no such file. {suggestion(path.name, others)}".strip(), key="data.file"
        )
    check_bytes(file, path.stat().st_size)
    with path.open("rb") as opened:
        start = opened.read(16).lower()
    if kind := next((kind for signatures, kind in OTHER_KINDS.items() if start.startswith(signatures)), None):
        raise InputError(
            f"{file}: this is {kind}. Put the table in a spreadsheet and save it as xlsx.", key="data.file"
        )
    return start.startswith(WORKBOOK_SIGNATURES)
