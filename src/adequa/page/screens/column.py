"""The dialogs that correct a column, and a word in one of its cells."""

from flask import Blueprint, render_template, request
from werkzeug.wrappers import Response

from adequa.editing import columns
from adequa.editing.keys import Keys
from adequa.editing.reading import Reading
from adequa.editing.reasons import reasons
from adequa.errors import InputError
from adequa.page.grid import faulty_cells
from adequa.page.project import OpenStudy, one_at_a_time, typed
from adequa.page.screens.sheet import shown_table
from adequa.study.roles import Role

screen = Blueprint("column", __name__, url_prefix="/study/<name>")


@screen.route("/column", methods=["GET", "POST"])
@one_at_a_time
def show(name: str) -> str | Response:
    study = OpenStudy(name)
    shown = study.reading()
    column = shown.column(request.args["column"])
    role = next((each for each in Role if each == typed("role")), column.role)
    is_result = column.role in columns.MEASURED
    units = shown.study.units | (shown.dataset.units if shown.dataset else {})
    unit = units.get(shown.study.response if is_result else column.name, "")
    if request.method == "GET":
        reason = reasons(study.file, shown, study.saved.text)[column.name]
        return render_template(
            "column.html",
            study=study,
            reading=shown,
            column=column,
            reason=reason,
            unit=unit,
            is_age=column.name in shown.ages,
        )

    def change(keys: Keys, reading: Reading) -> None:
        own = reading.columns.get(column.name)
        if reading is not shown and (not own or {role, own.role, column.role} & {*columns.MEASURED}):
            return  # each response has its own result
        columns.give_role(keys, reading, column.name, role)
        if own and own.pieces:
            columns.fill_down(keys, own, "fill_down" in request.form)
        if role is column.role and role in (Role.PREDICTOR, Role.FACTOR):
            columns.mark_age(keys, reading, column.name, "age" in request.form)
        if column.name in keys.get("ratios", {}) and typed("parts"):
            columns.name_parts(keys, column.name, [own.strip() for own in typed("parts").split(":")])
        if role is Role.SPECIMEN:
            keys["response"] = typed("response") or keys["response"]
        if keys["response"] != reading.study.response and not study.part:
            columns.follow_with_title(keys)
        if typed("unit") != unit or (unit and keys["response"] != reading.study.response):
            keys.setdefault("units", {})[keys["response"] if role in columns.MEASURED else column.name] = (
                typed("unit")
            )

    return study.correct(change, f"Your change to ‘{column.name}’ is saved.")


@screen.route("/cell", methods=["GET", "POST"])
@one_at_a_time
def cell(name: str) -> str | Response:
    study = OpenStudy(name)
    table, column = shown_table(study), study.reading().column(request.args["column"])
    row, at = request.args.get("row", 0, int), request.args.get("at", -1, int)
    piece = next((own for own in column.pieces if (own.table, own.column) == (table, at)), None)
    if not piece or row not in table.sheet_rows:
        raise InputError("The workbook has changed. Reload the page.")
    text = " ".join(table.unmerged(at).at(row - 1).split())
    if request.method == "GET":
        faulty = faulty_cells((own.text for own in study.reading().faults), table.grid)
        place = (piece.source.letter, row)
        return render_template(
            "cell.html", study=study, column=column, text=text, place=place, fault=faulty.get(place)
        )
    if request.form.get("text") != text:
        raise InputError("The workbook has changed. Reload the page.")
    value = typed("number") if typed("means") == "number" else None

    def change(keys: Keys, reading: Reading) -> None:
        if column.name in reading.columns:
            columns.give_value(keys, reading.columns[column.name], text, value)

    what = f"‘{text}’" if text else "A blank"
    return study.correct(change, f"{what} in ‘{column.name}’ is now read as {value or 'no value'}.")
