"""From a workbook to a study: which results it is about, and the answers to `init`'s doubts."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from adequa.editing.saving import free_study_name, new_study_path, write_new
from adequa.errors import InputError
from adequa.page.grid import Window, faulty_cells, places_of
from adequa.page.offers import responses_on_offer
from adequa.page.project import one_at_a_time, project
from adequa.propose.choices import FREE, Choices, Question, Unsettled
from adequa.propose.layout.opening import Opened, open_tables
from adequa.propose.proposal import propose
from adequa.propose.roles.question import ROLES

screen = Blueprint("start", __name__)
FIELDS = set(Choices.__dataclass_fields__) - {"responses"}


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
    name = " ".join(request.values.get("name", "").split())
    name = name or free_study_name(project().folder, next(iter(paths)))
    opened, questions, faults, text = list[Opened](), list[Question](), list[str](), ""
    try:
        opened = open_tables(tables, choices)
        text = propose(paths, choices, tables) if choices.responses else ""
    except Unsettled as doubt:
        questions = doubt.questions
    except InputError as error:
        faults = [fault.text for fault in error.faults]
        if not places_of(faults, [each.table for each in opened]):
            raise
    shown = [each.table for each in opened]
    if request.method == "POST":
        if not (choices.responses or "encoding" in request.form):
            raise InputError("Tick the result that you want to predict, or type its name.")
        path = new_study_path(project().folder, name)
        if not text:
            return redirect(url_for(".show", **given, name=name), 303)
        write_new(project().folder, {}, {path: text})
        return redirect(url_for("sheet.show", name=name), 303)
    texts = (
        faults
        + [each.text for each in questions]
        + [item.detail for each in questions for item in each.items]
    )
    places = places_of([text for text in texts if ", cell " in text], shown)
    at = next((own["table"] for own in places.values()), 0)
    table = shown[request.args.get("table", at, int) % len(shown)] if shown else None
    return render_template(
        "start.html",
        name=name,
        choices=choices,
        questions=questions,
        offers={} if choices.responses else responses_on_offer(opened),
        tables=shown,
        faults=faults,
        window=table and Window(table),
        faulty=table and faulty_cells(texts, table.grid),
        places=places,
        here=lambda **changes: url_for(".show", **(given | {"name": name} | changes)),
    )


def _choices() -> Choices:
    """A field is `FIELD` or `FIELD:SUBJECT`. With `typed:` before it, it holds a free answer."""
    values = request.values
    choices = Choices(list(dict.fromkeys(filter(None, map(str.strip, values.getlist("response"))))))
    for key, answer in values.items():
        field, _, subject = key.partition(":")
        if field in FIELDS and answer and (field != "roles" or answer in ROLES):
            answer = values.get(f"typed:{key}", "").strip() if answer == FREE else answer
            choices = choices.answered(field, {subject: answer})
    return choices
