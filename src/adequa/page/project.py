"""The open project. All that matters is on disk: what is held here only saves time, or can be undone."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, NamedTuple, ParamSpec, TypeVar
from urllib.parse import quote

from flask import current_app, redirect, request, url_for
from werkzeug.wrappers import Response

from adequa.audit.extracts import read_extract
from adequa.audit.sources import file_keys
from adequa.editing.keys import Keys, changed
from adequa.editing.reading import Reading
from adequa.editing.saving import SavedStudy, free_table_name, write_new
from adequa.errors import InputError
from adequa.ingest.cells.files import LabFiles
from adequa.ingest.table.table import Tables
from adequa.page.builder import Builder
from adequa.pipeline import layout
from adequa.pipeline.studies import file_place
from adequa.propose.choices import Choices, Unsettled
from adequa.propose.layout.opening import open_tables
from adequa.study.columns import study_needs
from adequa.study.data_source import EXTRACT_SUFFIX

NO_TABLE = re.compile(r"^~\$|^README\.md$")  # Excel's lock file, and the folder's description
Given = ParamSpec("Given")
Answer = TypeVar("Answer")


class Change(NamedTuple):
    """The last one that the page made to a study."""

    notice: str
    before: bytes
    after: bytes


class Project:
    """The folder, its build, and the tables that were last read."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.builder, self.lock = folder, Builder(folder), Lock()
        self.changes: dict[str, Change] = {}
        self._tables = lru_cache(2)(lambda paths, _: Tables(LabFiles(dict(paths))))
        self._readings = lru_cache(2)(lambda tables, *_: dict[str, Reading]())

    def tables(self, paths: Mapping[str, Path]) -> Tables:
        """Read again only once a file has changed."""
        stats = [path.stat() for path in paths.values() if path.exists()]
        return self._tables(tuple(paths.items()), tuple((own.st_mtime_ns, own.st_size) for own in stats))

    def readings(self, study: "OpenStudy") -> dict[str, Reading]:
        """Those made so far of this state of a study and its tables, by response."""
        return self._readings(study.tables, study.saved.version, repr(study.file.defaults))

    def workbooks(self) -> list[str]:
        """The files in data/, the newest first."""
        paths = sorted(self.folder.glob("data/[!.]*"), key=lambda path: -path.lstat().st_mtime_ns)
        return [f"data/{path.name}" for path in paths if path.is_file() and not NO_TABLE.search(path.name)]

    def paths(self, names: list[str]) -> dict[str, Path]:
        """Of workbooks that a request names, which can be no other file."""
        if not names or not set(names) <= set(self.workbooks()):
            raise InputError("That workbook is not in the project's folder data. Drop it in again.")
        return {name: self.folder / name for name in names}

    def keep_uploads(self) -> list[str]:
        """The names in data/ of the files sent. None is kept unless they can be read."""
        with TemporaryDirectory() as scratch:
            paths: dict[str, Path] = {}
            for place, file in enumerate(filter(None, request.files.getlist("table"))):
                file.save(path := Path(scratch, str(place)))
                name = free_table_name(self.folder, path, file.filename or "")
                if paths.setdefault(name, path) != path:
                    raise InputError(f"Two of the files are called {Path(name).name}. Rename one.")
            if not paths:
                raise InputError("Choose a workbook or a CSV file first.")
            kept = {name: self.folder / name for name in paths}
            new = [path for path in kept.values() if not path.exists()]
            write_new(self.folder, paths)
        try:
            with suppress(Unsettled):  # the next screen asks
                open_tables(self.tables(kept), Choices([]))
        except BaseException:
            for path in new:
                path.unlink()
            raise
        return list(kept)


def project() -> Project:
    return current_app.extensions["project"]


def one_at_a_time(view: Callable[Given, Answer]) -> Callable[Given, Answer]:
    """For a view that reads tables or writes a study, neither of which two threads can share."""

    @wraps(view)
    def locked(*arguments: Given.args, **named: Given.kwargs) -> Answer:
        with project().lock:
            return view(*arguments, **named)

    return locked


def typed(name: str) -> str:
    """A field of the form, on one line."""
    return " ".join(request.form.get(name, "").split())


class OpenStudy:
    """A study, and the one of its responses that the request is about."""

    def __init__(self, name: str) -> None:
        self.name, folder = name, project().folder
        self.saved = SavedStudy(folder, layout.study_path(folder, name))
        if request.method == "POST":
            self.saved.require(request.form.get("version", ""))
        self.file = self.saved.file
        tables = [own for own, key in file_keys(self.file).items() if key == "data"]
        self.paths = {own: folder / file_place(folder, own) for own in tables}
        self.part = next(
            (own for own in self.file.parts if own == request.args.get("part")), next(iter(self.file.parts))
        )

    @property
    def is_from_bundle(self) -> bool:
        return all(name.endswith(EXTRACT_SUFFIX) for name in self.paths)

    @property
    def address(self) -> str:
        """Of this request, for the form in a dialog."""
        return f"{quote(request.script_root + request.path)}?{request.query_string.decode()}"

    @cached_property
    def tables(self) -> Tables:
        return project().tables(self.paths)

    def reading(self, part: str | None = None) -> Reading:
        part, known = self.part if part is None else part, project().readings(self)
        if part not in known:
            own, stored = self.file.parts[part], None
            if self.is_from_bundle:
                stored = read_extract(self.paths[own.data_source.file], study_needs(own))
            known[part] = Reading(self.tables, own, stored)
        return known[part]

    @property
    def last_change(self) -> Change | None:
        """While the file is as that change left it."""
        change = project().changes.get(self.name)
        return change if change and change.after == self.saved.content else None

    def url(self, endpoint: str, **changes: Any) -> str:
        """Of a screen of this study, at the same response and the same place in the sheet."""
        place: Keys = {key: request.args.get(key) for key in ("part", "table", "top", "left", "with")}
        return url_for(endpoint, name=self.name, **(place | changes))

    def save(self, declared: Keys, notice: str) -> None:
        content = self.saved.changed_to(declared)
        if content != self.saved.content:
            self.saved.overwrite(content)
            project().changes[self.name] = Change(notice, self.saved.content, content)

    def correct(self, change: Callable[[Keys, Reading], None], notice: str, **place: Any) -> Response:
        """Changes the response that is shown, or all if the form says so, and goes back to the sheet."""
        parts, lost = list(self.file.parts) if "everywhere" in request.form else [self.part], set[str]()

        def change_part(part: str, keys: Keys) -> None:
            change(keys, self.reading(part))
            lost.update(set(self.file.parts[part].models) - set(keys.get("models", {})))

        declared = changed(self.file, parts, change_part)
        dropped = f" These models cannot do without it, and were dropped: {', '.join(sorted(lost))}."
        try:
            self.save(declared, notice + dropped * bool(lost))
        except InputError as error:
            if error.key.startswith("goals."):
                raise InputError("A goal names this column. Remove the goal under Decide first.") from None
            raise
        return redirect(self.url("sheet.show", **place), 303)
