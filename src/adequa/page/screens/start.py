"""From a workbook to a study: which results it is about, and the answers to `init`'s doubts."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from adequa.editing.saving import free_study_name, new_study_path, write_new
from adequa.errors import InputError
from adequa.page.grid import Window, faulty_cells, places_of
from adequa.page.project import one_at_a_time, project
from adequa.propose.choices import Choices, Question
from adequa.propose.layout.offers import responses_on_offer
from adequa.propose.layout.opening import open_tables
from adequa.propose.proposal import propose

screen = Blueprint("start", __name__)
SETTLED = ("sheet", "encoding", "decimal", "percentages", "below_limit", "replicates", "controls")


@screen.post("/upload")
@one_at_a_time
def upload() -> Response:
    return redirect(url_for(".show", file=project().keep_uploads()), 303)


@screen.route("/new", methods=["GET", "POST"])
@one_at_a_time
def show() -> str | Response:
    """The answers so far travel in the address, so that going back takes the last ones away."""
    paths = project().paths(request.args.getlist("file"))
    tables, choices = project().tables(paths), _choices()
    given: dict[str, Any] = {
        key: list(filter(None, request.values.getlist(key))) for key in request.values if key != "name"
    }
    opened = open_tables(tables, replace(choices, responses=[]), questions := list[Question]())
    name = " ".join(request.values.get("name", "").split()) or free_study_name(
        project().folder, next(iter(paths))
    )
    shown, faults = [own.table for own in opened], list[str]()
    if choices.responses:
        try:
            proposal = propose(paths, choices, tables)
            questions = proposal.questions
        except InputError as error:
            faults = [own.text for own in error.faults]
            if error.key == "--predictors" and not choices.predictors:
                faults, questions = [], [Question("predictors", faults[0].partition(" If some")[0], {})]
            elif not places_of(faults, shown):
                raise
    if request.method == "POST":
        if not (choices.responses or "encoding" in request.form):
            raise InputError("Tick the result that you want to predict, or type its name.")
        path = new_study_path(project().folder, name)
        if questions or faults or not choices.responses:
            return redirect(url_for(".show", **given, name=name), 303)
        write_new(project().folder, {}, {path: proposal.text()})
        return redirect(url_for("sheet.show", name=name), 303)
    places = places_of(texts := faults + [own.text for own in questions], shown)
    at = next((own["table"] for own in places.values()), 0)
    table = shown[request.args.get("table", at, int) % len(shown)]
    return render_template(
        "start.html",
        name=name,
        choices=choices,
        questions=questions,
        offers={} if choices.responses else responses_on_offer(opened),
        columns=list(dict.fromkeys(column.name for own in opened for column in own.columns)),
        tables=shown,
        faults=faults,
        window=Window(table),
        faulty=faulty_cells(texts, table.grid),
        places=places,
        here=lambda **changes: url_for(".show", **(given | {"name": name} | changes)),
    )


def _choices() -> Choices:
    """A field `cell:SUBJECT` answers for one text, and `number:SUBJECT` holds its value if it has one."""
    values = request.values
    cells = {
        key.removeprefix("cell:"): values.get(f"number{key[4:]}", "") if answer == "NUMBER" else answer
        for key, answer in values.items()
        if key.startswith("cell:")
    }
    return Choices(
        list(dict.fromkeys(filter(None, map(str.strip, values.getlist("response"))))),
        ",".join(values.getlist("predictors")) or None,
        cells=cells,
        **{key: values.get(key) or None for key in SETTLED},
    )
