"""A study's sheets as it reads them, and the corrections that are about a whole table."""

from contextlib import suppress
from functools import partial
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from adequa.audit.sources import file_keys, renamed
from adequa.editing import rows
from adequa.editing.keys import Keys
from adequa.editing.reasons import doubts, reasons, ways_out
from adequa.errors import InputError
from adequa.ingest.table.table import Table
from adequa.page.grid import Window, faulty_cells, places_of
from adequa.page.project import OpenStudy, one_at_a_time, project, typed
from adequa.pipeline.waiting import awaited
from adequa.propose.choices import Choices
from adequa.propose.layout.opening import open_tables

screen = Blueprint("sheet", __name__, url_prefix="/study/<name>")


def tables_of(study: OpenStudy) -> tuple[list[Table], Table | None]:
    """Those that it reads, then the others in its files and in one that may be joined; and the one shown."""
    used, encoding = study.reading().tables, study.reading().study.data_source.encoding
    sources = [] if study.is_from_bundle else [study.tables]
    if (other := request.args.get("with")) and other not in study.paths:
        sources.append(project().tables(project().paths([other])))
    tables = list(used)
    for source in sources:
        with suppress(InputError):  # the reading tells it
            found = [own.table for own in open_tables(source, Choices([], encoding=encoding))]
            tables += [own for own in found if not any(_is_same(own, each) for each in used)]
    return tables, tables[request.args.get("table", 0, int) % len(tables)] if tables else None


def _is_same(one: Table, other: Table) -> bool:
    return (
        one.grid.place == other.grid.place and one.kept[0] <= other.kept[-1] and other.kept[0] <= one.kept[-1]
    )


def shown_table(study: OpenStudy) -> Table:
    if (table := tables_of(study)[1]) is None:
        raise InputError("The workbook cannot be read now. Reload the page.")
    return table


@screen.get("/sheet")
@one_at_a_time
def show(name: str) -> str:
    study = OpenStudy(name)
    reading, (tables, table) = study.reading(), tables_of(study)
    texts = [fault.text for fault in reading.faults]
    shown: dict[str, Any] = {}
    if table:
        shown = {
            "window": Window(table, reading.marks, reading.blocks),
            "faulty": faulty_cells(texts, table.grid),
            "columns": {
                piece.column: column
                for column in reading.columns.values()
                for piece in column.pieces
                if piece.table is table
            },
        }
    return render_template(
        "sheet.html",
        study=study,
        reading=reading,
        reasons=reasons(study.file, reading, study.saved.text),
        doubts=doubts(reading),
        ways_out=ways_out(reading),
        faults=texts,
        places=places_of(texts, tables),
        tables=tables,
        joined=rows.joined_tables(reading),
        files=list(study.paths),
        here=partial(study.url, ".show"),
        **shown,
    )


@screen.post("/answer")
@one_at_a_time
def answer(name: str) -> Response:
    study = OpenStudy(name)

    def change(keys: Keys, _: object) -> None:
        for doubt in doubts(study.reading()):
            (keys if doubt.field == "replicates" else keys["data"])[doubt.field] = typed(doubt.field)

    return study.correct(change, "Your answer is saved.")


@screen.post("/forget")
@one_at_a_time
def forget(name: str) -> Response:
    study = OpenStudy(name)
    if (key := typed("key")) not in ways_out(study.reading()):
        raise InputError("The workbook has changed. Reload the page.")
    return study.correct(lambda keys, _: rows.forget(keys, key), "That choice is taken back.", table=None)


@screen.post("/join")
@one_at_a_time
def join(name: str) -> Response:
    study = OpenStudy(name)
    table, joined = shown_table(study), rows.joined_tables(study.reading())
    if table in joined:
        return study.correct(
            lambda keys, reading: rows.unjoin(keys, reading, table),
            f"‘{table.name}’ is no longer joined.",
            table=None,
        )
    return study.correct(
        lambda keys, reading: rows.join(keys, reading, table, typed("by"), typed("called")),
        f"‘{table.name}’ is joined. Now give its columns their roles.",
        table=len(study.reading().tables),
    )


@screen.post("/workbook")
@one_at_a_time
def workbook(name: str) -> Response:
    """A newer workbook is saved beside the old one, and the study is pointed at it."""
    study, old = OpenStudy(name), request.form.get("replaces")
    new = project().keep_uploads()[0]
    if not old:
        return redirect(study.url("sheet.show", table=-1, top=None, **{"with": new}), 303)
    if new == old:
        raise InputError("That file is the same as the one in use. Save your changes in it, and try again.")
    declared = renamed(study.file.declared, {own: own for own in file_keys(study.file)} | {old: new})
    if declared == study.file.declared:
        raise InputError(f"config/config.yaml names {old} for all studies. Change it there to {new}.")
    by_row = any(own.row for part in study.file.parts.values() for own in part.exclude)
    check = " Check that the rows which you left out are still the right ones." * by_row
    study.save(declared, f"The study now reads {new}. The earlier workbook is kept as {old}.{check}")
    if awaited(project().folder, name):
        return redirect(url_for("report.show", name=name), 303)
    return redirect(study.url("sheet.show", table=None, top=None, left=None), 303)


@screen.post("/undo")
@one_at_a_time
def undo(name: str) -> Response:
    study = OpenStudy(name)
    if change := study.last_change:
        study.saved.overwrite(change.before)
    return redirect(study.url("decide.show" if "decide" in request.form else "sheet.show"), 303)
