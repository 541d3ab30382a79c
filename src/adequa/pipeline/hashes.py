"""Content hashes for the rules' `params`: Snakemake reruns a job when one of them changes."""

from functools import cache
from pathlib import Path

from msgspec.structs import asdict

from adequa.audit.hashing import digest_of, hashes_of_files, sha256_of_code
from adequa.pipeline import layout
from adequa.pipeline.studies import ProjectStudy

# The package that each stage is the first to use. All the rest of adequa counts for every stage.
OWN_PACKAGE = {"ingest": "ingest", "fit": "fitting", "validate": "validation", "report": "report"}
# These keys change how a report looks, and no number in it.
PRESENTATION = (
    "title", "source", "formats", "author", "institution", "date",
    "paper", "appendix", "first_page", "css", "template",
)  # fmt: skip


def analysis_hash(study: ProjectStudy) -> str:
    """Of the tables, and of the keys that bear on the numbers."""
    keys = {
        part: {key: value for key, value in asdict(own).items() if key not in PRESENTATION}
        for part, own in study.file.parts.items()
    }
    return digest_of([keys, hashes_of_files(Path(), study.tables.values())])


def files_hash(study: ProjectStudy) -> str:
    """Of every file that the study reads, its own included."""
    return digest_of(hashes_of_files(Path(), study.files.values()))


@cache
def code_hash(stage: str) -> str:
    """Of the code that a stage can reach."""
    later = list(OWN_PACKAGE.values())[list(OWN_PACKAGE).index(stage) + 1 :]
    used = [path for path in sorted(layout.PACKAGE.iterdir()) if path.name not in later]
    return sha256_of_code([layout.SNAKEFILE.parent / f"scripts/{stage}.py", *used])
