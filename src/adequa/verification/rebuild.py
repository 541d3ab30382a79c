"""Checks a folder's files by making them again, which finds an edit that was given fresh hashes."""

import dataclasses
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.json import decode
from msgspec.structs import replace

from adequa.audit import record
from adequa.audit.bundle import BUNDLE
from adequa.audit.environment import library_versions
from adequa.audit.hashing import hashes_of_folder
from adequa.audit.record import Audit
from adequa.audit.sources import Sources
from adequa.records.goals import Goals
from adequa.report.fonts import FOREIGN
from adequa.report.formats.html import without_pdf
from adequa.report.formats.pdf import uses_system_fonts
from adequa.report.inputs import AnalysedResponse
from adequa.report.sections.audit import versions_line
from adequa.report.style_sheet import only_styles
from adequa.report_folder import fill_folder
from adequa.study.schema import StudyFile
from adequa.verification.findings import Findings, Mismatch
from adequa.verification.stray_files import is_stray

PAGES = ("report.html", "report.pdf")
FIGURE = re.compile(r"(?:^|/)figures/|\.html: figure \d|\.docx: word/media/")


def rebuild(target: Path, audit: Audit, file: StudyFile, parts: dict[str, AnalysedResponse]) -> Audit:
    """Makes the report of a record, without whatever in the study could change what it says."""
    sources = Sources(file, audit.inputs, audit.texts, audit.date, audit.versions, audit.overrides)
    return fill_folder(target, sources, parts, audit.git, audit.part, trusted=False, cores=2)[0]


def with_printed_versions(audit: Audit, page: Path) -> Audit:
    """The versions are a claim that nothing can check, so a page that names those in use here is believed."""
    here = library_versions()
    return replace(audit, versions=here) if versions_line(here).encode() in page.read_bytes() else audit


def with_recorded_results(
    parts: dict[str, AnalysedResponse], folder: Path, audit: Audit
) -> dict[str, AnalysedResponse]:
    """For when the recorded digits were found to hold: they are the ones that the report prints."""
    keys = list(parts) if audit.part is None else [""]
    recorded = record.decode_results(text := (folder / "results.json").read_bytes(), keys)
    joint = replace(next(iter(parts.values())).joint, goals=decode(text, type=Goals).goals)
    return {
        name: dataclasses.replace(parts[name], results=recorded[key], joint=joint)
        for key, name in zip(keys, parts, strict=True)
    }


@dataclasses.dataclass(frozen=True)
class Comparison:
    """A report folder beside its rebuild."""

    folder: Path
    rebuilt: Path
    audit: Audit
    file: StudyFile
    findings: Findings

    def check(self, found: Mapping[str, str]) -> None:
        """`found` has the hashes of the folder's files."""
        again = hashes_of_folder(self.rebuilt)
        for name in self.audit.outputs:
            if not name.endswith(("results.json", BUNDLE)) and found[name] != again.get(name):
                self.findings.same_bytes &= name.endswith("audit.json")  # which holds the system's versions
                if mismatch := self._not_remade(name) or self._mismatch(name):
                    self.findings.add(name, mismatch)
        had_pango = "pango" in self.audit.system and not self._needs_fonts()
        for name in again:
            if name not in found and not is_stray(name) and (had_pango or not name.endswith("report.pdf")):
                self.findings.add(name, Mismatch("is missing, and was taken out of audit.json"))

    def _needs_fonts(self) -> bool:
        """Whether the data has words in a script that the shipped fonts lack."""
        return any(FOREIGN.search(bytes(own).decode()) for own in self.audit.data.values())

    def _not_remade(self, name: str) -> Mismatch | None:
        part, _, base = name.rpartition("/")
        study = self.file.parts.get(part or self.audit.part or "", self.file.study)
        if base in PAGES and study.template:
            return Mismatch("the study's own template can show anything, and is not run", innocent=True)
        if base in PAGES and study.css and not only_styles(self.audit.texts[study.css]):
            return Mismatch("the study's own style sheet can add, move or hide text", innocent=True)
        if (self.rebuilt / name).is_file():
            return None
        if base == "report.pdf" and "pdf" in study.wanted_formats:
            lacking = "Pango or a font" if self._needs_fonts() else "Pango"
            return Mismatch(f"cannot be made again here, as {lacking} is not installed", innocent=True)
        return Mismatch("is not a file that this study makes")

    def _mismatch(self, name: str) -> Mismatch | None:
        from adequa.verification.file_content import file_mismatch  # slow to load, and seldom needed

        ours, again, findings = self.folder / name, self.rebuilt / name, self.findings
        if ours.name == "audit.json":
            agrees = _lasting(ours) == _lasting(again)
            return None if agrees else Mismatch("does not agree with the study's own audit.json")
        one, other = ours.read_bytes(), again.read_bytes()
        if (
            ours.name == "report.html"
            and len({own.with_name("report.pdf").exists() for own in (ours, again)}) > 1
        ):
            one, other = (without_pdf(own.decode(errors="replace")).encode() for own in (one, other))
            if one == other:  # but for the link to a PDF that only one machine could make
                return None
        found = file_mismatch(name, one, other, findings.exact)
        if found and FIGURE.search(f"{name}: {found.text}") and self._needs_fonts():
            return Mismatch(f"{found.text}; its names are drawn in a machine's own fonts", innocent=True)
        if ours.name == "report.pdf" and uses_system_fonts(again):
            return found and Mismatch(
                f"{found.text}; some of it is set in a machine's own fonts", innocent=True
            )
        if findings.exact and not findings.other_versions:  # then nothing explains a difference
            return Mismatch(found.text if found else "is not the file that the data gives")
        return found


def _lasting(path: Path) -> Audit | None:
    """A record less what depends on the machine."""
    with suppress(ValueError):
        return replace(record.read_audit(path), outputs={}, system={}, versions={})
    return None
