"""Checks a folder's files by making them again, which finds an edit that was given fresh hashes."""

import dataclasses
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from adequa.audit import record
from adequa.audit.bundle import BUNDLE
from adequa.audit.environment import CODE
from adequa.audit.hashing import hashes_of_folder
from adequa.audit.record import Audit
from adequa.audit.sources import Sources
from adequa.report.inputs import AnalysedResponse
from adequa.report_folder import fill_folder
from adequa.study.schema import StudyFile
from adequa.verification import compare
from adequa.verification.findings import Findings

PAGES = ("report.html", "report.pdf")


def check_by_rebuilding(
    folder: Path,
    found: Mapping[str, str],
    audit: Audit,
    file: StudyFile,
    parts: dict[str, AnalysedResponse],
    findings: Findings,
) -> None:
    with TemporaryDirectory() as scratch:
        try:
            if not findings.exact:
                parts = _with_recorded_results(parts, folder, audit)
            sources = Sources(file, audit.inputs, audit.texts, audit.date, audit.versions, audit.overrides)
            again, _ = fill_folder(
                Path(scratch), sources, parts, audit.git, audit.part, run_templates=False, cores=2
            )
        except ValueError as error:
            faults = [f"report.html: cannot be made again ({error})"]
        else:
            findings.compare_versions(audit.system, again.system)
            faults = list(
                _Comparison(folder, Path(scratch), audit, again.fingerprint, file, findings).faults(found)
            )
    if CODE not in findings.other_versions:
        findings.altered += faults
    elif faults:
        findings.not_rebuilt["another adequa made them and this one makes them differently"] = faults


def _with_recorded_results(
    parts: dict[str, AnalysedResponse], folder: Path, audit: Audit
) -> dict[str, AnalysedResponse]:
    """The recorded digits were found to hold, and they are the ones that the report prints."""
    keys = list(parts) if audit.part is None else [""]
    recorded = record.decode_results((folder / "results.json").read_bytes(), keys)
    return {
        name: dataclasses.replace(parts[name], results=recorded[key])
        for key, name in zip(keys, parts, strict=True)
    }


@dataclasses.dataclass(frozen=True)
class _Comparison:
    folder: Path
    rebuilt: Path
    audit: Audit
    fingerprint: str  # of the rebuild
    file: StudyFile
    findings: Findings

    def faults(self, found: Mapping[str, str]) -> Iterator[str]:
        again = hashes_of_folder(self.rebuilt)
        for name in self.audit.outputs:
            checked = name.endswith(("results.json", BUNDLE))  # each in its own way
            if not checked and found[name] != again.get(name) and (fault := self._fault(name)):
                yield f"{name}: {fault}"
        had_pango = "pango" in self.audit.system
        for name in again:
            if name not in found and (had_pango or not name.endswith("report.pdf")):
                yield f"{name}: is missing, and was taken out of audit.json"

    def _fault(self, name: str) -> str | None:
        """What is wrong with a file whose bytes differ, if anything."""
        ours, again, findings = self.folder / name, self.rebuilt / name, self.findings
        strict = findings.exact and not findings.other_versions
        if excuse := self._excuse(name):
            findings.skip(name, excuse)
        elif not again.is_file():
            return "is not a file that this study makes"
        elif ours.name == "audit.json":
            return (
                None
                if _lasting(ours) == _lasting(again)
                else "does not agree with the study's own audit.json"
            )
        elif compare.has_text(name) and (gap := compare.file_difference(ours, again, self._settled_words())):
            return str(gap)
        elif strict:
            return "is not the file that the data gives"
        elif not compare.has_text(name):
            findings.skip(name, "their bytes depend on the versions and the machine")
        return None

    def _excuse(self, name: str) -> str | None:
        part, _, base = name.rpartition("/")
        study = self.file.parts.get(part or self.audit.part or "", self.file.study)
        if study.template and base in PAGES:
            return "the study's own template is code, and is not run"
        if base != "report.pdf" or "pdf" not in study.wanted_formats:
            return None
        if not (self.rebuilt / name).exists():
            return "Pango is not installed here"
        if any(compare.uses_system_fonts(folder / name) for folder in (self.folder, self.rebuilt)):
            return "some of the text is set in the fonts of a machine"
        return None

    def _settled_words(self) -> list[str]:
        """A report prints the versions and its fingerprint, which have checks of their own."""
        others = self.findings.other_versions
        versions = [version for name in others if name in self.audit.versions for version in others[name]]
        return [*versions, self.audit.fingerprint, self.fingerprint]


def _lasting(path: Path) -> Audit | None:
    """A record less what depends on the machine."""
    with suppress(ValueError):
        return replace(record.read_audit(path), outputs={}, system={}, versions={})
    return None
