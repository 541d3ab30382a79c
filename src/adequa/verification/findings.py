"""What a verification found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from adequa.audit.environment import CODE
from adequa.verification.stray_files import is_compiled_report, is_stray
from adequa.verification.unpacking import NOT_A_FILE


class Mismatch(NamedTuple):
    """How a file differs from the one that was made again."""

    text: str
    innocent: bool = False  # another machine can cause this, though an edit can too


@dataclass
class Findings:
    """Nothing in a record can turn a mismatch into a pass: at best it moves one to `unchecked`."""

    study: str = ""
    fingerprint: str = ""
    files: int = 0
    altered: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    other_versions: dict[str, tuple[str, str]] = field(default_factory=dict)  # as recorded, and here
    exact: bool = True  # the recomputed results have the recorded bytes
    same_bytes: bool = True  # and so has every file that was made again
    rebuilt: bool = False  # the record was sound enough to make the report again

    def compare_hashes(self, listed: Mapping[str, str], found: Mapping[str, str], record: str) -> None:
        """Every listed file must be there, unchanged, and no other."""
        for name in sorted({*listed, *found}):
            if name not in found:
                self.altered.append(f"{name}: is missing")
            elif found[name] == NOT_A_FILE:
                self.altered.append(f"{name}: is a link or the like, not a file")
            elif name in listed:
                if found[name] != listed[name]:
                    self.altered.append(f"{name}: was changed; its SHA-256 is not the one in {record}")
            elif is_compiled_report(name):
                self.unchecked.append(f"{name}: LaTeX made this afterwards. Compile it again, or delete it.")
            elif not is_stray(name):
                self.altered.append(f"{name}: was added; {record} does not list it")

    def compare_versions(self, recorded: Mapping[str, str], here: Mapping[str, str]) -> None:
        for name, version in recorded.items():
            if here.get(name, version) != version:
                self.other_versions[name] = version, here[name]

    @property
    def other_code(self) -> bool:
        """The record says that another state of adequa made the report."""
        return CODE in self.other_versions

    def add(self, name: str, mismatch: Mismatch) -> None:
        """Another adequa may write any file differently, so then a mismatch proves no edit."""
        excused = mismatch.innocent or self.other_code
        (self.unchecked if excused else self.altered).append(f"{name}: {mismatch.text}")
