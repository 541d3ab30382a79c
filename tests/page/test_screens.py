"""Starting, deciding, the states of a report, and checking one."""

import io
import re
import time
import zipfile

import pytest
from lab_files import workbook
from projects import cubes as table
from scipy import stats

from adequa.page.builder import Run


def test_empty_and_broken_states_say_what_to_do(visitor):
    assert "Drop a workbook here" in visitor.get("/").words
    assert "Back to your studies" in visitor.get("sheet").words
    visitor.project.write("config/studies/cubes.yaml", "data: [")
    assert "Not built yet" in visitor.get("/").words
    assert re.search("line 1: broken YAML.*in a text editor", visitor.get("sheet").words)
    visitor.project.study()
    assert re.search("there is no such file.*Replace it", visitor.get("sheet").words)
    assert "Build the report" not in visitor.get("decide").words
    assert "Go on to decide" in visitor.get("report").words


def test_a_result_must_be_named_and_no_study_is_overwritten(cubes):
    before = cubes.path.read_bytes()
    address = "/new?file=data/cubes.csv"
    assert 'value="cubes-2"' in cubes.get(address).text
    assert "Tick the result" in cubes.post(address).words
    assert "Did you mean 'Strength'" in cubes.post(address, response="Strenght").words
    assert "Give the new study another name" in cubes.post(address, response="Slump", name="cubes").words
    assert "cannot name a folder" in cubes.post(address, response="Slump", name="../x").words
    assert cubes.path.read_bytes() == before and len(list(cubes.path.parent.iterdir())) == 1


@pytest.mark.parametrize(
    ("content", "asked", "answer", "written"),
    [
        ("Ash;Strength\n1;4.920\n2;5.100\n3;5.450\n4;5.700\n", "decimal", {"decimal": "."}, "decimal: ."),
        (
            "w/c,Strength\n" + "".join(f"0.{4 + n // 3},{40 - n}\n" for n in range(12)),
            "replicates",
            {"replicates": "independent"},
            "replicates: independent",
        ),
        (
            "Water,Strength\n150,40\n160,<5\n170,33\n180,30\n",
            "below_limit",
            {"below_limit": "drop"},
            "below_limit: drop",
        ),
    ],
    ids=["decimal", "replicates", "limit"],
)
def test_a_doubt_is_a_question_and_nothing_is_written_until_it_is_answered(
    visitor, content, asked, answer, written
):
    page = visitor.start(content, "Strength")
    assert f'type="radio" name="{asked}"' in page.text and not visitor.path.exists()
    assert "go on to decide" in visitor.post(page.request.full_path, **answer).words
    assert written in visitor.path.read_text()


def test_one_screen_asks_what_each_column_is(visitor):
    rows = [f"{n // 3},{150 + n * 7 % 30},{n * 5 % 13},{'PQ'[n % 2]},{30 + n * n % 17}" for n in range(18)]
    page = visitor.start("\n".join(["Kiln,Water,Xanthan,Quarry,Strength", *rows]), "Strength")
    assert re.findall(r'name="roles:(\w+)" value="predictor"', page.text) == [
        "Kiln",
        "Xanthan",
        "Quarry",
        "Water",
    ]
    assert "0, 5, 10, 2, … (13 values)" in page.words and not visitor.path.exists()
    roles = {"Kiln": "group", "Xanthan": "predictor", "Quarry": "factor", "Water": "unused"}
    visitor.post(page.request.full_path, **{f"roles:{name}": role for name, role in roles.items()})
    assert (visitor.study.predictors, visitor.study.factors, visitor.study.group) == (
        ["Xanthan"],
        ["Quarry"],
        "Kiln",
    )
    visitor.role("Xanthan", "predictor", age="yes")
    assert visitor.study.age == ["Xanthan"]


def test_a_join_that_would_match_no_row_shows_both_kinds_of_label(visitor, tmp_path):
    results = [["Mix", "Water", "Strength"], *([f"M{n}", 150 + n, 30 + n * n] for n in range(8))]
    mixes = [["Mix", "Ash"], *([f"Mix {n}", 5 * n] for n in range(8))]
    visitor.start(workbook(tmp_path, results, Mixes=mixes).read_bytes(), "Strength", name="t.xlsx")
    page = visitor.post("join?table=1", by="Mix", called="Mix")
    assert re.search("labels differ: 'M0', .* and 'Mix 0'", page.words) and not visitor.study.data_source.join


def test_results_go_by_their_own_names(example):
    visitor = example("box-behnken")
    names = [study.response for study in visitor.file.parts.values()]
    tabs = re.search(r'aria-label="Results">(.*?)</nav>', visitor.get("sheet").text, re.S)[1]
    assert re.findall(r">([^<]+)</a>", tabs) == names
    assert set(names) <= set(re.findall(r"<option>(.*?)</option>", visitor.get("decide").text))


def test_a_cell_that_stops_the_proposal_is_shown_in_its_place(visitor, tmp_path):
    results = [["Mix", "Strength"], *([f"M{n}", 30 + n * n] for n in range(8))]
    mixes = [["Mix", "Water"], *([f"M{n}", 150 + 5 * n] for n in range(7))]
    page = visitor.start(workbook(tmp_path, results, Mixes=mixes).read_bytes(), "Strength", name="t.xlsx")
    assert re.search(r'faulty" id="cell-A9"[^>]*>M7<', page.text) and "Drop the mended" in page.words


def test_a_code_page_is_settled_before_the_result_is_chosen(visitor):
    content = "Żwir;Wytrzymałość\n700;41\n720;44\n740;45\n760;49\n".encode("cp1250")
    page = visitor.send("/upload", "cubes.csv", content)
    assert "Central European: " in page.words and 'name="response"' not in page.text
    page = visitor.post(page.request.full_path, encoding="cp1250")
    assert 'value="Wytrzymałość"' in page.text
    assert "predicted from Żwir" in visitor.post(page.request.full_path, response="Wytrzymałość").words


@pytest.mark.parametrize(
    ("header", "offered"),
    [
        ("Ash,Split Tension 1 (MPa),Split Tension 2 (MPa),Mean", ["Split Tension", "Ash"]),
        ("Ash,Cube A,Cube B,Average", ["Result", "Ash"]),
        (
            "Ash,UCS 7 days,UCS 14 days,UCS 28 days",
            ["UCS", "UCS 7 days", "UCS 14 days", "UCS 28 days", "Ash"],
        ),
    ],
)
def test_each_result_on_offer_gives_a_study(visitor, header, offered):
    rows = [f"{5 * n},{30 + n * n},{30.4 + n * n},{30.2 + n * n}" for n in range(6)]
    page = visitor.send("/upload", "cubes.csv", "\n".join([header, *rows]))
    assert re.findall(r'name="response" value="(.*?)"', page.text) == offered
    assert "predicted from Ash" in visitor.post(page.request.full_path, response=offered[0]).words


def misses(page):
    return re.findall(r'<td class="n">(.*?)</td>', page.text)


def test_the_cost_of_a_level_is_scipy_s_and_no_result_moves_it(cubes):
    cubes.project.write("data/cubes.csv", table(rows=8))
    page = cubes.get("decide")
    expected = [
        stats.ncf.cdf(stats.f.isf(level, 2, 5), 2, 5, 8 * r2 / (1 - r2))
        for level in (0.1, 0.05, 0.01, 0.001)
        for r2 in (0.5, 0.9)
    ]
    assert misses(page) == ["&lt;1%" if own < 0.01 else f"{own:.0%}" for own in expected]
    cubes.project.write("data/cubes.csv", re.sub(r",\d+\.(\d\d),", r",7\1.0,", table(rows=8)))
    assert cubes.get("decide").text == page.text


def test_ages_of_one_mix_count_once_and_a_saturated_model_gets_no_figure(example):
    assert "The table has 6 separate runs" in example("replacement").get("decide").words
    assert "No figure is given for scheffe and osadebe" in example("workbook").get("decide").words


def test_decisions(cubes):
    form = {
        "listed_0": "yes",
        "models_0": ["plane", "quadratic"],
        "formats": ["docx", "bundle"],
        "alpha": "0.01",
    }
    goal = {
        "kind": "minimise",
        "subject": "0.12 * Cement",
        "limit_0": "Strength",
        "sign_0": ">=",
        "bound_0": "35",
    }
    page = cubes.post(
        "decide",
        **form,
        **goal,
        limit_1="Water",
        sign_1="=",
        bound_1="170",
        primary_0="quadratic",
        title="1.10",
    )
    own = cubes.study
    assert (own.alpha, list(own.models), own.primary) == (0.01, ["plane", "quadratic"], "quadratic")
    assert (own.title, own.formats) == ("1.10", ["html", "docx", "bundle"])
    assert "lowest 0.12 × Cement at Water = 170, with Strength ≥ 35?" in page.words
    before = cubes.path.read_bytes()
    assert "Did you mean 'Cement'" in cubes.post("decide", **form, **goal | {"subject": "Cemnt"}).words
    assert "Tick at least one" in cubes.post("decide", listed_0="yes").words
    assert "Remove the goal" in cubes.role("Cement", "unused").words
    assert cubes.path.read_bytes() == before
    cubes.post("decide", drop="Lowest 0.12 * Cement")
    assert (cubes.study.goals, cubes.study.models, cubes.study.primary) == ({}, {}, None)


def test_a_verdict_is_shown_only_while_it_holds(visitor, plain):
    plain.copy(visitor.project.folder)
    for screen in ("/", "report"):
        assert "fit for forecasts" in visitor.get(screen).words
    assert "You have seen this study" in visitor.get("decide").words
    visitor.role("Water", "unused")
    for screen in ("/", "report"):
        words = visitor.get(screen).words
        assert "forecasts" not in words and "ut of date" in words


def test_a_failed_build_is_told_and_one_runs_at_a_time(cubes):
    cubes.project.study(response="Strenght")
    builder = cubes.app.extensions["project"].builder
    builder.runs["other"] = Run()
    assert "'other' is being built" in cubes.post("build").words
    builder.runs.clear()
    page = cubes.post("build")
    while "Building the report" in page.words:
        time.sleep(0.2)
        page = cubes.get("report")
    assert re.search("was not built.*Did you mean 'Strength'.*build again", page.words)


def test_a_bundle_is_checked_and_opens_as_a_project(visitor, bundled):
    bundle = (bundled.report / "bundle.zip").read_bytes()
    assert "Reproduced: cubes" in visitor.post("/check", sent=(io.BytesIO(bundle), "b.zip")).words
    assert "Altered" in visitor.post("/check", sent=(io.BytesIO(bundle[:999]), "b.zip")).words
    assert "Ask its author" in visitor.post("/check", sent=(io.BytesIO(b"%PDF"), "report.pdf")).words
    assert "Choose a bundle" in visitor.post("/check", sent=(io.BytesIO(b""), "../x.zip")).words
    assert "x: this holds no report" in visitor.post("/check", sent=(io.BytesIO(b""), "x/y.txt")).words
    assert not visitor.project.folder.exists()
    zipfile.ZipFile(io.BytesIO(bundle)).extractall(visitor.project.folder)
    assert re.search("in 23 observations.*comes from a bundle", visitor.get("sheet").words)
