"""The dialog that corrects a row: a control mix, the plain mix, one to leave out, or the header."""

from flask import Blueprint, render_template, request
from werkzeug.wrappers import Response

from adequa.editing import rows
from adequa.page.project import OpenStudy, one_at_a_time, typed
from adequa.page.screens.sheet import shown_table

screen = Blueprint("row", __name__, url_prefix="/study/<name>")
MARKS = {"control": "control rows", "baseline": "rows of the plain mix"}


@screen.route("/row/<int:row>", methods=["GET", "POST"])
@one_at_a_time
def show(name: str, row: int) -> str | Response:
    study, action = OpenStudy(name), typed("action")
    table, shown = shown_table(study), study.reading()
    if request.method == "GET":
        return render_template(
            "row.html",
            study=study,
            reading=shown,
            row=row,
            marks=[own for own in shown.marks if own.table is table and row in own.rows],
            parts=[own.part for own in shown.blocks if own.table is table and row in own.rows],
            conditions=rows.conditions_for(shown, table, row),
            exclusions=rows.exclusions_of(shown, table, row),
        )
    verb, _, key = action.partition(":")
    if key in MARKS:
        return study.correct(
            lambda keys, _: (
                keys.update({key: None})
                if verb == "clear"
                else rows.mark_rows(keys, key, typed("condition"), verb == "add")
            ),
            f"The {MARKS[key]} are changed.",
        )
    if action == "leave-out":
        return study.correct(
            lambda keys, reading: rows.leave_out(keys, reading, table, row, typed("reason"), typed("within")),
            f"Row {row} is left out.",
        )
    if action == "put-back":
        return study.correct(
            lambda keys, own: rows.put_back(keys, own, table, row), f"Row {row} is put back."
        )
    header = list(range(row, row + min(request.form.get("depth", 1, int), 3)))
    return study.correct(
        lambda keys, reading: rows.set_header(keys, reading, table, header),
        f"The column names are now read from row {row}.",
        table=request.args.get("table") if table in shown.tables else None,
    )
