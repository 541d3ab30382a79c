"""The candidates side by side, and those that are not printed in full."""

import math
from collections.abc import Iterator

from adequa.formatting import BLANK, number, p_value, share
from adequa.records.results import Model
from adequa.report.document import Block, Bullets, Code, Column, Formula, Paragraph, Strong, Table, Text
from adequa.report.sections.claims import claims_table
from adequa.report.sections.table_shapes import with_keys
from adequa.report.typeset import equation
from adequa.report.view import LONG_EQUATION, View
from adequa.report.vocabulary import VERDICTS, described, verdict_word

MOST_TERMS_IN_BRIEF = 10
MOST_DEFAULTS_LISTED = 7


def comparison(view: View) -> Iterator[Block]:
    results = view.results
    yield view.heading(1, "The candidates side by side", "candidates")
    yield Paragraph(results.selection.explanation)
    yield comparison_table(view)
    for name, reason in results.selection.not_tried.items():
        yield Paragraph(f"The default candidate {name} was not tried. {reason}", "note")
    if results.selection.advice:
        yield Paragraph((Strong("What to try next"),), "lead-in")
        yield Bullets([with_keys(step) for step in results.selection.advice])


def _listed(view: View) -> dict[str, Model]:
    """All of a study's own models. Of many default ones, the line and the best that differ."""
    models = view.results.models
    if view.part.study.models or len(models) <= MOST_DEFAULTS_LISTED:
        return models
    best_first = sorted(models, key=lambda name: models[name].cv_rmse or math.inf)
    distinct: dict[str, str] = {}
    for name in [*view.results.selection.in_full, *["linear"] * ("linear" in models), *best_first]:
        distinct.setdefault(models[name].same_as or name, name)
    chosen = {*view.results.selection.in_full, *list(distinct.values())[:MOST_DEFAULTS_LISTED]}
    return {name: model for name, model in models.items() if name in chosen}


def comparison_table(view: View) -> Table:
    results = view.results
    has_control, has_restored = view.part.dataset.control is not None, results.with_excluded is not None
    rows: list[list[Text]] = []
    listed = _listed(view)
    for name, model in listed.items():
        overall = model.tests.get("overall_f")
        rows.append(
            [
                name,
                BLANK if model.df_residual is None else str(results.n - model.df_residual),
                share(model.r2, 3),
                share(model.r2_adjusted, 3),
                number(model.ser_response, 3),
                number(overall.statistic, 3) if overall else BLANK,
                p_value(overall.p, overall.level) if overall else BLANK,
                number(model.cv_rmse, 3),
                *([number(model.control.rmse if model.control else None, 3)] * has_control),
                verdict_word(model.verdict),
                *([verdict_word(model.verdict_with_excluded)] * has_restored),
            ]
        )
    columns = [
        Column("Model", numeric=False),
        *map(Column, ("Coeff.", "R²", "Adj. R²", "SER", "F", "p", "CV error")),
        *([Column("Control error")] * has_control),
        Column("Verdict", numeric=False),
        *([Column("With excluded rows", numeric=False)] * has_restored),
    ]
    hidden = len(results.models) - len(listed)
    unit = f" ({results.response.unit})" if results.response.unit else ""
    notes = [
        f"Coeff. is the number of coefficients. SER and errors are on the response's own scale{unit}; the "
        "CV error is the root mean square error in cross-validation.",
        *(
            ["R² and F of a transformed model are on its own scale."]
            * any(m.spec.transform for m in listed.values())
        ),
        *(f"{name} is the same model as {model.same_as}." for name, model in listed.items() if model.same_as),
        *([f"The {hidden} other default candidates repeat one of these, or predict worse."] * bool(hidden)),
        *(["F allows for the batch effect."] * any(model.batch for model in listed.values())),
        *(["The recommended model is in bold."] * bool(results.recommended)),
    ]
    marked = frozenset(index for index, name in enumerate(listed) if name == results.recommended)
    return Table(
        view.label("comparison"),
        "The candidates, fitted to the same rows",
        columns,
        rows,
        " ".join(notes),
        marked,
    )


def others(view: View) -> Iterator[Block]:
    results = view.results
    names = [name for name in _listed(view) if name not in results.selection.in_full]
    if not names:
        return
    yield view.heading(1, "The other candidates", "others")
    yield Paragraph(
        (
            "Their coefficients and tests are in ",
            Code(view.csv("coefficients")),
            " and ",
            Code(view.csv("tests")),
            ". To print one in full, list it under ",
            Code("detail"),
            " in the study.",
        )
    )
    for name in names:
        model = results.models[name]
        opening = f" is {described(model.spec)}, and is {VERDICTS[model.verdict]}."
        if model.same_as in _listed(view):
            twin = results.models[model.same_as or ""]
            opening += f" It is the same model as {model.same_as}."
            if twin.reasons == model.reasons and not model.claims:
                yield Paragraph((Strong(name), opening))
                continue
        is_short = (
            model.formula
            and not model.formula.helpers
            and len(model.formula.printed) <= LONG_EQUATION
            and 0 < len(model.terms) <= MOST_TERMS_IN_BRIEF
        )
        yield Paragraph(
            (Strong(name), " ".join([opening, *(view.model(name).term(r.text) for r in model.reasons)])),
            "lead-in" if is_short else "body",
        )
        if is_short:
            yield Formula(equation(view.model(name)))
        if model.claims:
            yield from claims_table(view.model(name))
