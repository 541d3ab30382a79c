"""A sheet of named steps, each with its formula, its value in results.json, and whether the two agree."""

import numpy as np

from adequa.expressions.evaluate import evaluate
from adequa.report.excel_formulas import translate
from adequa.report.formats.workbook.data import FIRST_ROW
from adequa.report.formats.workbook.sheets import Live, Sheet

TITLES = ["Quantity", "How it is found", "Value", "In results.json", "Agree?"]
WIDTHS = [40, 44, 17, 17, 9]
TOLERANCE = 1e-6
REMARK = "Black values are live formulas. Blue values are copied from results.json or the study file."


class Steps:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.row = sheet, FIRST_ROW
        self.cells: dict[str, Live] = {}  # each step's address and value
        self.all_agree = True
        sheet.lay_out(TITLES, WIDTHS, [False, False, True, True, True], REMARK)

    def heading(self, text: str) -> None:
        self.row += self.row > FIRST_ROW
        self.sheet.put(self.row, 0, text, "bold")
        self.row += 1

    def remark(self, text: str) -> None:
        self.sheet.banner(self.row, text)
        self.row += 1

    def add(
        self,
        name: str,
        title: str,
        how: str,
        content: Live | float | str,
        recorded: float | str | None = None,
        scale: float = 1.0,
    ) -> None:
        """A number agrees to a millionth of itself, or near zero to a billionth of `scale`."""
        sheet, row, line = self.sheet, self.row, self.row + 1
        value = content.value if isinstance(content, Live) else content
        self.cells[name] = Live(f"C{line}", value)
        sheet.put(row, 0, title)
        sheet.put(row, 1, how, "indent")
        sheet.put(row, 2, content, "right" if isinstance(content, Live) else "right given")
        if recorded is not None:
            if isinstance(recorded, str):
                test, agrees = f"C{line}=D{line}", value == recorded
            else:
                floor = f"{1e-9 * scale:.0E}"
                test = f"ABS(C{line}-D{line})<={TOLERANCE:.0E}*ABS(D{line})+{floor}"
                agrees = abs(float(value) - recorded) <= TOLERANCE * abs(recorded) + float(floor)
            sheet.put(row, 3, recorded, "right given")
            sheet.put(row, 4, Live(f'IF({test},"yes","NO")', "yes" if agrees else "NO"), "right")
            self.all_agree &= agrees
        self.row += 1

    def of(self, expression: str) -> Live:
        """An expression in the names of earlier steps."""
        formula = translate(expression, lambda name: self.cells[name].formula, lambda *_: "")
        value = evaluate(expression, 1, lambda name: self.cells[name].value, lambda *_: np.zeros(1, bool))
        return Live(formula, float(value[0]))

    def either(self, left: str, sign: str, right: str, yes: str, no: str) -> Live:
        """One word if the comparison of two steps holds, and another if not."""
        holds = self.of(f"{left} {sign} {right}").value == 1
        test = f"{self.cells[left].formula}{sign}{self.cells[right].formula}"
        return Live(f'IF({test},"{yes}","{no}")', yes if holds else no)

    def elsewhere(self, name: str) -> Live:
        """A step as another sheet points to it."""
        cell = self.cells[name]
        return Live(self.sheet.prefix + cell.formula.replace("C", "$C$"), cell.value)
