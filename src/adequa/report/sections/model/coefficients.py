"""The coefficients and their tests: in coded units for a response surface, and else in actual ones."""

from collections.abc import Iterator

from adequa.errors import counted
from adequa.formatting import BLANK, degrees, number, p_value, short
from adequa.records.results import Coefficient
from adequa.report.document import Block, Code, Column, Once, Paragraph, Span, Table, Text
from adequa.report.figures.pareto import pareto_chart
from adequa.report.view import ModelView
from adequa.report.vocabulary import f_clause, why_errors_differ

MOST_COEFFICIENTS_PRINTED = 120
KEPT = Once("A term marked “kept” is not significant, but stays because a higher term contains it. ")


def coefficients(shown: ModelView) -> Iterator[Block]:
    """Left out where no coefficient has a test: the equation has their values."""
    model = shown.model
    if not any(each.se or each.se_trials for each in model.coefficients.values()):
        return
    yield shown.heading("The coefficients", "coefficients")
    if model.ss_residual:
        yield _table(shown)
    if model.textbook and not shown.detail.coded:  # else the analysis of variance has both tests
        yield _textbook_table(shown)
    if model.sd_trials is not None:
        yield _trials_table(shown)
    for name, test in model.factor_tests.items():
        if test.p is not None and (test.df[0] > 1 or not shown.detail.coded):
            outcome = "significant" if test.reject else "not significant"
            kind = "factor" if name in shown.view.results.factors else "product"
            yield Paragraph(
                f"The {kind} {shown.sentence(name)} is tested as one term, and is {outcome}: "
                f"{f_clause(test)}."
            )
    yield from pareto_chart(shown)


def printed_coefficients(shown: ModelView) -> dict[str, Coefficient]:
    """The first of a model's coefficients, as many as a table holds."""
    return dict(list(shown.coefficients.items())[:MOST_COEFFICIENTS_PRINTED])


def _outcome(coefficient: Coefficient, level: float) -> str:
    if coefficient.role not in ("tested", "contained") or coefficient.p_coded is None:
        return "factor" if coefficient.role == "level" else BLANK
    return "yes" if coefficient.p_coded < level else "kept" if coefficient.role == "contained" else "no"


def _units(shown: ModelView) -> str:
    return "coded units" if shown.detail.coded else "actual units"


def _at_the_centre(shown: ModelView, printed: list[Coefficient]) -> dict[str, list[str]]:
    """Where a term is decided at the centre of the data, and the table's own test is elsewhere."""
    level, spec = shown.view.results.levels.term_alpha, shown.model.spec
    if shown.detail.coded or not any(each.role == "contained" for each in printed):
        return {}
    if spec.is_mixture and not spec.process:
        return {}
    return {
        "t at the centre": [number(each.t_coded, 3) for each in printed],
        "p at the centre": [p_value(each.p_coded, level) for each in printed],
    }


def _laid_out(shown: ModelView, label: str, caption: str, cells: dict[str, list[str]], note: Text) -> Table:
    cells = {title: column for title, column in cells.items() if set(column) != {BLANK}}
    rows: list[list[Text]] = [
        list(row) for row in zip(printed_coefficients(shown), *cells.values(), strict=True)
    ]
    return Table(shown.label(label), caption, [Column("Term", False), *map(Column, cells)], rows, note)


def _table(shown: ModelView) -> Table:
    model, level, coded = shown.model, shown.view.results.levels.term_alpha, shown.detail.coded
    printed = list(printed_coefficients(shown).values())
    roles, confidence = {each.role for each in printed}, f"{short(100 * (1 - level), 5)}%"
    has_own_df, decides = bool(model.batch and model.textbook), model.sd_trials is None
    cells: dict[str, list[str]] = {
        "Estimate": [number(each.estimate, (coded or shown.detail).digits) for each in printed],
        "SE": [number(each.se, 3) for each in printed],
        # With weights or a batch effect, robust errors answer the same doubt less well.
        "Robust SE": [number(None if model.textbook else each.se_robust, 3) for each in printed],
        f"Lower {confidence}": [number(each.low) for each in printed],
        f"Upper {confidence}": [number(each.high) for each in printed],
        "df": [degrees(each.df) if has_own_df and each.df is not None else BLANK for each in printed],
        "t": [number(each.t, 3) for each in printed],
        "p": [p_value(each.p, level) for each in printed],
        "VIF": [number(each.vif, 3) for each in printed],
    }
    if decides:
        cells |= _at_the_centre(shown, printed) | {"Significant": [_outcome(each, level) for each in printed]}
    critical = "" if has_own_df else f", for which the critical t is {number(model.t_critical)}"
    shares = (
        "the results that the model predicts at the corners"
        if model.spec.vertices
        else "no effects of their own"
    )
    notes: dict[str, bool] = {
        f"Terms are tested at α = {short(level, 3)}{critical}. ": decides and roles != {"component"},
        Once("Lower and upper are the ends of the confidence interval. "): True,
        Once("The robust SE holds even if the scatter is uneven. "): set(cells["Robust SE"]) != {BLANK},
        KEPT: "kept" in cells.get("Significant", []),
        "A level marked “factor” is tested together with the other levels. ": "factor"
        in cells.get("Significant", []),
        "The test at the centre of the data decides; the other is made where the remaining predictors are "
        "0. ": "t at the centre" in cells,
        f"A mixture's linear coefficients are {shares}, and are not tested against zero. ": "component"
        in roles,
        Once("The terms were chosen on these same data, so the p values are too small. "): model.chose_terms,
        f"Only the first {len(printed)} are printed. ": len(printed) < len(model.coefficients),
    }
    note: list[Span] = [text for text, applies in notes.items() if applies]
    note += ["All digits, in actual units, are in ", Code(shown.view.csv("coefficients")), "."]
    against = "" if decides else ", tested against the residuals"
    return _laid_out(
        shown, "coefficients-table", f"Coefficients in {_units(shown)}{against}", cells, tuple(note)
    )


def _textbook_table(shown: ModelView) -> Table:
    model, level, printed = (
        shown.model,
        shown.view.results.levels.term_alpha,
        printed_coefficients(shown).values(),
    )
    cells = {
        "SE": [number(each.se, 3) for each in printed],
        "Textbook SE": [number(each.se_textbook, 3) for each in printed],
        "p": [p_value(each.p, level) for each in printed],
        "Textbook p": [p_value(each.p_textbook, level) for each in printed],
    }
    caption = "The tests that decide beside the textbook's, in actual units"
    why = why_errors_differ(model, shown.view.observations.group_kind)
    return _laid_out(shown, "textbook", caption, cells, Once(why))


def _trials_table(shown: ModelView) -> Table:
    model, level = shown.model, shown.view.results.levels.term_alpha
    printed, count = list(printed_coefficients(shown).values()), len(shown.view.part.study.extra_trials)
    cells = {
        "Estimate": [number(each.estimate, (shown.detail.coded or shown.detail).digits) for each in printed],
        "SE": [number(each.se_trials, 3) for each in printed],
        "t": [number(each.t_trials, 3) for each in printed],
        "p": [p_value(each.p_trials, level) for each in printed],
        **_at_the_centre(shown, printed),
        "Significant": [_outcome(each, level) for each in printed],
    }
    note = (
        f"The {count} extra trials have a standard deviation of {shown.amount(model.sd_trials)}. With "
        f"{counted(count - 1, 'degree')} of freedom, the critical t at α = {short(level, 3)} is "
        f"{number(model.t_critical_trials)}. ",
        KEPT if "kept" in cells["Significant"] else "",
    )
    caption = f"Coefficients in {_units(shown)}, tested against the extra trials, which decide"
    return _laid_out(shown, "trials", caption, cells, note)
