"""What a verification found."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from adequa.verification.stray_files import is_stray
from adequa.verification.unpacking import NOT_A_FILE


@dataclass
class Findings:
    study: str = ""
    fingerprint: str = ""
    files: int = 0
    altered: list[str] = field(default_factory=list)
    other_versions: dict[str, tuple[str, str]] = field(default_factory=dict)  # as recorded, and here
    exact: bool = True  # the recomputed results have the recorded bytes
    not_rebuilt: dict[str, list[str]] = field(default_factory=dict)  # files checked by hash alone, by reason

    def compare_hashes(self, listed: Mapping[str, str], found: Mapping[str, str], record: str) -> None:
        for name in sorted({*listed, *found}):
            if name not in found:
                self.altered.append(f"{name}: is missing")
            elif found[name] == NOT_A_FILE:
                self.altered.append(f"{name}: is a link or the like, not a file")
            elif name not in listed:
                if not is_stray(name):
                    self.altered.append(f"{name}: was added; {record} does not list it")
            elif found[name] != listed[name]:
                self.altered.append(f"{name}: was changed; its SHA-256 is not the one in {record}")

    def compare_versions(self, recorded: Mapping[str, str], here: Mapping[str, str]) -> None:
        for name, version in recorded.items():
            if here.get(name, version) != version:
                self.other_versions[name] = version, here[name]

    def skip(self, name: str, reason: str) -> None:
        self.not_rebuilt.setdefault(reason, []).append(name)
