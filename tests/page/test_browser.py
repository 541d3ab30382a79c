"""The page in Chromium, against the real command."""

import io
import re
import shutil

import docx
import pytest
from browsing import chromium, decide, download, press, served, start, workbook_to_word
from lab_files import text_file
from playwright.sync_api import expect
from projects import ADEQUA, CHECKOUT, Project, command, cubes, hashes

WORKBOOKS = {
    "cubes-simulated": "28 days",
    "lattice-sheets-simulated": "Compressive strength (N/mm2)",
    "replacement-simulated": "Compressive strength",
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as own:
        yield own


@pytest.fixture
def page(browser):
    """No script may fail, and nothing may be asked of another machine."""
    context, faults = browser.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on(
        "request", lambda own: re.match(r"http://127\.0\.0\.1:|data:", own.url) or faults.append(own.url)
    )
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.mark.parametrize("name", WORKBOOKS)
def test_an_example_workbook_gives_the_bytes_of_the_command_line(page, tmp_path, name):
    workbook, typed = CHECKOUT / f"data/{name}.xlsx", Project(tmp_path / "typed")
    with served(tmp_path / "page") as address:
        word = workbook_to_word(page, address, workbook, WORKBOOKS[name])
    command(*ADEQUA, "init", workbook, "--response", WORKBOOKS[name], "--directory", typed.folder, check=True)
    study = f"config/studies/{name}.yaml"
    typed.write(study, typed.read(study).replace("[html, pdf, docx]", "[html, docx]"))
    typed.build()
    assert hashes(tmp_path / "page/reports") == hashes(typed / "reports")
    assert word == (typed / f"reports/{name}/report.docx").read_bytes()
    assert docx.Document(io.BytesIO(word)).tables


def test_a_wrong_guess_a_bad_cell_a_stopped_build_and_a_restarted_server(page, tmp_path):
    rows = [line.split(",") for line in cubes().splitlines()]
    rows = [
        [*row, ("Temperature", "10", "20", "30")[place and 1 + place % 3]] for place, row in enumerate(rows)
    ]
    rows[3][4] = "3O.5"

    def table():
        return text_file(tmp_path, "\n".join(map(",".join, rows)), "cubes.csv")

    project = Project(tmp_path / "page")
    with served(project.folder) as address:
        start(page, address, table(), "Strength")
        expect(page.locator("td.faulty")).to_have_text("3O.5")
        page.get_by_label("number for").fill("30.5")
        press(page, "Continue")

        press(page, "Temperature: Predictor")  # it has levels, but was measured
        page.get_by_role("radio", name="Not used").check()
        press(page, "Save")
        expect(page.get_by_role("button", name="Temperature: Not used")).to_be_focused()

        rows[5][2] = "18o"
        page.get_by_label("Replace it").set_input_files(table())
        expect(page.get_by_role("link", name="go on to decide")).to_have_count(0)
        press(page, "Cell C6: 18o, cannot be read")
        page.get_by_label("Number", exact=True).fill("many")
        press(page, "Save")
        expect(page.locator("dialog .told")).to_contain_text("not a plain number")
        page.get_by_label("Number", exact=True).fill("180")
        press(page, "Save")

        decide(page, "docx")
        press(page, "Stop")
        expect(page.get_by_text("You stopped the build")).to_be_visible()
        assert not project.report.exists()
        press(page, "Build again")
    expect(page.get_by_role("alert")).to_contain_text("adequa is not running")

    with served(project.folder) as again:
        assert page.request.get(again.rsplit("/", 2)[0] + "/" + address.split("/")[3] + "/").status == 403
        page.goto(again)
        page.get_by_role("link", name="Table").click()
        decide(page, "docx")
        word = download(page, "Word")
    typed = Project(tmp_path / "typed")
    for folder in ("config", "data"):
        shutil.copytree(project / folder, typed / folder)
    typed.build()
    assert word == (typed.report / "report.docx").read_bytes()
    assert set(project.json("results.json")["models"]["linear"]["coefficients"]) >= {"Water", "Cement"}
    assert "Temperature" not in project.read("reports/cubes/results.json")


def test_the_keyboard_alone_corrects_a_column_and_a_phone_needs_no_sideways_scrolling(page, tmp_path):
    project = Project.make(tmp_path)
    page.set_viewport_size({"width": 390, "height": 800})
    with served(tmp_path) as address:
        page.goto(f"{address}study/cubes/sheet")
        for key in ["Tab"] * 9 + ["ArrowDown", "ArrowDown", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowLeft"]:
            page.keyboard.press(key)
        expect(page.locator("#row-1")).to_be_focused()
        for key in ["ArrowUp"] + ["ArrowRight"] * 5 + ["Enter"]:
            page.keyboard.press(key)
        expect(page.get_by_role("radio", name="Not used")).to_be_focused()
        for key in ["ArrowUp"] * 4 + ["Enter"]:
            page.keyboard.press(key)
        expect(page.get_by_role("button", name="Slump: Predictor")).to_be_focused()
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name="go on to decide")).to_be_focused()
        for screen in (
            "",
            "new?file=data/cubes.csv",
            "check",
            *(f"study/cubes/{own}" for own in ("sheet", "decide", "report")),
        ):
            page.goto(address + screen)
            assert page.evaluate("document.documentElement.scrollWidth") == 390, screen
    assert "Slump" in project.read("config/studies/cubes.yaml")


def test_a_report_runs_its_calculator_but_no_other_script_and_can_be_checked(page, tmp_path, plain):
    project = plain.copy(tmp_path / "project")
    with (project.report / "report.html").open("a") as report:
        report.write("<script>document.title = 'taken'</script>")
    with served(project.folder) as address:
        page.goto(f"{address}reports/cubes/report.html")
        expect(page.locator("#calculator .value")).to_contain_text(re.compile(r"\d"))
        assert (page.title(), page.evaluate("origin")) == ("cubes", "null")
        page.get_by_role("link", name="All studies").click()
        expect(page).to_have_title("Validation reports")

        page.goto(f"{address}check")
        page.get_by_label("folder instead").set_input_files(project.report)
        expect(page.get_by_role("status")).to_contain_text("report.html: was changed", timeout=120_000)
