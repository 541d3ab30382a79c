"""The other way to start a study: plans its mixes, or more of them, and waits for the filled lab sheet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from adequa.errors import InputError
from adequa.page.project import OpenStudy, one_at_a_time, project
from adequa.pipeline import layout
from adequa.planning import protocol
from adequa.planning.design import Design, plan
from adequa.planning.files import write
from adequa.planning.limits import MOST_SETTINGS
from adequa.planning.more import More, plan_more
from adequa.planning.request import DEGREES, KINDS, MoreRequest, Request, Vary, numbers, refusal
from adequa.records.files import write_whole

screen = Blueprint("plan", __name__)
MENU = "Plan mixes"
HANDOUTS = ".plans"  # in reports/, as nothing else is served: the empty sheet and the protocol


@screen.get("/plan")
def show() -> str:
    """The request travels in the address, so that it can be changed after a look at the plan."""
    return render_template("plan.html", asked=request.args, kinds=KINDS, models=DEGREES, most=MOST_SETTINGS)


@screen.route("/plan/outlook", methods=["GET", "POST"])
@one_at_a_time
def outlook() -> str | Response:
    with _without_options():
        design = plan(_request(), project().folder)
    if request.method == "POST":
        return _written(design)
    return render_template(
        "plan-outlook.html", design=design, protocol=protocol, query=request.query_string.decode()
    )


@screen.post("/study/<name>/more")
@one_at_a_time
def more(name: str) -> Response:
    with _without_options():
        further = plan_more(MoreRequest(name, _count("more") or 0), project().folder)
    return _written(further)


@one_at_a_time
def waiting(name: str, lacking: str) -> str:
    """Stands in for the report of a study whose lab sheet is not filled in."""
    study, folder = OpenStudy(name), project().folder / layout.REPORTS / HANDOUTS / name
    source = study.file.parts[study.part].data_source
    return render_template(
        "plan-waiting.html",
        study=study,
        lacking=lacking,
        sheet=[source.file, *source.more][-1],
        handouts={path.suffix: f"{HANDOUTS}/{name}/{path.name}" for path in folder.glob("*")},
    )


def _written(planned: Design | More) -> Response:
    project().builder.require_idle()  # making a PDF changes the environment, which a build would inherit
    folder, name = project().folder, planned.file.name
    written = write(planned, folder)
    copies = dict(zip(("lab-sheet", "protocol"), (written.sheet, *written.protocols[-1:]), strict=False))
    for title, path in copies.items():
        copy = folder / layout.REPORTS / HANDOUTS / name / f"{title}{path.suffix}"
        write_whole(copy, (folder / path).read_bytes())
    return redirect(url_for("report.show", name=name), 303)


def _request() -> Request:
    asked = request.args

    def lines(field: str) -> tuple[str, ...]:
        return tuple(
            line.strip() for text in asked.getlist(field) for line in text.splitlines() if line.strip()
        )

    rows = zip(*map(asked.getlist, ("vary", "low", "high", "step")), strict=False)
    counts: dict[str, Any] = {
        key: _count(key) for key in ("runs", "repeats", "controls", "specimens", "seed")
    }
    return Request(
        " ".join(asked.get("name", "").split()),
        responses=lines("response"),
        once=lines("once"),
        vary=tuple(Vary(*row) for row in rows if "".join(row).strip()),
        parts=asked.get("parts", ""),
        vertices=lines("vertex"),
        where=lines("where"),
        kind=asked.get("kind", ""),
        model=asked.get("model", ""),
        ages=asked.get("ages", ""),
        alpha=next(iter(numbers(list(lines("alpha")), "--alpha")), None),
        **{key: count for key, count in counts.items() if count is not None},
    )


def _count(field: str) -> int | None:
    if (text := request.values.get(field, "").strip()) and not re.fullmatch("[0-9]{1,10}", text):
        raise refusal(f"--{field}", f"'{text}' is not a whole number. Type one, or leave the field empty.")
    return int(text) if text else None


@contextmanager
def _without_options() -> Iterator[None]:
    """A refusal names the command's options. The form's fields have the same words."""
    try:
        yield
    except InputError as error:
        texts = (re.sub(r"--([a-z]+)", r"“\1”", own.text) for own in error.faults)
        raise InputError(
            *(re.sub(r"^“(\w)(\w*)”", lambda own: own[1].upper() + own[2], own) for own in texts)
        ) from None
