"""From lab files or a data frame to the columns that a study needs."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from adequa.errors import InputError
from adequa.ingest.cells.files import LabFiles
from adequa.ingest.reshape.matching import needed_names
from adequa.ingest.reshape.reshaping import reshape
from adequa.ingest.table.frame import frame_table
from adequa.ingest.table.table import Tables
from adequa.ingest.values.interpret import interpret
from adequa.records.table import Extract
from adequa.study.columns import Needs
from adequa.study.data_source import DataSource

if TYPE_CHECKING:
    import pandas


def extract_files(paths: Mapping[str, Path], wanted: Iterable[tuple[DataSource, Needs]]) -> list[Extract]:
    """An extract for each response, from one reading of each file. `paths` holds every name in `files`."""
    tables = Tables(LabFiles(paths))
    return [extract_tables(tables, source, needs) for source, needs in wanted]


def extract_file(path: Path, source: DataSource, needs: Needs) -> Extract:
    """For one response whose tables are all in one file."""
    return extract_files({source.file: path}, [(source, needs)])[0]


def extract_tables(tables: Tables, source: DataSource, needs: Needs) -> Extract:
    """From files that are already open."""
    return interpret(reshape(tables.find, source, needed_names(needs)), source, needs)


def extract_frame(frame: "pandas.DataFrame", source: DataSource, needs: Needs) -> Extract:
    """A frame can be filled down and have its columns stacked, but it has no other tables."""
    parts = source.stack.parts.values() if source.stack else ()
    if source.join or any(part.file or part.sheet or part.header_row or part.under for part in parts):
        key = "data.join" if source.join else "data.stack"
        raise InputError(f"{key}: a data frame is one table. Merge or concatenate frames in pandas.", key=key)
    table = frame_table(frame, source.decimal)
    return interpret(reshape(lambda *_: table, source, ()), source, needs)
