"""Puts a study and its tables into a project, and overwrites nothing that the user has not seen."""

import filecmp
import hashlib
import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any

from adequa.errors import InputError, listing
from adequa.records.files import keep_line_ends, replacing, write_whole
from adequa.study.load import load_study, study_from_keys
from adequa.study.names import name_fault, usable_name
from adequa.study.yaml_text import with_keys


def new_study_path(project: Path, name: str) -> Path:
    """Refuses a name that is taken or unsound."""
    study = project / "config" / "studies" / f"{name}.yaml"
    if not name_fault(name) and study.exists():
        raise InputError(
            f"{study} exists already, and is left as it is. Give the new study a --name.", key="--name"
        )
    if fault := name_fault(name, _study_names(project)):
        raise InputError(f"--name '{name}': {fault}", key="--name")
    return study


def free_study_name(project: Path, table: str) -> str:
    """The table's own, or that with a number."""
    stem, taken = usable_name(Path(table).stem), _study_names(project)
    names = (stem if number == 1 else f"{stem[:20]}-{number}" for number in count(1))
    return next(name for name in names if not name_fault(name, taken))


def _study_names(project: Path) -> list[str]:
    return [path.stem for path in project.glob("config/studies/*.y*ml")]


def free_table_name(project: Path, table: Path, called: str) -> str:
    """A place in data/ that is empty, or holds these very bytes already."""
    own = Path(called.replace("\\", "/").rpartition("/")[2])
    stem, suffix = usable_name(own.stem), own.suffix[:10] * own.suffix[1:].isalnum()
    names = (f"data/{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(name for name in names if not differs(table, project / name))


def differs(table: Path, other: Path) -> bool:
    return other.exists() and table.is_file() and not filecmp.cmp(table, other, shallow=False)


def write_new(project: Path, tables: Mapping[str, Path], studies: Mapping[Path, str] = {}) -> None:
    """Copies in the tables that the project lacks. No file takes its place until all are whole."""
    copies = {project / name: table for name, table in tables.items()}
    try:
        with ExitStack() as files:
            for study, text in studies.items():
                files.enter_context(replacing(study)).write_text(text, encoding="utf-8", newline="\n")
            for copy, table in copies.items():
                if not copy.exists():
                    shutil.copyfile(table, files.enter_context(replacing(copy)))
            if studies:
                keep_line_ends(project)
    except OSError as error:
        raise InputError(
            f"{listing([*studies, *copies])} cannot be written ({error.strerror}). Free some disk space, or "
            "use another --directory.",
            key="--directory",
        ) from None


class SavedStudy:
    """A study file as it was at one moment."""

    def __init__(self, project: Path, path: Path) -> None:
        self.path = project / path
        self.content = self.path.read_bytes()
        self.file = load_study(self.path, project)
        self.text = self.content.decode("utf-8-sig")
        self.version = hashlib.sha256(self.content).hexdigest()

    def changed_to(self, declared: dict[str, Any]) -> bytes:
        """Its content with these keys. Refuses keys that `adequa run` would."""
        checked = study_from_keys(self.file.name, declared, self.file.defaults).declared
        return self.content if checked == self.file.declared else with_keys(self.text, checked).encode()

    def require(self, version: str) -> None:
        """Refuses unless the file is still the one that the user saw."""
        if version != self.version or self.path.read_bytes() != self.content:
            raise InputError(
                f"{self.path.name} was changed on disk after you opened it, so nothing was saved. Reload "
                "the page to see it as it is now, and make your change again."
            )

    def overwrite(self, content: bytes) -> None:
        self.require(self.version)
        write_whole(self.path, content)
