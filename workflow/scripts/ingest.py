"""Raw table and study -> tidy.zip."""

from adequa.ingest.tidy import tidy
from adequa.pipeline.faults import for_part
from adequa.pipeline.state import Job
from adequa.pipeline.tables import read_tables
from adequa.records import storage
from adequa.records.table import Tidy


def main(job: Job) -> None:
    extracts = read_tables(job.plan)
    tidied = {}
    for part, study in job.plan.sources.file.parts.items():
        with for_part(part):
            tidied[part] = Tidy(extracts[part], tidy(extracts[part], study))
    storage.save(tidied, job.folder / "tidy.zip")
