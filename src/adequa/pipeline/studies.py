"""Loads one of a project's studies, with the places of the files that it names."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from adequa.audit.environment import library_versions, source_date
from adequa.audit.hashing import sha256_of_file
from adequa.audit.sources import Sources, file_keys, renamed
from adequa.errors import InputError
from adequa.study.load import CONFIG, checked_overrides, load_study, study_from_keys
from adequa.study.schema import StudyFile


class ProjectStudy(Struct, frozen=True):
    """Each mapping leads from a file's published name to its path from the project's folder."""

    file: StudyFile
    overrides: dict[str, Any]
    settings: dict[str, str]  # the study file and config.yaml
    tables: dict[str, str]
    styles: dict[str, str]  # style sheets and templates

    @property
    def files(self) -> dict[str, str]:
        return self.settings | self.tables | self.styles

    def sources(self) -> Sources:
        """Reads the style files and hashes every file, from the project's folder as the working directory."""
        texts, keys = {}, file_keys(self.file)
        for name, path in self.styles.items():
            try:
                texts[name] = Path(path).read_text(encoding="utf-8-sig")
            except (OSError, UnicodeDecodeError):
                cure = "Give its path from the project's folder, and save it as UTF-8."
                raise InputError(f"{keys[name]}: {path} cannot be read. {cure}", key=keys[name]) from None
        inputs = {name: sha256_of_file(Path(path)) for name, path in self.files.items()}
        return Sources(self.file, inputs, texts, source_date(), library_versions(), self.overrides)


def read_study(project: Path, path: Path, overrides: Mapping[str, object] = {}) -> ProjectStudy:
    """`path` leads from the project's folder to the study file."""
    file = load_study(project / path, project, overrides)
    settings = {own: own for own in (path.as_posix(), CONFIG) if (project / own).exists()}
    keys = file_keys(file)
    places = {typed: file_place(project.resolve(), typed) for typed in keys}
    names = _published_names(places, taken=[path.as_posix(), CONFIG])
    declared, defaults = renamed(file.declared, names), renamed(file.defaults, names)
    if (declared, defaults) != (file.declared, file.defaults):
        file = study_from_keys(file.name, declared, defaults)
    tables = {names[typed]: places[typed].as_posix() for typed in keys if keys[typed] == "data"}
    styles = {names[typed]: places[typed].as_posix() for typed in keys if keys[typed] != "data"}
    return ProjectStudy(file, renamed(checked_overrides(overrides), names), settings, tables, styles)


def file_place(project: Path, typed: str) -> Path:
    """Absolute only if it lies outside the project."""
    expanded = os.path.expanduser(typed.replace("\\", "/"))  # noqa: PTH111 - Path's raises on an unknown user
    place = Path(os.path.normpath(project / expanded))
    return place.relative_to(project) if place.is_relative_to(project) else place


def _published_names(places: Mapping[str, Path], taken: Iterable[str]) -> dict[str, str]:
    """A file outside the project goes by its name alone, as its folders may name the user."""
    names: dict[str, str] = {}
    owners: dict[str, Path | None] = dict.fromkeys(taken)
    for typed, place in places.items():
        first = place.name if place.is_absolute() else place.as_posix()
        choices = (first, *(f"{count}/{first}" for count in range(2, len(owners) + 2)))
        names[typed] = next(name for name in choices if owners.setdefault(name, place) == place)
    return names
