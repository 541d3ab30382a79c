"""Checks a report or a bundle that someone sent. Nothing of it is shown, run or kept."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, render_template, request
from werkzeug.security import safe_join

from adequa.errors import InputError
from adequa.verification.statement import statement
from adequa.verification.verify import verify_path

screen = Blueprint("check", __name__)
MENU = "Check a report"


@screen.route("/check", methods=["GET", "POST"])
def show() -> str:
    if request.method == "GET":
        return render_template("check.html")
    with TemporaryDirectory() as scratch:
        for file in request.files.getlist("sent"):
            if not (file.filename and (place := safe_join(scratch, file.filename))):
                raise InputError("Choose a bundle, or a report's folder.")
            Path(place).parent.mkdir(parents=True, exist_ok=True)
            file.save(place)
        sent = list(Path(scratch).iterdir())
        if len(sent) != 1 or (sent[0].is_file() and sent[0].suffix.lower() != ".zip"):
            raise InputError(
                "A report cannot be checked from one of its files. Ask its author for the bundle or the "
                "whole report folder, and choose that."
            )
        try:
            # Making the report again changes its process's environment, which a build would inherit.
            with ProcessPoolExecutor(1, max_tasks_per_child=1) as apart:
                found = statement(apart.submit(verify_path, sent[0]).result())
        except InputError as error:
            raise InputError(
                *(own.text.replace(str(sent[0]), sent[0].name) for own in error.faults)
            ) from None
    return render_template("check.html", found=found, sent=sent[0].name)
