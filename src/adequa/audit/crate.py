"""The bundle's description, in RO-Crate 1.1."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

import msgspec
from msgspec import Struct, field

from adequa.audit.record import Audit
from adequa.records.storage import to_json
from adequa.study.schema import Study

METADATA = "ro-crate-metadata.json"
NO_DATE = "1980-01-01"  # a crate must have a date, and the clock may not supply it
ISO_DATE = re.compile(r"\b(\d{4})(-\d\d-\d\d)?\b")
SCHEMA_TERMS = (
    "about", "affiliation", "author", "contentSize", "CreateAction", "CreativeWork", "Dataset",
    "datePublished", "description", "encodingFormat", "hasPart", "identifier", "instrument", "license",
    "mentions", "name", "object", "Organization", "Person", "publisher", "result", "sha256",
    "SoftwareApplication", "version",
)  # fmt: skip
# Spelt out, so that the crate can be read and validated with no network.
CONTEXT = {term: f"http://schema.org/{term}" for term in SCHEMA_TERMS} | {
    "File": "http://schema.org/MediaObject",
    "conformsTo": "http://purl.org/dc/terms/conformsTo",
}
OFFICE = "application/vnd.openxmlformats-officedocument"
MEDIA_TYPES = {
    ".bib": "application/x-bibtex",
    ".css": "text/css",
    ".csv": "text/csv",
    ".docx": f"{OFFICE}.wordprocessingml.document",
    ".html": "text/html",
    ".json": "application/json",
    ".md": "text/markdown",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".tex": "application/x-tex",
    ".xlsx": f"{OFFICE}.spreadsheetml.sheet",
    ".yaml": "application/yaml",
    ".yml": "application/yaml",
}

Entity = dict[str, object]


class _Entry(Struct, frozen=True):
    id: str = field(name="@id")
    sha256: str | None = None


class _Crate(Struct, frozen=True):
    graph: list[_Entry] = field(name="@graph")


def describe(audit: Audit, study: Study, files: Mapping[str, tuple[str, int]]) -> bytes:
    """`files` gives each member's SHA-256 and size."""
    made = [name for name in files if name.startswith("published/")]
    used = [name for name in files if name.startswith(("config/", "data/"))]
    credits, credited = _credits(study)
    date = publication_date(audit, study)
    graph: list[Entity] = [
        {
            "@id": METADATA,
            "@type": "CreativeWork",
            "conformsTo": {"@id": "https://w3id.org/ro/crate/1.1"},
            "about": {"@id": "./"},
        },
        {
            "@id": "./",
            "@type": "Dataset",
            "name": study.title or audit.study,
            "description": f"The regression validation report of the study '{audit.study}', with its data."
            + ("" if date else " The study gives no date, so datePublished is a placeholder."),
            "identifier": audit.fingerprint,
            "datePublished": date or NO_DATE,
            "license": "No licence is granted here. See the terms of the deposit, or ask the author.",
            **credits,
            "mentions": {"@id": "#run"},
            "hasPart": _links(sorted(files)),
        },
        *credited,
        {
            "@id": "#adequa",
            "@type": "SoftwareApplication",
            "name": "adequa",
            "version": audit.versions["adequa"],
        },
        {
            "@id": "#run",
            "@type": "CreateAction",
            "name": "adequa run",
            "instrument": {"@id": "#adequa"},
            "object": _links(sorted(used)),
            "result": _links(sorted(made)),
        },
        *(_file(name, *files[name]) for name in sorted(files)),
    ]
    return to_json({"@context": CONTEXT, "@graph": graph})


def listed_hashes(metadata: bytes) -> dict[str, str]:
    entries = msgspec.json.decode(metadata, type=_Crate).graph
    return {unquote(entry.id): entry.sha256 for entry in entries if entry.sha256}


def publication_date(audit: Audit, study: Study) -> str | None:
    """In ISO form. Of a date in words, the year."""
    return found.group() if (found := ISO_DATE.search(study.date or audit.date or "")) else None


def _credits(study: Study) -> tuple[Entity, list[Entity]]:
    roles = (("author", "Person", study.author), ("publisher", "Organization", study.institution))
    named = [(role, kind, name) for role, kind, name in roles if name]
    return (
        {role: {"@id": f"#{role}"} for role, _, _ in named},
        [{"@id": f"#{role}", "@type": kind, "name": name} for role, kind, name in named],
    )


def _links(names: list[str]) -> list[Entity]:
    return [{"@id": quote(name)} for name in names]


def _file(name: str, sha256: str, size: int) -> Entity:
    return {
        "@id": quote(name),
        "@type": "File",
        "name": name,
        "encodingFormat": MEDIA_TYPES.get(PurePosixPath(name).suffix, "text/plain"),
        "contentSize": str(size),
        "sha256": sha256,
    }
