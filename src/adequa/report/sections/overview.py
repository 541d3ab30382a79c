"""The first page of a report of several responses."""

from collections.abc import Iterator

from adequa.errors import counted
from adequa.formatting import BLANK, share, short
from adequa.report.document import (
    Banner,
    Block,
    Column,
    Formula,
    Paragraph,
    Strong,
    Table,
    Text,
)
from adequa.report.sections.form import (
    symbols_in_words,
)
from adequa.report.sections.summary import typical_error
from adequa.report.typeset import equation
from adequa.report.view import View
from adequa.report.vocabulary import verdict_word


def overview(views: dict[str, View]) -> Iterator[Block]:
    """Opens a report of several responses."""
    rows: list[list[Text]] = []
    forecasts = 0
    for name, view in views.items():
        results = view.results
        chosen = results.models.get(results.recommended or "")
        forecasts += bool(chosen and chosen.verdict == "forecast")
        figures = [BLANK] * 4
        if chosen:
            error = typical_error(chosen)[0]
            figures = [
                verdict_word(chosen.verdict),
                share(chosen.control.r2 if chosen.r2_cv is None and chosen.control else chosen.r2_cv, 3),
                short(chosen.alpha, 3),
                view.amount(error),
            ]
        rows.append(
            [
                name,
                f"{results.n:,}",
                results.recommended or "none qualifies",
                *figures,
                (view.ref("response"),),
            ]
        )
    yield Banner(
        "good" if forecasts == len(views) else "limited" if forecasts else "bad",
        f"{forecasts} of {counted(len(views), 'response')} can be forecast",
        "Each response is analysed on its own. Only the verdict “forecast” means that a model is fit for "
        "forecasts; “decision” marks the best available one, which is not.",
    )
    titles = [
        "Response",
        "n",
        "Recommended model",
        "Verdict",
        "Predictive R²",
        "α",
        "Typical error",
        "Details",
    ]
    columns = [
        Column(title, numeric=title in ("n", "Predictive R²", "α", "Typical error")) for title in titles
    ]
    note = "Predictive R² and the typical error come from cross-validation, or else from the control mixes."
    yield Table("overview", "The recommended model for each response", columns, rows, note)
    for view in views.values():
        shown = view.model(view.results.recommended) if view.results.recommended else None
        if shown and shown.model.terms and not shown.symbols:
            symbols = "Its range and symbols are" if symbols_in_words(shown) else "Its range is"
            yield Paragraph(
                (Strong(f"{view.response}. "), f"{symbols} in ", shown.ref("form"), "."), "lead-in"
            )
            yield Formula(equation(shown))
