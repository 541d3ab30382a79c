"""Planning on the page gives the command's own files, and leads on to a filled lab sheet."""

from urllib.parse import urlencode

from lab_sheets import fill, peak
from projects import ADEQUA, command

FORM = {
    "name": "trial",
    "vary": ["cement", "water", ""],
    "low": ["300", "150", ""],
    "high": ["420", "210", ""],
    "step": ["5", "", ""],
    "response": "Strength\r\n",
    "where": "water / cement <= 0.65",
    "specimens": "2",
    "runs": "",
}
OPTIONS = ["--vary", "cement=300:420:5", "--vary", "water=150:210", "--response", "Strength"]
OPTIONS += ["--where", "water / cement <= 0.65", "--specimens", "2"]


def address(**changes):
    return f"/plan/outlook?{urlencode(FORM | changes, doseq=True)}"


def test_from_the_form_to_the_commands_files_and_on_to_more_mixes(visitor, tmp_path):
    assert "degrees of freedom" in visitor.get(address()).words
    assert not visitor.project.folder.exists()
    visitor.name = "trial"
    assert "waiting for results" in visitor.post(address()).words
    assert "waiting for results" in visitor.get("/").words
    command(*ADEQUA, "design", "trial", *OPTIONS, "--directory", tmp_path / "typed")
    assert visitor.path.read_bytes() == (tmp_path / "typed/config/studies/trial.yaml").read_bytes()
    sheet = tmp_path / "typed/data/trial.xlsx"
    assert visitor.client.get("/reports/.plans/trial/lab-sheet.xlsx").data == sheet.read_bytes()

    def send():
        return visitor.send(
            "workbook", "filled.xlsx", sheet.read_bytes(), replaces=visitor.study.data_source.file
        )

    fill(sheet, peak, only=lambda mix: len(mix["Mix"]) == 2)
    assert "has no Strength for M10" in send().words
    fill(sheet, peak)
    assert "Check how your table is read" in send().words
    assert "trial-more is waiting for results" in visitor.post("more", more="3").words


def test_a_refusal_names_the_field_and_writes_nothing(visitor):
    for changes, said in [
        ({"runs": "5"}, "Runs: the quadratic model has 6 coefficients, which 5 runs cannot give."),
        ({"seed": "x"}, "Seed: 'x' is not a whole number."),
        ({"name": "../out"}, "it may hold none of"),
        ({"low": ["<b>", "150", ""]}, "Vary: '<b>' is not a number."),
    ]:
        refused = visitor.post(address(**changes))
        assert (refused.status_code, said in refused.words, "--" in refused.words) == (400, True, False)
    assert not visitor.project.folder.exists()
