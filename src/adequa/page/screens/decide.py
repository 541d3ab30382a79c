"""What is settled before any result is seen: the level, the models, the goals and the report's form."""

from flask import Blueprint, redirect, render_template, request
from werkzeug.wrappers import Response

from adequa.editing import models
from adequa.editing.costs import costs
from adequa.editing.keys import Keys, changed
from adequa.errors import InputError
from adequa.page.project import OpenStudy, one_at_a_time, project, typed
from adequa.pipeline.published import read_published
from adequa.study.goal_rules import goal_name, read_goals
from adequa.study.schema import StudyFile
from adequa.validation.significance import LADDER
from adequa.wording.goals import question

screen = Blueprint("decide", __name__, url_prefix="/study/<name>")
TEXTS = ("title", "author", "institution", "date", "appendix")


def _alike(file: StudyFile) -> list[list[str]]:
    """The responses, in groups whose models are chosen together."""
    groups: dict[str, list[str]] = {}
    for part, own in file.parts.items():
        groups.setdefault(repr((own.models, own.primary, own.predictors)), []).append(part)
    return list(groups.values())


@screen.get("/decide")
@one_at_a_time
def show(name: str) -> str:
    study = OpenStudy(name)
    file, alpha = study.file, study.file.study.alpha
    levels = sorted({0.1, *LADDER, *([alpha] if isinstance(alpha, float) else [])}, reverse=True)
    readings = {part: study.reading(part) for part in file.parts}
    read = {part: own.dataset.fitted for part, own in readings.items() if own.dataset}
    fewest = min(read, key=lambda part: read[part].n, default=None)
    return render_template(
        "decide.html",
        study=study,
        keys=file.study,
        unread=[part for part in readings if part not in read],
        levels=levels,
        fewest=fewest,
        costs=None if fewest is None else costs(file.parts[fewest], read[fewest], levels),
        groups=[
            (own, file.parts[own[0]], models.models_on_offer(file.parts[own[0]])) for own in _alike(file)
        ],
        own_titles=[[file.titles[part] for part in parts] for parts in _alike(file)],
        goals={aim.name: question(aim) for aim in read_goals(file.study.goals, file.parts)[0]},
        responses=[goal_name(part, file) for part in file.parts],
        settings=list(
            dict.fromkeys(name for own in file.parts.values() for name in own.predictors + own.factors)
        ),
        was_built=bool(read_published(project().folder, name)),
    )


@screen.post("/decide")
@one_at_a_time
def save(name: str) -> Response:
    study, form = OpenStudy(name), request.form
    file = study.file
    places = {part: place for place, group in enumerate(_alike(file)) for part in group}

    def choose(part: str, keys: Keys) -> None:
        place = places[part]
        names = form.getlist(f"models-{place}") if typed(f"listed-{place}") else []
        if typed(f"listed-{place}") and not names:
            raise InputError("Tick at least one model, or let adequa try its usual ones.")
        models.choose_models(keys, file.parts[part], names, typed(f"primary-{place}"))

    declared = changed(file, file.parts, choose)
    # Only what was altered is written, so that the project's defaults stay defaults.
    declared |= {
        key: typed(key) or None
        for key in TEXTS
        if typed(key).split() != (getattr(file.study, key) or "").split()
    }
    if typed("alpha") not in ("", str(file.study.alpha)):
        declared["alpha"] = typed("alpha")
    if {"html", *form.getlist("formats")} != {"html", *file.study.wanted_formats}:
        declared["formats"] = ["html", *form.getlist("formats")]
    if "margin" in form and typed("margin") != form.get("margin-was"):
        declared["criteria"] = declared.get("criteria", {}) | {"margin": typed("margin") or None}
    declared["goals"] = {
        key: own for key, own in declared.get("goals", {}).items() if key != form.get("drop")
    }
    if typed("subject"):
        limits = [
            tuple(typed(f"{field}-{place}") for field in ("limit", "sign", "bound")) for place in range(3)
        ]
        models.add_goal(
            declared, typed("kind"), typed("subject"), typed("value"), [own for own in limits if own[0]]
        )
    elif "add" in form:
        raise InputError("Say what the goal is about first, such as the name of a result.")
    declared["goals"] = declared["goals"] or None
    if "build" in form:
        project().builder.require_idle()
    study.save(declared, "Your decisions are saved.")
    if "build" not in form:
        return redirect(study.url(".show"), 303)
    project().builder.start(name)
    return redirect(study.url("report.show"), 303)
