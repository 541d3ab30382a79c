"""Opens a lab file. Its first bytes tell its kind, since files are often named for another."""

from pathlib import Path

from adequa.errors import InputError, suggestion
from adequa.ingest.grid import Grid, check_bytes
from adequa.ingest.text_file import read_text
from adequa.study.schema import DataSource

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_grids(path: Path, source: DataSource) -> list[Grid]:
    if not path.is_file():
        others = sorted(other.name for other in path.parent.glob("*") if other.is_file())
        raise InputError(f"{source.file}: there is no such file. {suggestion(path.name, others)}".strip())
    try:
        check_bytes(source.file, path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{source.file}: it cannot be read ({error.strerror}). Close it in other programs and try again."
        ) from None
    if not content.startswith(WORKBOOK_SIGNATURES):
        return [read_text(content, source)]
    from adequa.ingest.workbook import read_workbook

    return read_workbook(content, source)
