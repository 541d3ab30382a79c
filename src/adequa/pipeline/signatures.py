"""Content hashes of all that each stage depends on. File dates play no part."""

from functools import cache

import msgspec

from adequa.audit.hashing import digest_of, sha256_of_code
from adequa.audit.sources import Sources
from adequa.pipeline import layout
from adequa.study.schema import Study

# The parts of the package that a stage adds to those of the stages before it.
CODE = {
    "ingest": (
        "__init__.py",
        "errors.py",
        "formatting.py",
        "study",
        "expressions",
        "families",
        "stats",
        "records",
        "stats/arrays.py",
        "ingest",
        "audit/extracts.py",
        "pipeline/tables.py",
    ),
    "fit": ("stats", "fitting"),
    "validate": ("validation", "prediction", "wording"),
    "report": ("report", "audit", "pipeline"),
}
# These keys change how a report looks, and no number in it.
PRESENTATION = (
    "title", "source", "formats", "author", "institution", "date",
    "paper", "appendix", "first_page", "css", "template",
)  # fmt: skip


def signatures(sources: Sources, tables: list[str]) -> dict[str, str]:
    """Each signature takes in the one before, so that a change reaches every later stage."""
    analyses = {part: _analysis_keys(study) for part, study in sources.file.parts.items()}
    own: dict[str, object] = {
        "ingest": [analyses, [sources.inputs[table] for table in tables], sources.versions],
        "report": sources,
    }
    found, previous = {}, ""
    for stage in layout.STAGES:
        found[stage] = previous = digest_of([previous, _code(stage), own.get(stage)])
    return found


def _analysis_keys(study: Study) -> dict[str, object]:
    return {key: value for key, value in msgspec.structs.asdict(study).items() if key not in PRESENTATION}


@cache
def _code(stage: str) -> str:
    return sha256_of_code([layout.script(stage), *(layout.PACKAGE / part for part in CODE[stage])])
