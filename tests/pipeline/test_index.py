import html
from contextlib import chdir

from projects import cubes

from adequa.pipeline.index import write_index
from adequa.pipeline.prepare import prepared_project


def index_before_any_job(project):
    with chdir(project.folder), prepared_project():
        return project.read("reports/index.html")


def test_it_gives_the_verdict_and_links_the_report(built):
    results = built.json("results.json")
    page = index_before_any_job(built)
    assert f"{results['models']['plane']['verdict']} (" in page
    assert 'href="cubes/report.html"' in page
    assert "Out of date" not in page


def test_it_marks_changed_broken_and_removed_studies(built):
    built.write("data/cubes.csv", cubes(seed=2))
    assert "Out of date: <code>adequa run</code> builds it" in index_before_any_job(built)
    built.study(data=str(built / "missing.csv"))
    page = index_before_any_job(built)
    assert "Out of date: <code>adequa run</code> shows what stopped it" in page
    assert "missing.csv" not in page
    (built / "config/studies/cubes.yaml").unlink()
    assert "its study file is gone" in index_before_any_job(built)


def test_users_text_stays_text(built):
    markup = "<script>alert(1)</script>"
    built.write(
        "reports/cubes/results.json", built.read("reports/cubes/results.json").replace("plane", markup)
    )
    with chdir(built.folder):
        write_index()
    assert "<script>" not in built.read("reports/index.html")
    assert html.escape(markup) in built.read("reports/index.html")
