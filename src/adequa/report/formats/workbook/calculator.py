"""The calculator: a sheet to type a mix into, and a sheet of the steps that give its predictions."""

from collections.abc import Sequence

from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from adequa.formatting import short
from adequa.records.guide import Calculator, Field, Step
from adequa.report.excel_formulas import translate
from adequa.report.formats.workbook.data import FIRST_ROW, width_of
from adequa.report.formats.workbook.sheets import Book, Live, Sheet

GUIDE = "Type a mix into the blue cells. The predictions below them follow, by the recommended models."
STEPS_GUIDE = (
    "Each value is worked out from those above it, and from the matrices to the right. #N/A or #DIV/0! marks "
    "a value that does not exist for this mix."
)
BEYOND = "Beyond the data: do not rely on the prediction."
WITHIN, TO_TRY = "Within the data.", "Within the data, but the model is not fit for forecasts."
UNREAD = "Fill in every blue cell."
TABLES = 3  # the column of the steps' sheet in which the levels and matrices begin


def calculator_sheets(book: Book, calculator: Calculator) -> None:
    front = book.sheet("Calculator", "", "Calculator: the predictions for a mix of your own")
    steps = _Steps(book.sheet("Calculator", "steps", "The steps behind the calculator"), calculator)
    names = [own.title for own in calculator.fields] + [own.title for own in calculator.outputs]
    widths = [max(width_of(names), 22), 16, 16, 16, 48]
    front.lay_out(
        ["Mix", "Your value", "Tested from", "to", ""], widths, [False, True, True, True, False], GUIDE
    )
    for index, field in enumerate(calculator.fields):
        row = FIRST_ROW + index
        front.put(row, 0, field.title, "wrap")
        front.put(
            row,
            1,
            field.levels[int(field.start)] if field.levels else field.start,
            "given right",
            "@" if field.levels else "General",
        )
        for column, end in enumerate(field.tested, 2):
            front.put(row, column, end)
        levels = steps.read(index, field, f"{front.prefix}$B${row + 1}")
        if levels:
            front.grid.data_validation(row, 1, row, 1, {"validate": "list", "source": f"={levels}"})
    _answers(front, steps, FIRST_ROW + len(calculator.fields) + 1)


def _answers(front: Sheet, steps: "_Steps", row: int) -> None:
    calculator = steps.calculator
    is_read = (
        f"COUNT({steps.cell(0)}:{steps.cell(len(calculator.fields) - 1, own=True)})={len(calculator.fields)}"
    )

    def shown(step: int) -> Live:
        value = calculator.opening[step]
        return Live(f'IF({is_read},IFERROR({steps.cell(step)},""),"")', "" if value is None else value)

    for column, title in enumerate(["Response", "Predicted", "Interval from", "to", "Remark"]):
        front.put(row, column, title, "head right" if 0 < column < 4 else "head indent" if column else "head")
    for output in calculator.outputs:
        row, within = row + 1, TO_TRY if output.to_try else WITHIN
        front.put(row, 0, f"{output.title}, {short(100 * output.confidence)}% prediction interval", "wrap")
        size = abs(calculator.opening[output.value] or 1)
        for column, step in enumerate((output.value, output.low, output.high), 1):
            front.put(
                row,
                column,
                shown(step),
                "bold" * (column == 1),
                "0.00" if size >= 1 else "0.000E+00" if size < 0.01 else "0.0000",
            )
        remark = f'IF({is_read},IF({steps.cell(output.beyond)}>0,"{BEYOND}","{within}"),"{UNREAD}")'
        front.put(row, 4, Live(remark, BEYOND if calculator.opening[output.beyond] else within), "indent")
        warning = {
            "type": "cell",
            "criteria": "!=",
            "value": f'"{within}"',
            "format": front.book.workbook.add_format({"font_color": "#A83200", "bold": True}),
        }
        front.grid.conditional_format(row, 4, row, 4, warning)
    for line, (name, step) in enumerate(calculator.pseudo.items(), row + 2):
        front.put(line, 0, f"Pseudo component {name}")
        front.put(line, 1, shown(step), numbers="0.000")


class _Steps:
    def __init__(self, sheet: Sheet, calculator: Calculator) -> None:
        self.sheet, self.calculator, self._free_row = sheet, calculator, FIRST_ROW
        sheet.lay_out(["Step", "Value"], [50, 18], [False, True], STEPS_GUIDE)
        self._matrices = [self._table(own) for own in calculator.matrices]
        for index, step in enumerate(calculator.steps):
            sheet.put(FIRST_ROW + index, 0, step.what, "wrap")
            if step.operation != "input":
                self._put(index, self._formula(step))

    def cell(self, step: int, own: bool = False) -> str:
        """As another sheet calls it, or as this one does."""
        return self.sheet.prefix * (not own) + xl_rowcol_to_cell(FIRST_ROW + step, 1, True, True)

    def read(self, index: int, field: Field, typed: str) -> str:
        """Takes a field from the cell that it is typed into. Returns the cells of its levels, if any."""
        if not field.levels:
            self._put(index, f"IF(ISNUMBER({typed}),{typed},NA())")
            return ""
        levels, places = (
            self._table([field.levels]),
            self._table([list(map(float, range(1, len(field.levels) + 1)))]),
        )
        found = f'SUMPRODUCT(({levels}=TRIM({typed}&""))*{places})'  # MATCH would take * and ? for wildcards
        self._put(index, f"IF({found}>0,{found}-1,NA())")
        return self.sheet.prefix + levels

    def _put(self, index: int, formula: str) -> None:
        value = self.calculator.opening[index]
        self.sheet.put(
            FIRST_ROW + index, 1, Live(formula, float("nan") if value is None else value), numbers="General"
        )

    def _table(self, rows: Sequence[Sequence[float | str]]) -> str:
        first = self._free_row
        for row, values in enumerate(rows, first):
            for column, value in enumerate(values, TABLES):
                self.sheet.put(row, column, value, "given", "General")
        self._free_row += len(rows) + 1
        return xl_range_abs(first, TABLES, first + len(rows) - 1, TABLES + len(rows[0]) - 1)

    def _formula(self, step: Step) -> str:
        if step.operation == "expression":
            return translate(step.expression, lambda name: self.cell(int(name[1:]), own=True), lambda *_: "")
        one, other = (self.cell(own, own=True) for own in step.operands)
        if step.operation == "product":
            return "SUMPRODUCT({})".format(
                ",".join(f"MMULT({self._matrices[own]},{one}:{other})" for own in step.matrices)
            )
        if step.operation == "t":  # T.INV would cut the degrees of freedom to a whole number
            return f"SQRT({other}*(1/BETAINV(2*{one},{other}/2,0.5)-1))"
        if step.operation == "larger":
            return f"MAX(IFERROR({one},{other}),IFERROR({other},{one}))"
        return f"IFERROR({one},{other})"
