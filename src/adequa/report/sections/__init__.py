"""Builds the document. Each section is a function from a view to blocks; the lists here set their order."""

from collections.abc import Callable, Iterable, Iterator

from adequa.errors import counted
from adequa.report.document import Block, Contents, Document, Heading
from adequa.report.glossary import explained
from adequa.report.inputs import AnalysedResponse, ReportInputs, study_guide
from adequa.report.sections import (
    audit,
    baseline,
    candidates,
    choosing,
    citing,
    data,
    headlines,
    measurements,
    methods,
    overview,
    plan,
    summary,
)
from adequa.report.sections.model import (
    claims,
    coefficients,
    control,
    diagnostics,
    equation,
    fit_tables,
    mixtures,
    pictures,
    significance,
    term_choice,
    verdict,
    worked,
)
from adequa.report.view import ModelView, View, slugs
from adequa.report.vocabulary import VERDICTS
from adequa.study.schema import part_titles

MODEL_SECTIONS: tuple[Callable[[ModelView], Iterable[Block]], ...] = (
    equation.equations,
    mixtures.lattice_coefficients,
    term_choice.choice_of_terms,
    fit_tables.fit_tables,
    claims.claims,
    coefficients.coefficients,
    pictures.pictures,
    significance.significance,
    diagnostics.diagnostics,
    control.control,
    worked.worked,
    verdict.verdict,
)


def build_document(inputs: ReportInputs) -> Document:
    views = views_of(inputs.parts, inputs.provenance.declared)
    titles = part_titles({name: view.response for name, view in views.items()})
    titled = {titles[name]: view for name, view in views.items()}
    if single := views.get(""):
        opening = list(summary.summary(single))
        body = list(_body(single))
        subtitle = f"Model validation for {single.response}: {counted(single.results.n, 'observation')}"
        if (groups := single.results.groups) and groups < single.results.n:
            kind = single.observations.group_kind
            subtitle += f" of {counted(groups, kind.noun, kind.plural)}"
    else:
        opening = list(overview.overview(views, titles))
        body = [
            block
            for title, view in titled.items()
            for block in (
                Heading(1, title, view.label("response"), new_page=True),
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
        *citing.text_to_cite(titled),
        *methods.methods(list(views.values())),
        *audit.audit(inputs.provenance),
    ]
    title = inputs.study.title or inputs.name
    return Document(
        name=inputs.name,
        title=f"{title}: {next(iter(titled))}" if inputs.part and inputs.study.title else title,
        subtitle=subtitle,
        style=inputs.style,
        fingerprint=inputs.provenance.fingerprint,
        blocks=explained(blocks),
        headlines=headlines.headlines(views),
        calculator=study_guide(inputs.parts).calculator,
    )


def views_of(parts: dict[str, AnalysedResponse], declared: dict[str, frozenset[str]]) -> dict[str, View]:
    slug = slugs(parts)
    return {
        name: View(part, declared[name], f"{slug[name]}---", f"{name}/", not index)
        if name
        else View(part, declared[""])
        for index, (name, part) in enumerate(parts.items())
    }


def _body(view: View) -> Iterator[Block]:
    yield from plan.plan(view)
    yield from data.data(view)
    yield from measurements.measurements(view)
    yield from baseline.baseline(view)
    yield from candidates.comparison(view)
    for name in view.results.selection.in_full:
        shown = view.model(name)
        yield view.heading(1, f"Model {name}: {VERDICTS[shown.verdict]}", f"{shown.slug}--model")
        for section in MODEL_SECTIONS:
            yield from section(shown)
    yield from choosing.choosing(view)
