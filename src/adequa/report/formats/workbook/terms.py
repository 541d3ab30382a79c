"""A model's coefficients, which the fitted values are worked out from, and their t tests."""

import math

from scipy.special import stdtr

from adequa.records.results import Model
from adequa.report.formats.workbook.data import FIRST_ROW, width_of
from adequa.report.formats.workbook.sheets import Live, Sheet

TITLES = [
    "Term",
    "Coefficient, a",
    "c, from the diagonal of the inverse of XᵀX",
    "Standard error, SER × √c",
    "t = a / standard error",
    "t in results.json",
    "p, two-sided",
    "p in results.json",
    "Deciding p in results.json",
]
REMARK = (
    "Blue values are copied from results.json. The deciding p can differ from p: it uses coded predictors, "
    "and allows for any extra trials, weights and batch effect."
)


class TermsSheet:
    def __init__(self, sheet: Sheet, model: Model) -> None:
        self.sheet, self.model = sheet, model
        self.estimates: dict[str, Live] = {}  # by the name that the model's expression gives each
        self._levels: dict[tuple[str, str], int] = {}
        widths = [max(width_of(model.terms), 14), *[16] * (len(TITLES) - 1)]
        sheet.lay_out(TITLES, widths, [title != "Term" for title in TITLES], REMARK)
        for index, name in enumerate(model.terms):
            row, term = FIRST_ROW + index, model.coefficients[name]
            sheet.put(row, 0, name, "wrap")
            for column, value in {
                1: term.estimate,
                2: term.c_ii,
                5: term.t_textbook or term.t,
                7: term.p if term.t_textbook is None else term.p_textbook,
                8: term.p_coded,
            }.items():
                sheet.put(row, column, value, "given")
            self.estimates[f"#{index}"] = Live(f"{sheet.prefix}$B${row + 1}", term.estimate)

    def level(self, column: str, level: str) -> str:
        """The cell that holds a factor's level, so that no user's text is ever part of a formula."""
        first = FIRST_ROW + len(self.model.terms) + 2
        if (column, level) not in self._levels:
            if not self._levels:
                self.sheet.put(first - 1, 0, "Column", "head")
                self.sheet.put(first - 1, 1, "Level compared", "head")
            self._levels[column, level] = row = first + len(self._levels)
            self.sheet.put(row, 0, column, "wrap")
            self.sheet.put(row, 1, level, "given")
        return f"{self.sheet.prefix}$B${self._levels[column, level] + 1}"

    def add_tests(self, ser: Live, df: Live) -> None:
        """`ser` and `df` point to the cells that hold them."""
        for row, name in enumerate(self.model.terms, FIRST_ROW):
            term, line = self.model.coefficients[name], row + 1
            if not (term.se or term.se_textbook) or term.c_ii is None:
                continue
            error = float(ser.value) * math.sqrt(term.c_ii)
            self.sheet.put(row, 3, Live(f"{ser.formula}*SQRT(C{line})", error))
            if (term.t_textbook or term.t) is not None:
                t = term.estimate / error if error else math.nan
                p = float(2 * stdtr(df.value, -abs(t)))
                self.sheet.put(row, 4, Live(f"B{line}/D{line}", t))
                self.sheet.put(row, 6, Live(f"_xlfn.T.DIST.2T(ABS(E{line}),{df.formula})", p))
