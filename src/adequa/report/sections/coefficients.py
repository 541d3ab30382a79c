"""The coefficients, their tests, and the lecture's adequacy class."""

from collections.abc import Iterator

from adequa.errors import counted
from adequa.formatting import BLANK, degrees, number, p_value, short
from adequa.records.results import Coefficient
from adequa.report.document import Block, Code, Column, Paragraph, Strong, Table, Text
from adequa.report.figures.coefficients import coefficient_intervals
from adequa.report.view import ModelView
from adequa.report.vocabulary import f_clause

MOST_COEFFICIENTS_PRINTED = 120
CLASSES = {
    "forecast": (
        "F is significant and so is every term that must be, so the lecture allows decisions and forecasts."
    ),
    "decision": (
        "F is significant, but not every term is shown to be, so the lecture allows some decisions and no "
        "forecasts."
    ),
    "inadequate": (
        "F, or else every single term, is not significant, so the lecture allows neither decisions nor "
        "forecasts."
    ),
    "untestable": "There is no F test, so the lecture's classes do not apply.",
}


def coefficients(shown: ModelView) -> Iterator[Block]:
    model = shown.model
    yield shown.heading("Coefficients and adequacy class", "coefficients")
    if model.coefficients:
        yield _table(shown)
    if model.textbook and model.coefficients:
        yield _textbook_table(shown)
    if model.sd_trials is not None and model.coefficients:
        yield _trials_table(shown)
    for name, test in model.factor_tests.items():
        if test.p is not None:
            outcome = "significant" if test.reject else "not significant"
            kind = "factor" if name in shown.view.results.factors else "product"
            yield Paragraph(f"The {kind} {name} is tested as one term: {f_clause(test)}, {outcome}.")
    changed = (
        ""
        if model.adequacy == model.verdict
        else f" The further evidence makes the verdict “{model.verdict}”."
    )
    yield Paragraph(
        (Strong(f"Adequacy class: {model.adequacy}. "), CLASSES[model.adequacy or "untestable"] + changed)
    )
    yield from coefficient_intervals(shown)


def printed_coefficients(shown: ModelView) -> dict[str, Coefficient]:
    return {
        shown.term(name): each
        for name, each in list(shown.model.coefficients.items())[:MOST_COEFFICIENTS_PRINTED]
    }


def outcome(coefficient: Coefficient, level: float) -> str:
    if coefficient.role != "tested":
        return {"contained": "kept", "level": "factor"}.get(coefficient.role, BLANK)
    return BLANK if coefficient.p_coded is None else "yes" if coefficient.p_coded < level else "no"


def _table(shown: ModelView) -> Table:
    model, level, printed = shown.model, shown.view.results.levels.term_alpha, printed_coefficients(shown)
    roles = {each.role for each in printed.values()}
    confidence = f"{short(100 * (1 - level), 5)}%"
    cells: dict[str, list[str]] = {
        "Estimate": [number(each.estimate) for each in printed.values()],
        "SE": [number(each.se, 3) for each in printed.values()],
        "Robust SE": [number(each.se_robust, 3) for each in printed.values()],
        f"Lower {confidence}": [number(each.low, 3) for each in printed.values()],
        f"Upper {confidence}": [number(each.high, 3) for each in printed.values()],
        "df": [
            BLANK if each.df is None or not (model.batch and model.textbook) else degrees(each.df)
            for each in printed.values()
        ],
        "t": [number(each.t, 3) for each in printed.values()],
        "p": [p_value(each.p, level) for each in printed.values()],
        "VIF": [number(each.vif, 3) for each in printed.values()],
    }
    if model.sd_trials is None:
        if "contained" in roles:
            cells["Coded p"] = [p_value(each.p_coded, level) for each in printed.values()]
        cells["Sig."] = [outcome(each, level) for each in printed.values()]
    if model.textbook:  # the robust errors answer the same doubt less well, and the page is only so wide
        del cells["Robust SE"]
    cells = {title: column for title, column in cells.items() if set(column) != {BLANK}}
    critical = "" if model.batch and model.textbook else f"; the critical t is {number(model.t_critical)}"
    notes = {
        f"Sig.: significant at α = {short(level, 3)}{critical}.": "Sig." in cells,
        "A term marked “kept” is contained in a higher one, and need not be significant.": "contained"
        in roles
        and "Sig." in cells,
        "Coded p tests a term at the centre of the data, and decides; p tests it where the other "
        "predictors are 0.": "Coded p" in cells and "component" not in roles,
        "A mixture's linear terms are the responses of its pure components, and are not tested against "
        "zero.": "component" in roles,
        "The p-values are after selection, and so too small.": model.chose_terms,
        "VIF shows how far a term overlaps the others in natural units; above 10 its coefficient is "
        "unsteady.": "VIF" in cells,
        f"Only the first {len(printed)} are printed.": len(printed) < len(model.coefficients),
    }
    note = " ".join([*(text for text, applies in notes.items() if applies), "Full precision is in "])
    rows: list[list[Text]] = [list(row) for row in zip(printed, *cells.values(), strict=True)]
    return Table(
        shown.label("coefficients-table"),
        "Coefficients in natural units" + (", tested against the residuals" if model.t_critical else ""),
        [Column("Term", False), *map(Column, cells)],
        rows,
        (note, Code(shown.view.csv("coefficients")), "."),
    )


def _textbook_table(shown: ModelView) -> Table:
    model, level = shown.model, shown.view.results.levels.term_alpha
    rows: list[list[Text]] = [
        [
            name,
            number(each.se, 3),
            number(each.se_textbook, 3),
            p_value(each.p, level),
            p_value(each.p_textbook, level),
        ]
        for name, each in printed_coefficients(shown).items()
    ]
    why = [
        "Several results of one mix are not several mixes: the textbook formula overrates what they say "
        "about the mix, and underrates what they say about age or whatever else varies within it."
    ] * bool(model.batch)
    why += ["The textbook formula lets the least precise observations count as much as the best."] * bool(
        model.spec.weights
    )
    columns = [Column("Term", False), *map(Column, ("SE", "Textbook SE", "p", "Textbook p"))]
    return Table(shown.label("textbook"), "The tests beside the textbook's", columns, rows, " ".join(why))


def _trials_table(shown: ModelView) -> Table:
    model, level = shown.model, shown.view.results.levels.term_alpha
    count = len(shown.view.part.study.extra_trials)
    rows: list[list[Text]] = [
        [
            name,
            number(each.estimate),
            number(each.se_trials, 3),
            number(each.t_trials, 3),
            p_value(each.p_trials, level),
            p_value(each.p_coded, level),
            outcome(each, level),
        ]
        for name, each in printed_coefficients(shown).items()
    ]
    return Table(
        shown.label("trials"),
        "Coefficients tested against the extra trials, which decide",
        [Column("Term", False), *map(Column, ("Estimate", "SE", "t", "p", "Coded p", "Sig."))],
        rows,
        f"The {count} extra trials have a standard deviation of {shown.amount(model.sd_trials)}. With "
        f"{counted(count - 1, 'degree')} of freedom the critical t at α = {short(level, 3)} is "
        f"{number(model.t_critical_trials)}. Coded p tests a term at the centre of the data. A term marked "
        "“kept” is contained in a higher one.",
    )
