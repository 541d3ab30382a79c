"""Each click on the sheet, by the keys that it writes and by what the study then reads."""

import re

import pytest
from lab_files import workbook
from projects import CHECKOUT
from projects import cubes as table

from adequa.study.data_source import Join


def marks(page):
    """The rows that have a word beside their number."""
    return {int(row): mark for row, mark in re.findall(r'aria-label="Row (\d+) (\w[^"]*)"', page.text)}


def roles(page):
    return dict(re.findall(r'id="column-\w+"[^>]* aria-label="([^"]*): ([^"]*)"', page.text))


@pytest.mark.parametrize("name", [path.stem for path in sorted(CHECKOUT.glob("config/studies/*.yaml"))])
def test_every_example_opens_and_a_change_adds_one_line(example, name):
    visitor = example(name)
    before = visitor.path.read_text(encoding="utf-8")
    assert "go on to decide" in visitor.get("sheet").words
    form = visitor.get("decide").text
    fields = {}
    for key, value in re.findall(r'<input type="\w+" name="([^"]+)" value="([^"]*)" checked', form):
        fields.setdefault(key, []).append(value)
    fields |= {
        key: value
        for key, value in [("title", visitor.study.title), ("primary-0", visitor.study.primary)]
        if value
    }
    fields |= {key: getattr(visitor.study, key) or "" for key in ("date", "institution", "appendix")}
    assert visitor.post("decide", **fields, author="A. Student").status_code == 200
    assert visitor.path.read_text(encoding="utf-8") == before + "\nauthor: A. Student\n"


def test_the_sheet_shows_what_init_understood_and_why(visitor):
    page = visitor.start(f"Cube tests\n{table()}Total,,,,,\n", "Strength")
    assert roles(page) == {
        "Mix": "Label", "Technician": "Not used", "Water": "Predictor", "Cement": "Predictor",
        "Strength": "Result", "Slump": "Not used",
    }  # fmt: skip
    assert marks(page) == {2: "header", 27: "left out"}
    assert "Slump Not used another result" in page.words
    assert "Water Predictor an ingredient" in page.words


def test_roles(cubes):
    cubes.role("Slump", "specimen", response="Both")
    assert (cubes.study.response, cubes.study.specimens) == ("Both", ["Strength", "Slump"])
    cubes.role("Slump", "result", unit="mm")
    assert (cubes.study.response, cubes.study.specimens, cubes.study.units) == ("Slump", [], {"Slump": "mm"})
    cubes.role("Cement", "factor")
    cubes.role("Technician", "label")
    page = cubes.role("Mix", "group")
    own = cubes.study
    assert (own.predictors, own.factors, own.id, own.group) == (["Water"], ["Cement"], "Technician", "Mix")
    assert roles(page)["Strength"] == "Not used"
    assert "needs a result" in cubes.role("Slump", "unused").words


def test_the_proposed_title_follows_the_result(visitor):
    visitor.start(table(), "Strength")
    visitor.role("Slump", "result")
    assert visitor.study.title == "Regression models of Slump"


def test_a_column_that_is_not_used_is_in_no_model(cubes):
    models = {
        "own": {"family": "linear", "predictors": ["Water", "Cement"], "log": ["Cement"]},
        "terms": {"family": "terms", "terms": ["Water / Cement"]},
        "law": {"family": "abrams", "predictors": ["Cement"]},
    }
    cubes.project.study(models=models, primary="law")
    cubes.get("sheet")
    before = cubes.path.read_bytes()
    assert "dropped: law, terms" in cubes.role("Cement", "unused").words
    assert "Cement" not in cubes.path.read_text() and list(cubes.study.models) == ["own"]
    cubes.post("undo")
    assert cubes.path.read_bytes() == before


def test_a_new_predictor_is_no_component_of_a_mixture(example):
    visitor = example("lattice-sheets")
    visitor.role("Mass (kg)", "predictor")
    assert [own.process for own in visitor.study.models.values()] == [["Mass (kg)"]] * 2


def test_a_ratio_gives_its_parts_and_they_can_be_renamed(visitor):
    rows = [f"M{n},1:{1 + n % 4 / 2}:{2 + n % 5},{150 + 7 * n},{30 + n * 7 % 11}" for n in range(12)]
    visitor.start("\n".join(["Mix,Ratio,Water,Strength", *rows]), "Strength")
    visitor.role("Ratio", "unused")
    assert (visitor.study.predictors, visitor.study.ratios) == (["Water"], {})
    visitor.role("Ratio", "predictor")
    page = visitor.role("Ratio", "predictor", parts="cement : laterite : granite")
    assert visitor.study.predictors == ["Water", "cement", "laterite", "granite"]
    assert "in 12 observations" in page.words


@pytest.mark.parametrize(("name", "column"), [("replacement", "Slump (mm)"), ("lattice-sheets", "X1")])
def test_a_value_that_the_study_repeats_cannot_be_the_result(example, name, column):
    assert "count more than once" in example(name).role(column, "result").words


def test_one_response_or_all(example):
    visitor = example("box-behnken")
    visitor.role("Metakaolin (%)", "unused", part="slump")
    assert [len(own.predictors) for own in visitor.file.parts.values()] == [3, 2, 3]
    visitor.role("Superplasticiser (%)", "unused", everywhere="yes")
    assert [len(own.predictors) for own in visitor.file.parts.values()] == [2, 1, 2]
    visitor.role("Run", "unused", part="slump")
    assert [own.id for own in visitor.file.parts.values()] == ["Run", None, "Run"]
    visitor.role("Cube 3", "unused", everywhere="yes")
    assert [len(own.specimens) for own in visitor.file.parts.values()] == [2, 0, 0]


def test_control_rows(example):
    visitor = example("lattice")
    controls = {row for row, mark in marks(visitor.get("sheet")).items() if mark == "control"}
    first = min(controls)

    def click(row, action):
        condition = re.search(r'name="condition" value="([^"]+)"', visitor.get(f"row/{row}").text)[1]
        page = visitor.post(f"row/{row}", action=action, condition=condition.replace("&#39;", "'"))
        return {row for row, mark in marks(page).items() if mark == "control"}

    assert click(2, "add:control") == controls | {2}
    assert click(first, "remove:control") == controls - {first} | {2}
    assert click(first, "add:control") == controls | {2}
    assert click(2, "remove:control") == controls
    assert click(2, "clear:control") == set()


def test_a_row_is_left_out_with_a_reason_and_put_back(cubes):
    assert "Say why" in cubes.post("row/4", action="leave-out").words
    page = cubes.post("row/4", action="leave-out", reason="honeycombed")
    assert marks(page)[4] == "left out" and "excluded: honeycombed" in page.words
    assert cubes.study.exclude[0].id == "M3"
    assert "Put them back" in cubes.role("Technician", "label").words
    assert "in 24 observations" in cubes.post("row/4", action="put-back").words


def test_one_age_of_a_stacked_row_is_left_out(example):
    visitor = example("replacement")
    count = int(re.search(r"in (\d+) observations", visitor.get("sheet").words)[1])
    page = visitor.post("row/7", action="leave-out", reason="cracked", within="28 days")
    assert f"in {count - 1} observations" in page.words and marks(page)[7] == "partly out"


def test_a_word_keeps_the_values_of_the_others_under_any_name_of_its_column(cubes):
    rows = ["Mix,Water,Cement,Strength", "a,none,300,30", "b,170,,31", "c,some,320,lost", "d,160,310,35"]
    cubes.project.write("data/cubes.csv", "\n".join([*rows, "e,165,330,36", "f,175,305,29"]))
    cubes.project.study(data={"file": "data/cubes.csv", "words": {"water": {"none": 1}}})
    page = cubes.get("sheet")
    assert re.findall(r"Cell (\w+): \w+, cannot be read", page.text) == ["B4", "D4"]
    cubes.post("cell?column=Water&row=4&at=1", text="some", means="number", number="0,5")
    cubes.post("cell?column=Strength&row=4&at=3", text="lost", means="gap")
    page = cubes.post("cell?column=Cement&row=3&at=2", text="", means="number", number="0")
    source = cubes.study.data_source
    assert source.words == {"water": {"none": 1, "some": 0.5}}
    assert (source.missing, source.blank_is_zero) == (["lost"], ["Cement"])
    assert "in 5 observations" in page.words and "some = 0.5" in page.words


def test_a_filled_cell_shows_the_value_that_it_takes(cubes):
    cubes.project.write("data/cubes.csv", "Ash,y\n,29\n5,30\n,31\n,24\n10,25\n,26\n,19\n20,20\n,21\n")
    data = {"file": "data/cubes.csv", "fill_down": "Ash"}
    cubes.project.study(data=data, response="y", predictors=["Ash"], replicates="specimens", id=None)
    assert re.findall(r'"Filled down">(\d+)<', cubes.get("sheet").text) == ["5", "5", "10", "10", "20", "20"]


def test_rows_that_were_mixed_apart_do_not_make_their_cubes_independent(cubes):
    cubes.project.study(replicates="independent")
    cubes.get("sheet")
    assert "in 24 observations" in cubes.role("Slump", "specimen", response="Both").words
    assert cubes.study.replicates == "specimens"


def test_fill_down_and_join(cubes, tmp_path):
    results = [["Mix", "Load", "Strength"]] + [
        [f"M{n // 2}" * (n % 2 == 0), n, 30 + n * n % 7] for n in range(10)
    ]
    mixes = [["Name", "Water"]] + [[f"M{n}", 150 + 5 * n] for n in range(5)]
    path = workbook(tmp_path, results, Mixes=mixes)
    cubes.project.study(data=str(path), predictors=["Load"])
    cubes.get("sheet")
    assert "does not use this table" in cubes.get("sheet", table=1).words
    cubes.post("join?table=1", by="Mix", called="Name")
    assert cubes.study.data_source.join == [Join(sheet="Mixes", header_row=[1], by="Mix", called="Name")]
    assert "no label to look up" in cubes.role("Water", "predictor").words
    cubes.role("Mix", "label", fill_down="yes")
    assert "share one setting" in cubes.role("Load", "unused").words
    assert "in 5 observations" in cubes.post("answer", replicates="specimens").words
    assert "no column 'Water'" in cubes.post("join?table=1").words


def test_a_table_in_another_file_is_joined(cubes):
    other = "Mix,Ash\n" + "".join(f"M{n},{n % 5}\n" for n in range(1, 25))
    address = cubes.send("workbook", "ash.csv", other).request.full_path
    cubes.post(address.replace("/sheet", "/join"), by="Mix", called="Mix")
    assert "Cement Ash in 24 observations" in cubes.role("Ash", "predictor").words


def test_a_newer_workbook_keeps_the_old_one_and_its_moved_header_is_found(cubes):
    cubes.project.study(
        data={"file": "data/cubes.csv", "header_row": 1}, exclude=[{"id": "M24", "reason": "x"}]
    )
    cubes.get("sheet")
    assert (
        "same as the one in use"
        in cubes.send("workbook", "cubes.csv", table(), replaces="data/cubes.csv").words
    )
    page = cubes.send("workbook", "cubes.csv", "Title,,,,,\n" + table(rows=20), replaces="data/cubes.csv")
    assert cubes.project.read("data/cubes.csv") == table() and cubes.study.data.file == "data/cubes-2.csv"
    assert "Look for the sheet and the header again" in page.words
    assert "no row" in cubes.post("forget", key="place").words
    cubes.post("undo")
    assert "Put back every row" in cubes.post("row/2", action="header").words
    assert "in 20 observations" in cubes.post("forget", key="exclude").words


def test_a_file_that_changed_on_disk_is_not_overwritten(cubes):
    cubes.role("Slump", "predictor")
    cubes.path.write_text(typed := cubes.path.read_text() + "# by hand\n")
    for answer in (cubes.role("Water", "unused"), cubes.post("decide", title="x"), cubes.post("undo")):
        assert "changed on disk" in answer.words
    assert cubes.path.read_text() == typed and "Undo" not in cubes.get("sheet").words


def test_a_long_sheet_is_shown_in_stretches_and_a_far_fault_is_linked(cubes):
    cubes.project.write("data/cubes.csv", table(rows=1000).replace("l700,", "l700,x"))
    page = cubes.get("sheet")
    assert "Rows 1 to 100 of 1,001" in page.words and page.text.count('id="row-') == 100
    link = re.search(r'href="([^"]+)#cell-C701"', page.text)[1].replace("&amp;", "&")
    assert 'id="cell-C701"' in cubes.get(link).text
