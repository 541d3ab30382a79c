"""Raw table and study -> tidy.zip."""

from pathlib import Path

from adequa.ingest.tidy import tidy
from adequa.pipeline.faults import for_part
from adequa.pipeline.state import Plan
from adequa.pipeline.tables import read_tables
from adequa.records import storage
from adequa.records.table import Tidy


def main(plan: Plan, folder: Path) -> None:
    extracts = read_tables(plan)
    tidied = {}
    for part, study in plan.sources.file.parts.items():
        with for_part(part):
            tidied[part] = Tidy(extracts[part], tidy(extracts[part], study))
    storage.save(tidied, folder / "tidy.zip")
