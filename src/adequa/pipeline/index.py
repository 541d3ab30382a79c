"""reports/index.html: every study with its verdict, and whether its report is current."""

from pathlib import Path

from jinja2 import Template

from adequa.pipeline import layout
from adequa.pipeline.published import MAIN_FILES, current_report
from adequa.pipeline.replace import rescue
from adequa.pipeline.waiting import awaited
from adequa.records.files import write_whole

SIGNATURE = b"Each study as it stood at the last run of adequa."  # in every index that adequa has written


def index_page() -> bytes:
    """Also lists the reports whose study file is gone."""
    studies = [path.stem for path in layout.study_files(Path())]
    folders = sorted(path.parent.name for path in layout.REPORTS.glob("[!.]*/audit.json"))
    names = [name for name in dict.fromkeys(studies + folders) if name.isprintable()]
    text = Path(__file__).with_name("index.html.j2").read_text(encoding="utf-8")
    page = Template(text, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        reports={name: current_report(Path(), name) for name in names},
        studies=studies,
        awaited=lambda name: awaited(Path(), name),
        links=lambda name: [file for file in MAIN_FILES if (layout.REPORTS / name / file).is_file()],
    )
    return page.encode()


def write_index(path: Path = layout.INDEX) -> None:
    if path.exists() and SIGNATURE not in path.read_bytes():
        rescue(path, "index.html")
    write_whole(path, index_page())
