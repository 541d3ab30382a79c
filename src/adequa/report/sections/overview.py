"""The first page of a report of several responses."""

from collections.abc import Iterator

from adequa.errors import counted
from adequa.formatting import BLANK, share, short
from adequa.report.document import (
    Banner,
    Block,
    Column,
    Formula,
    Once,
    Paragraph,
    Strong,
    Table,
    Text,
    spans,
)
from adequa.report.sections.choosing import goals_in_brief
from adequa.report.sections.model.equation import is_long, legend
from adequa.report.sections.plan import plan_fact
from adequa.report.sections.summary import left_out, typical_error
from adequa.report.typeset import equation
from adequa.report.view import LONG_EQUATION, View
from adequa.report.vocabulary import VERDICTS


def overview(views: dict[str, View], names: dict[str, str]) -> Iterator[Block]:
    """Opens a report of several responses."""
    rows: list[list[Text]] = []
    forecasts = 0
    for name, view in views.items():
        results = view.results
        chosen = results.models.get(results.recommended or "")
        forecasts += bool(chosen and chosen.verdict == "forecast")
        figures = [BLANK] * 4
        if chosen:
            error = typical_error(chosen, view.observations.group_kind)[0]
            figures = [
                VERDICTS[chosen.verdict],
                share(chosen.control.r2 if chosen.r2_cv is None and chosen.control else chosen.r2_cv, 3),
                short(chosen.alpha, 3),
                view.amount(error),
            ]
        rows.append(
            [
                names[name],
                f"{results.n:,}",
                results.recommended or "none qualifies",
                *figures,
                (view.ref("response"),),
            ]
        )
    yield Banner(
        "good" if forecasts == len(views) else "limited" if forecasts else "bad",
        f"{forecasts} of {counted(len(views), 'response')} can be forecast",
        "Each response is analysed on its own."
        + " A recommended model that is not fit for forecasts is only the best available one."
        * (forecasts < len(views)),
    )
    titles = [
        "Response",
        "Observations",
        "Recommended model",
        "Verdict",
        "Left-out R²",
        "α",
        "Typical error",
        "Details",
    ]
    columns = [
        Column(title, numeric=title in ("Observations", "Left-out R²", "α", "Typical error"))
        for title in titles
    ]
    note = "The left-out R² and the typical error come from cross-validation, or else from the control mixes."
    yield Table("overview", "The recommended model for each response", columns, rows, note)
    for view in views.values():
        shown = view.model(view.results.recommended) if view.results.recommended else None
        yield from (Paragraph((f"For {view.response}, ", *spans(text))) for text in left_out(view))
        formula = shown.model.formula if shown and shown.model.terms else None
        if shown and formula and len(formula.printed) <= LONG_EQUATION and not is_long(legend(shown)):
            yield Paragraph(
                (Strong(view.response), " (", view.ref("response"), " has its valid range):"), "lead-in"
            )
            yield Formula(equation(shown))
            first, _, rest = legend(shown).removeprefix(f"ŷ is the predicted {view.response}").partition(" ")
            yield Paragraph((Once("ŷ is the predicted value. "), Once(rest if first else "")), "note")
    yield from goals_in_brief(views)
    for view in views.values():
        yield from (
            Paragraph((Strong(f"Plan for {view.response}: "), *spans(own))) for _, own in plan_fact(view)
        )
    for source in dict.fromkeys(filter(None, (view.part.study.source for view in views.values()))):
        yield Paragraph((Strong("Source of data: "), source))
