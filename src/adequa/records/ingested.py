"""The study as the ingest stage read it, which is the one that the later stages work from."""

from msgspec import Struct

from adequa.records.table import Scale
from adequa.study.schema import StudyFile


class Ingested(Struct, frozen=True):
    file: StudyFile
    analysis_hash: str  # of its tables, and of the keys that bear on the numbers
    scales: dict[str, dict[str, Scale]]  # by response and column: for reading new rows
