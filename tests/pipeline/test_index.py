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


def test_every_link_of_every_page_leads_somewhere_and_every_file_is_reached(tmp_path):
    project = Project.make(
        tmp_path, ("html", "docx"), title="Cubes", responses={"day 28": {}, "slump": {"response": "Slump"}}
    )
    project.study("one", formats=["html", "pdf", "xlsx"])
    project.build()
    pages, reached, titles = [project / "reports/index.html"], set(), []
    for path in pages:
        text = path.read_text(encoding="utf-8")
        titles += re.findall("<title>(.*)</title>", text)
        links = [html.unescape(own).partition("#") for own in re.findall(r'<a [^>]*href="([^"]*)', text)]
        assert all(f'id="{anchor}"' in text for _, _, anchor in links if anchor)
        targets = {(path.parent / unquote(file)).resolve() for file, _, _ in links if file}
        assert all(own.is_file() for own in targets)
        if path != pages[0]:
            assert {
                pages[0].resolve(),
                *path.parent.glob("*.[pdx][dol]*"),
                *path.parent.rglob("*.csv"),
            } <= targets
        pages += [own for own in sorted(targets - reached) if own.name == "report.html"]
        reached |= targets
    assert len(set(titles)) == len(pages) == 5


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
