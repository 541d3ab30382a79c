"""A model's fitted values and residuals, as one row of formulas for each observation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from adequa.expressions.evaluate import evaluate
from adequa.expressions.syntax import quoted, substituted
from adequa.records.results import Model
from adequa.report.excel_formulas import terms_of, translate
from adequa.report.formats.workbook.data import (
    FIRST_ROW,
    MOST_ROWS,
    NUMBER_WIDTH,
    DataSheet,
    cap_remark,
    naming_columns,
    width_of,
)
from adequa.report.formats.workbook.sheets import Live, Sheet, number_format
from adequa.report.formats.workbook.terms import TermsSheet
from adequa.report.inputs import AnalysedResponse

MOST_PRODUCTS = 500_000  # rows times terms
LONGEST_FORMULA = 8_000  # Excel takes 8,192 characters; a longer sum goes on in the next column
MOST_TERMS_IN_A_CELL = 100
SO_FAR = "#sum"
ROW = "\0"  # stands for the row number in a column's formula


@dataclass(frozen=True)
class Series:
    address: str  # of one cell, with ROW for its row
    values: Any


class RowsSheet:
    """Each column is one expression, which gives both its formulas and the values that they show."""

    def __init__(
        self, sheet: Sheet, data: DataSheet, terms: TermsSheet | None, model: Model, part: AnalysedResponse
    ) -> None:
        self.sheet, self.data, self.terms, self.model = sheet, data, terms, model
        self.size = min(data.observations.n, MOST_ROWS, MOST_PRODUCTS // max(len(model.terms), 1))
        self.is_whole = self.size == data.observations.n
        self.naming = naming_columns(data.observations, part)
        self.titles = [title for title, _ in self.naming]
        response = data.observations.response[: self.size]
        self.own = {"y": Series(f"{data.sheet.prefix}{data.response}{ROW}", response)}

    def add_residuals(self, mean: float) -> None:
        """`mean` is that of all observations, for a sheet that cannot hold them all."""
        own, transform = self.own, self.model.spec.transform
        measured = (
            f"Measured, y = {self.model.spec.scale.applied_to('value')}" if transform else "Measured, y"
        )
        own["measured"] = self._column(measured, self.model.spec.scale.to_fit, own)
        own["fitted"] = self._fitted("Fitted, ŷ")
        own["residual"] = self._column("Residual, y − ŷ", "measured - fitted", own)
        own["squared"] = self._column("(y − ŷ)²", "residual^2", own)
        average = self.total("AVERAGE", "measured", "$")
        own["mean"] = Series("$B$3", average.value if self.is_whole else mean)
        self.sheet.put(2, 0, "Mean, ȳ", "bold right")
        self.sheet.put(2, 1, average if self.is_whole else mean, "right")
        own["deviation"] = self._column("Deviation, y − ȳ", "measured - mean", own)
        own["spread"] = self._column("(y − ȳ)²", "deviation^2", own)
        if transform:
            own["predicted"] = self._column("Predicted value", self._back(), own)
            own["error"] = self._column("(value − predicted)²", "(y - predicted)^2", own)
        self._finish()

    def add_differences(self) -> None:
        own, transform = self.own, self.model.spec.transform
        own["measured"] = self._column("Observed", "y", own)
        own["fitted"] = own["predicted"] = self._fitted(
            "On the scale of the fit" if transform else "Predicted"
        )
        if transform:
            own["predicted"] = self._column("Predicted", self._back(), own)
        own["difference"] = self._column("Difference, d", "measured - predicted", own)
        own["squared"] = self._column("d²", "difference^2", own)
        self._finish()

    def total(self, function: str, name: str, anchor: str = "") -> Live:
        """An Excel function of a whole column: from this sheet if anchored, and else from another."""
        series = self.own[name]
        ends = (
            series.address.replace(ROW, anchor + str(row)) for row in (FIRST_ROW + 1, FIRST_ROW + self.size)
        )
        compute: dict[str, Any] = {"SUM": np.sum, "AVERAGE": np.mean, "COUNT": len, "SUMSQ": lambda y: y @ y}
        cells = ("" if anchor else self.sheet.prefix) + ":".join(ends)
        return Live(f"{function}({cells})", float(compute[function](series.values)))

    def _back(self) -> str:
        return substituted(self.model.spec.scale.from_fit, {"y": "fitted"})

    def _fitted(self, title: str) -> Series:
        formula, data = self.model.formula, self.data
        assert formula
        known = {
            name: Series(
                f"{data.sheet.prefix}{letter}{ROW}", data.observations.columns.numbers[name][: self.size]
            )
            for name, letter in data.numbers.items()
        }
        if self.terms:
            known |= {name: Series(cell.formula, cell.value) for name, cell in self.terms.estimates.items()}
        for name, expression in formula.helpers.items():
            known[name] = self._column(name, expression, known)
        pending: list[str] = []
        length = 0
        for count, term in enumerate(
            terms_of(formula.expression) if self.model.spec.definition.is_linear else []
        ):
            size = len(self._formula(term, known).replace(ROW, str(MOST_ROWS))) + 1
            if pending and (length + size > LONGEST_FORMULA or len(pending) > MOST_TERMS_IN_A_CELL):
                known[SO_FAR] = self._column(f"Sum of the first {count} terms", " + ".join(pending), known)
                pending, length = [quoted(SO_FAR)], 0
            pending.append(term)
            length += size
        return self._column(title, " + ".join(pending) or formula.expression, known)

    def _column(self, title: str, expression: str, known: dict[str, Series]) -> Series:
        columns = self.data.observations.columns
        values = evaluate(
            expression,
            self.size,
            lambda name: known[name].values,
            lambda column, text: columns.has_text(column, text)[: self.size],
        )
        column, formula = len(self.titles), self._formula(expression, known)
        self.titles.append(title)
        numbers = number_format(values.tolist())
        for row, value in enumerate(values.tolist(), FIRST_ROW):
            self.sheet.put(row, column, Live(formula.replace(ROW, str(row + 1)), value), "", numbers)
        return Series(xl_col_to_name(column) + ROW, values)

    def _formula(self, expression: str, known: dict[str, Series]) -> str:
        return translate(expression, lambda name: known[name].address, self._has_text)

    def _has_text(self, column: str, text: str) -> str:
        assert self.terms
        cell = f"{self.data.sheet.prefix}{self.data.labels[column]}{ROW}"
        labels = self.data.observations.columns.labels[column]
        matching = labels.take(labels.equal_to(text)).present() or [text]
        tests = [f"EXACT({cell},{self.terms.level(column, level)})" for level in matching]
        return tests[0] if len(tests) == 1 else f"OR({','.join(tests)})"

    def _finish(self) -> None:
        formulas = len(self.titles) - len(self.naming)
        right = [not isinstance(values[0], str) for _, values in self.naming]
        widths = [max(width_of(values), NUMBER_WIDTH) for _, values in self.naming]
        sources = [self.data.sheet, self.terms.sheet] if self.terms else [self.data.sheet]
        remark = "Worked out from " + " and ".join(f"'{sheet.name}'" for sheet in sources) + "."
        remark += cap_remark(self.data.observations.n, self.size)
        self.sheet.lay_out(
            self.titles, widths + [NUMBER_WIDTH + 2] * formulas, right + [True] * formulas, remark
        )
        for column, (_, values) in enumerate(self.naming):
            for row, value in enumerate(values[: self.size], FIRST_ROW):
                self.sheet.put(row, column, value, "" if right[column] else "indent wrap")
