"""results/NAME/published.json: what the report stage put in reports/NAME, and what from."""

from pathlib import Path

from msgspec import Struct

from adequa.audit.hashing import hashes_of_files
from adequa.pipeline import layout
from adequa.records.files import read_record

MAIN_FILES = ("report.html", "report.pdf", "report.docx", "workings.xlsx", "bundle.zip")
EDITABLE = (".docx", ".xlsx", ".tex", ".bib")  # these are meant to be edited, so an edit is no damage


class Headline(Struct, frozen=True):
    """What the index and the command say of one response."""

    response: str
    n: int
    verdict: str  # of the model that page 1 is about
    sentence: str
    title: str = ""  # among several responses


class Published(Struct, frozen=True):
    """published.json: what the report stage put in a report folder, and from what."""

    folder: str
    title: str | None
    headlines: dict[str, Headline]  # by part
    inputs: dict[str, str]  # SHA-256, by path from the project's folder
    files: dict[str, str]  # SHA-256, by path within `folder`
    warnings: list[str]
    lacks_pdf: bool

    def changed_files(self, project: Path) -> list[str]:
        found = hashes_of_files(project / self.folder, self.files)
        return [file for file, sha in found.items() if sha != self.files[file]]

    def is_whole(self, project: Path) -> bool:
        folder, changed = project / self.folder, self.changed_files(project)
        return all(file.endswith(EDITABLE) and (folder / file).exists() for file in changed)


def read_published(project: Path, name: str) -> Published | None:
    return read_record(project / layout.RESULTS / name / "published.json", Published)


def current_report(project: Path, name: str) -> Published | None:
    """The study's report, if that is whole and was made from the files as they are now."""
    found = read_published(project, name)
    current = found and found.is_whole(project) and hashes_of_files(project, found.inputs) == found.inputs
    return found if current else None
