"""Ibearugbulem's four conditions for a valid model, or those on the control mixes that take their place."""

from adequa.errors import listing
from adequa.formatting import BLANK, beside_limit, number, p_value, share, short
from adequa.report.document import (
    Column,
    Table,
    Text,
)
from adequa.report.view import ModelView
from adequa.report.vocabulary import yes_no


def checklist(lead: ModelView) -> Table:
    model, view = lead.model, lead.view
    if model.is_judged_by_controls:
        return _by_controls(lead)
    criteria, limit, overall = (
        view.part.study.criteria,
        view.results.levels.ser_limit,
        model.tests["overall_f"],
    )
    gap = None if model.r2 is None or model.r2_adjusted is None else model.r2 - model.r2_adjusted
    ser = model.ser_response
    rows: list[list[Text]] = [
        ["R²", share(model.r2), f"> {short(criteria.r2)}", yes_no(model.checklist.r2)],
        ["R² − adjusted R²", share(gap), f"≤ {short(criteria.r2_gap)}", yes_no(model.checklist.r2_gap)],
        [
            "SER",
            beside_limit(ser, limit, 4) if ser is not None and limit else number(ser),
            f"≤ {short(limit, 4)}" if limit else BLANK,
            yes_no(model.checklist.ser),
        ],
        [
            "F",
            number(overall.statistic),
            f"> {number(overall.critical)}" if overall.critical else BLANK,
            yes_no(model.checklist.f),
        ],
    ]
    ours = {
        "criteria.r2_gap": "the gap in R²",
        "criteria.ser": "the SER (10% of the mean)" if limit else "",
    }
    defaults = [text for key, text in ours.items() if text and key not in view.declared]
    note = (
        f"The limit{'s' * len(defaults[1:])} for {listing(defaults)} {'are' if defaults[1:] else 'is'} "
        "adequa's own. "
        if defaults
        else ""
    )
    if not model.df_residual and not model.spec.column:
        note += "With a coefficient for every observation, R² is 1 whatever was measured. "
    if overall.statistic is None:
        note += "A dash marks what this fit cannot measure."
    return _table(lead, "The checklist of Ibearugbulem (n.d.)", rows, note.strip())


def _by_controls(lead: ModelView) -> Table:
    control, limit, alpha = lead.model.control, lead.view.results.levels.ser_limit, lead.model.alpha or 0
    assert control
    r2, p, bound = control.r2, control.tracking.p, control.rmse_bound
    rows: list[list[Text]] = [
        ["R²", share(r2, 3), "> 0", yes_no(r2 is not None and r2 > 0)],
        ["p of the trend", p_value(p, alpha), f"< {short(alpha, 3)}", yes_no(p is not None and p < alpha)],
    ]
    if limit and bound is not None:
        rows.append(
            [
                "Largest error",
                beside_limit(bound, limit),
                f"≤ {beside_limit(limit, bound)}",
                yes_no(bound <= limit),
            ]
        )
    note = (
        "The trend is that of measured with predicted values. The largest error is the most that the true "
        "RMSE can be, with 90% confidence."
    )
    note += " Its limit is 10% of the mean result." * bool(limit and "criteria.ser" not in lead.view.declared)
    return _table(lead, "The checklist for the control mixes", rows, note)


def _table(lead: ModelView, caption: str, rows: list[list[Text]], note: str) -> Table:
    columns = [Column("Measure", numeric=False), Column("Value"), Column("Needed"), Column("Met")]
    failed = frozenset(index for index, row in enumerate(rows) if row[-1] == "no")
    return Table(lead.label("checklist"), caption, columns, rows, note, failed)
