"""reports/index.html: every study with its verdict, and whether its report is current."""

from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from filelock import FileLock
from msgspec import Struct

from adequa.pipeline import layout, state

VERDICTS = {
    "forecast": "forecast (fit for forecasts)",
    "decision": "decision (not fit for forecasts)",
    "inadequate": "inadequate",
    "untestable": "untestable",
    "not_estimable": "not estimable",
}
LINKS = dict(zip(layout.MAIN_FILES, ("HTML", "PDF", "Word", "Excel", "Bundle"), strict=True))


class Headline(Struct, frozen=True):
    study: str
    response: str
    n: int
    lead: str | None  # the model that page 1 is about
    verdict: str
    recommended: str | None

    @property
    def summary(self) -> str:
        if self.recommended and self.recommended == self.lead:
            return f"{VERDICTS[self.verdict]}; recommended model: {self.lead}"
        choice = f"recommended model: {self.recommended}" if self.recommended else "no model is recommended"
        return f"{choice}; {self.lead} is {VERDICTS[self.verdict]}" if self.lead else choice


# The few fields of results.json that a headline needs. A report of another version may have other fields.
class _Field(Struct, frozen=True):
    name: str = ""
    lead: str | None = None
    verdict: str = "not_estimable"


class _Results(Struct, frozen=True):
    study: str
    n: int = 0
    recommended: str | None = None
    response: _Field = _Field()
    selection: _Field = _Field()
    models: dict[str, _Field] = {}
    responses: dict[str, "_Results"] = {}


def read_headlines(name: str) -> list[Headline]:
    """One for each response of the report in reports/NAME."""
    top = state.read_record(layout.report_folder(name) / "results.json", _Results)
    return [_headline(results) for results in top.responses.values() or [top]] if top else []


def _headline(results: _Results) -> Headline:
    lead = results.selection.lead
    verdict = results.models.get(lead or "", _Field()).verdict
    known = verdict if verdict in VERDICTS else "not_estimable"
    return Headline(results.study, results.response.name, results.n, lead, known, results.recommended)


def write_index() -> None:
    with FileLock(layout.RESULTS.absolute() / ".index.lock"):
        studies = list(layout.study_files())
        folders = sorted(path.parent.name for path in layout.REPORTS.glob("*/results.json"))
        entries = [_entry(name, name in studies) for name in dict.fromkeys(studies + folders)]
        page = Template(Path(__file__).with_name("index.html").read_text(encoding="utf-8"))
        for scratch in layout.REPORTS.glob(f".{layout.INDEX.name}.*"):  # left by a killed run
            scratch.unlink()
        state.write_if_changed(
            layout.INDEX, page.substitute(rows="\n".join(entries)).encode(errors="replace")
        )


def _entry(name: str, has_study: bool) -> str:
    plan, headlines = state.read_plan(name), read_headlines(name)
    current = has_study and state.is_current(name)
    title = plan.sources.file.study.title if plan and current else None
    links = " ".join(
        f'<a href="{quote(name, errors="replace")}/{file}">{label}</a>'
        for file, label in LINKS.items()
        if (layout.report_folder(name) / file).is_file()
    )
    lines = [f"<h2>{escape(title or name)}</h2>"]
    if not current:
        lines.append(f'<p class="warning">{_standing(name, has_study, bool(headlines))}</p>')
    lines += [
        f'<p class="{headline.verdict if current else "old"}"><b>{escape(headline.study)}</b>: '
        f"{escape(headline.summary)}<br><small>{escape(headline.response)}, n = {headline.n:,}</small></p>"
        for headline in headlines
    ]
    return f"<section>{''.join(lines)}<p>{links}</p></section>"


def _standing(name: str, has_study: bool, has_report: bool) -> str:
    # A fault's own words may hold a path of this machine, so they stay on the terminal.
    if not has_study:
        return "Out of date: its study file is gone."
    cure = "shows what stopped it" if state.read_fault(name) else "builds it"
    return f"{'Out of date' if has_report else 'Not built'}: <code>adequa run</code> {cure}."
