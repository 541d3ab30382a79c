import html
import re
from contextlib import chdir
from urllib.parse import unquote

from projects import Project, cubes, stages

from adequa.pipeline.index import index_page
from adequa.report.vocabulary import VERDICTS


def page_of(project):
    with chdir(project.folder):
        return html.unescape(index_page().decode())


def test_it_words_the_verdict_and_links_the_title(built):
    verdict = VERDICTS[built.json("results.json")["models"]["plane"]["verdict"]]
    page = html.unescape(built.read("reports/index.html"))
    assert f"The recommended model, 'plane', is {verdict}." in page
    assert "From 24 observations of the result “Strength”." in page
    assert '<h2><a href="cubes/report.html">' in page
    assert "Out of date" not in page


def test_each_response_has_its_link_and_users_text_stays_text(tmp_path):
    markup = "<script>alert(1)</script>"
    project = Project.make(tmp_path, title=markup, responses={"day 28": {}, "slump": {"response": "Slump"}})
    project.build()
    page = project.read("reports/index.html")
    links = {unquote(link) for link in re.findall(r'<a href="([^"]*)', page)}
    assert links == {f"cubes/{part}report.html" for part in ("", "day 28/", "slump/")}
    assert all((project / "reports" / link).is_file() for link in links)
    assert (markup in page, html.escape(markup) in page) == (False, True)


def test_it_marks_changed_and_new_studies(built):
    built.write("data/cubes.csv", cubes(seed=2))
    built.study("slump", response="Slump")
    page = page_of(built)
    assert ("Out of date: " in page, "Not built: " in page, "recommended" in page) == (True, True, False)


def test_its_rule_alone_runs_when_a_study_is_removed_or_it_is_deleted(built):
    (built / "reports/index.html").unlink()
    assert stages(built.build()) == []
    assert "cubes/report.html" in built.read("reports/index.html")
    (built / "config/studies/cubes.yaml").unlink()
    assert "rule index:" in built.snakemake("--cores", "1").stderr
    assert "its study file is gone" in built.read("reports/index.html")
