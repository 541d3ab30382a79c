"""A publication's printed figures against those that its table gives."""

from collections.abc import Iterator

from adequa.formatting import number
from adequa.report.document import Block, Column, Paragraph, Table, Text
from adequa.report.view import ModelView
from adequa.report.vocabulary import yes_no

FIGURES = {
    "ss_regression": "Regression sum of squares",
    "ss_residual": "Residual sum of squares",
    "ss_total": "Total sum of squares",
    "r2": "R²",
    "r2_adjusted": "Adjusted R²",
    "ser": "SER",
    "f": "F",
    "f_critical": "Critical F",
    "p": "p",
}


def claims(shown: ModelView) -> Iterator[Block]:
    if shown.model.claims:
        yield shown.heading("The printed figures against their table", "claims")
        yield from claims_table(shown)


def claims_table(shown: ModelView) -> Iterator[Block]:
    checks = {key: shown.model.claims[key] for key in FIGURES if key in shown.model.claims}
    rows: list[list[Text]] = [
        [
            FIGURES[key],
            check.claimed,
            number(check.recomputed, 5),
            number(check.allowance, 2),
            yes_no(check.agrees),
        ]
        for key, check in checks.items()
    ]
    yield Paragraph(" ".join(shown.model.claims_findings))
    yield Table(
        shown.label("claims-table"),
        f"Printed against recomputed figures for {shown.name}",
        [Column("Figure", False), *map(Column, ("Printed", "Recomputed", "Rounding allows", "Agrees"))],
        rows,
        "Rounding allows half a unit in the figure's last digit, plus the effect of half a unit in the "
        "last digit of every value in the table.",
        frozenset(index for index, check in enumerate(checks.values()) if check.agrees is False),
    )
