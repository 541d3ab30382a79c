"""A study's build as it goes, and then its verdicts and files."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug.wrappers import Response

from adequa.page.project import one_at_a_time, project
from adequa.page.screens import plan
from adequa.pipeline import layout
from adequa.pipeline.published import current_report, read_published
from adequa.pipeline.waiting import awaited

screen = Blueprint("report", __name__, url_prefix="/study/<name>")


@screen.get("/report")
def show(name: str) -> str:
    folder = project().folder
    layout.study_path(folder, name)
    run = project().builder.runs.get(name)
    if run and run.is_running:
        return render_template("building.html", name=name, run=run, stages=list(layout.OUTPUTS))
    if lacking := awaited(folder, name):
        return plan.waiting(name, lacking)
    return render_template(
        "report.html",
        name=name,
        run=run,
        report=current_report(folder, name),
        earlier=read_published(folder, name),
        log=folder / layout.SNAKEMAKE_LOG,
    )


@screen.post("/build")
@one_at_a_time
def build(name: str) -> Response:
    layout.study_path(project().folder, name)
    project().builder.start(name)
    return redirect(url_for(".show", name=name), 303)


@screen.post("/stop")
def stop(name: str) -> Response:
    if run := project().builder.runs.get(name):
        run.stop.set()
    return redirect(url_for(".show", name=name), 303)
