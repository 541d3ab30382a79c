"""Builds the document. Each section is a function from a view to blocks; the lists here set their order."""

from collections.abc import Callable, Iterable, Iterator

from adequa.errors import counted
from adequa.report.document import Block, Contents, Document, Heading
from adequa.report.inputs import AnalysedResponse, ReportInputs, study_guide
from adequa.report.sections import (
    audit,
    candidates,
    choosing,
    citing,
    claims,
    coefficients,
    control,
    data,
    diagnostics,
    fit_tables,
    form,
    headlines,
    methods,
    overview,
    significance,
    summary,
    worked,
)
from adequa.report.view import ModelView, View, slugs
from adequa.report.vocabulary import VERDICTS

MODEL_SECTIONS: tuple[Callable[[ModelView], Iterable[Block]], ...] = (
    form.form,
    fit_tables.fit_tables,
    claims.claims,
    significance.significance,
    coefficients.coefficients,
    diagnostics.diagnostics,
    control.control,
    worked.worked,
)


def build_document(inputs: ReportInputs) -> Document:
    views = views_of(inputs.parts, inputs.provenance.declared)
    if single := views.get(""):
        opening = list(summary.summary(single))
        body = list(_body(single))
        subtitle = f"Model validation for {single.response}: {counted(single.results.n, 'observation')}"
    else:
        opening = list(overview.overview(views))
        body = [
            block
            for name, view in views.items()
            for block in (
                Heading(1, f"{name}: {view.response}", view.label("response"), new_page=True),
                *summary.summary(view),
                *_body(view),
            )
        ]
        subtitle = f"Model validation for {counted(len(views), 'response')}"
    blocks = [
        *opening,
        Contents(),
        *body,
        *([] if single else choosing.for_all_responses(views)),
        *methods.methods(list(views.values())),
        *audit.audit(inputs.provenance),
    ]
    return Document(
        name=inputs.name,
        title=inputs.study.title or inputs.name,
        subtitle=subtitle,
        style=inputs.style,
        fingerprint=inputs.provenance.fingerprint,
        blocks=blocks,
        headlines=headlines.headlines(views),
        calculator=study_guide(inputs.parts).calculator,
    )


def views_of(parts: dict[str, AnalysedResponse], declared: dict[str, frozenset[str]]) -> dict[str, View]:
    slug = slugs(parts)
    return {
        name: View(part, declared[name], f"{slug[name]}---", f"{name}/") if name else View(part, declared[""])
        for name, part in parts.items()
    }


def _body(view: View) -> Iterator[Block]:
    yield from candidates.comparison(view)
    yield from data.data(view)
    for name in view.results.selection.in_full:
        shown = view.model(name)
        yield view.heading(1, f"Model {name}: {VERDICTS[shown.model.verdict]}", f"{shown.slug}--model")
        for section in MODEL_SECTIONS:
            yield from section(shown)
    yield from candidates.others(view)
    yield from choosing.choosing(view)
    yield from citing.text_to_cite(view)
