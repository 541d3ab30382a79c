"""The chapter's four conditions for a valid model."""

from adequa.errors import listing
from adequa.formatting import BLANK, beside_limit, number, share, short
from adequa.report.document import (
    Column,
    Table,
    Text,
)
from adequa.report.view import ModelView
from adequa.report.vocabulary import yes_no


def checklist(lead: ModelView) -> Table:
    model, view = lead.model, lead.view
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
        "criteria.r2_gap": "the gap",
        "criteria.ser": "the SER (10% of the mean response)" if limit else "",
    }
    defaults = [text for key, text in ours.items() if text and key not in view.declared]
    note = (
        f"The chapter sets no limit for {listing(defaults)}: adequa's default is used. " if defaults else ""
    )
    if not model.df_residual and not model.spec.column:
        note += "With a coefficient for every observation, R² is 1 whatever was measured. "
    if overall.statistic is None:
        note += "A dash marks what this fit cannot measure."
    columns = [Column("Measure", numeric=False), Column("Value"), Column("Needed"), Column("Met")]
    failed = frozenset(index for index, row in enumerate(rows) if row[-1] == "no")
    return Table(lead.label("checklist"), "The chapter's checklist", columns, rows, note.strip(), failed)
