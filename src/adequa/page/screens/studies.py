"""The first screen: every study with its verdict, and the place to drop a workbook."""

from flask import Blueprint, render_template

from adequa.page.project import project
from adequa.pipeline import layout
from adequa.pipeline.published import current_report, read_published
from adequa.pipeline.waiting import awaited

screen = Blueprint("studies", __name__)
MENU = "Studies"


@screen.get("/")
def show() -> str:
    folder = project().folder
    names = [path.stem for path in layout.study_files(folder) if path.stem.isprintable()]
    return render_template(
        "studies.html",
        reports={name: current_report(folder, name) for name in names},
        earlier={name: read_published(folder, name) for name in names},
        waiting=[name for name in names if awaited(folder, name)],
        runs=project().builder.runs,
        workbooks=project().workbooks(),
    )
