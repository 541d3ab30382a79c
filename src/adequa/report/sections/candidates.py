"""The candidates side by side, and those that are not printed in full."""

import math
from collections.abc import Iterator

from adequa.errors import listing
from adequa.formatting import BLANK, number, p_value, raised, share
from adequa.records.results import Model
from adequa.report.document import Block, Bullets, Code, Column, Formula, Paragraph, Strong, Table, Text
from adequa.report.sections.model.claims import claims_table
from adequa.report.sections.table_shapes import with_keys
from adequa.report.twins import same_models
from adequa.report.typeset import equation
from adequa.report.view import LONG_EQUATION, View
from adequa.report.vocabulary import VERDICTS, described

MOST_TERMS_IN_BRIEF = 10
MOST_DEFAULTS_LISTED = 7


def comparison(view: View) -> Iterator[Block]:
    results = view.results
    yield view.heading(1, "The candidate models", "candidates")
    yield Paragraph(results.selection.explanation)
    yield comparison_table(view)
    yield from _others(view)
    if not_tried := results.selection.not_tried:
        reasons = {
            reason: [name for name in not_tried if not_tried[name] == reason] for reason in not_tried.values()
        }
        text = " ".join(f"{listing(names)}: {reason}" for reason, names in reasons.items())
        yield Paragraph(f"Some default candidates were not tried. {text}", "note")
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
                VERDICTS[view.model(name).verdict],
                *(
                    [VERDICTS.get(results.models[view.standing[name]].verdict_with_excluded or "", BLANK)]
                    * has_restored
                ),
            ]
        )
    columns = [
        Column("Model", numeric=False),
        *map(Column, ("Coefficients", "R²", "Adjusted R²", "SER", "F", "p", "Left-out error")),
        *([Column("Control error")] * has_control),
        Column("Verdict", numeric=False),
        *([Column("With excluded rows", numeric=False)] * has_restored),
    ]
    hidden = len(results.models) - len(listed)
    unit = f" ({raised(results.response.unit)})" if results.response.unit else ""
    notes = [
        f"The SER and the errors are on the response's own scale{unit}. The "
        "left-out error is the RMSE in cross-validation.",
        *(
            ["R² and F of a transformed model are on its own scale."]
            * any(m.spec.transform for m in listed.values())
        ),
        *(["A dash marks what a model cannot measure."] * any(BLANK in row for row in rows)),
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


def _others(view: View) -> Iterator[Block]:
    """A few words on each candidate that is not printed in full."""
    results, listed = view.results, _listed(view)
    names = [name for name in listed if name not in results.selection.in_full]
    told, has_equations = set(results.selection.in_full), False
    twins = {name: forms for forms in same_models(results) for name in forms}
    for name in sorted(names, key=lambda name: view.standing[name] != name):
        shown, model = view.model(name), results.models[name]
        sentences = [f" is {described(model.spec)}."]
        twin = next((own for own in [shown.standing, *twins[name]] if own in told and own != name), None)
        if twin:
            sentences.append(f"It is the same model as {twin}, and shares its verdict.")
        else:
            sentences.append(f"It is {VERDICTS[model.verdict]}.")
        if shown.standing != name:
            sentences.append(
                f"In this form alone, which results.json records as {VERDICTS[model.verdict]}, it has "
                "weaknesses."
            )
        if not twin or model.reasons != results.models[twin].reasons:
            sentences += [
                shown.sentence(reason.text)
                for reason in model.reasons[: None if view.part.study.models else 1]
            ]
        told.add(name)
        # A study's own candidates were asked for by name. The default ones are only a search.
        is_printed = bool(
            view.part.study.models
            and not (twin and model.terms == results.models[twin].terms)
            and model.formula
            and not model.formula.helpers
            and len(model.formula.printed) <= LONG_EQUATION
            and 0 < len(model.terms) <= MOST_TERMS_IN_BRIEF
        )
        yield Paragraph((Strong(name), " ".join(sentences)), "lead-in" if is_printed else "body")
        if is_printed:
            has_equations = True
            yield Formula(equation(shown), shown.label("equation"))
        if model.claims:
            yield from claims_table(shown)
    if names:
        symbols = (
            f"In the equations, ŷ is the predicted {view.response}, and the predictors are those of ",
            view.ref("variables"),
            ". ",
        )
        files = (
            "The coefficients and tests of every candidate are in ",
            Code(view.csv("coefficients")),
            " and ",
            Code(view.csv("tests")),
            ".",
        )
        yield Paragraph((*symbols * has_equations, *files), "note")
