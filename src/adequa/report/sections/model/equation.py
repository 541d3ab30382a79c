"""A model's equation: with its symbols, in coded units, and as a line for Excel."""

import re
from collections.abc import Iterator

from adequa.errors import listing
from adequa.expressions.syntax import columns_in, quoted, substituted
from adequa.report.document import Block, Code, Facts, Formula, Once, Paragraph, Strong
from adequa.report.excel_formulas import translate
from adequa.report.maths import Row
from adequa.report.sections.model.mixtures import components
from adequa.report.sections.valid_range import valid_range
from adequa.report.typeset import codings, equation, word
from adequa.report.view import ModelView, lowered
from adequa.report.vocabulary import described

LONGEST_EQUATION, LONGEST_FOR_EXCEL = 12_000, 1_500  # characters
ROW_NOTES = ("total", "simplex", "mixture")  # which a model without a section on its fit must still tell
CELLS = [f"{letter}2" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]


def equations(shown: ModelView) -> Iterator[Block]:
    """The section "The equation"."""
    model, view, coded = shown.model, shown.view, shown.detail.coded
    if model.spec.column or not model.formula:
        return
    yield shown.heading("The equation", "form")
    opening = f"The model is {described(model.spec)}."
    if len(model.formula.printed) > LONGEST_EQUATION:
        yield Paragraph(
            f"{opening} Its equation is too long to print. It is whole in {view.folder}results.json."
        )
        yield Paragraph(legend(shown))
    else:
        yield Paragraph(f"{opening} {'In actual units, its' if coded else 'Its'} equation is", "lead-in")
        yield Formula(equation(shown), shown.label("equation"))
        yield Paragraph(f"Here {legend(shown)}")
        if coded:
            yield Paragraph(
                (
                    Once(
                        "Coding makes each predictor run from −1 at its lowest value to +1 at its highest, "
                        "so that the sizes of the coefficients can be compared. "
                    ),
                    "In coded units, the same model is",
                ),
                "lead-in",
            )
            yield Formula(equation(shown, coded.printed, lettered=True), shown.label("coded-equation"))
            yield Paragraph("with the coded predictors", "lead-in")
            for line, own in zip(codings(shown), coded.codings, strict=True):
                yield Formula(
                    Row((line, word(f"\u2003for {shown.sentence(columns_in(own.expression)[0][0])}")))
                )
        yield from _for_excel(shown)
    if shown.name != view.results.selection.lead or is_long(valid_range(shown)):  # else page 1 has it
        yield Facts([("Valid range", valid_range(shown))])
    if not model.ss_residual and (notes := [own.text for own in model.notes if own.code in ROW_NOTES]):
        yield Paragraph(" ".join(notes))
    yield from components(shown)


def is_long(text: str) -> bool:
    """Too long for page 1."""
    return len(text) > 620


def legend(shown: ModelView) -> str:
    """What each symbol of the equation stands for."""
    view, model, spec = shown.view, shown.model, shown.model.spec
    mixed = spec.components if spec.is_mixture else []
    columns = [name for name in (model.formula.columns if model.formula else []) if name not in mixed]
    meanings = [f"ŷ is the predicted {view.response}"]
    meanings += [
        f"{lowered(shown.symbols[name])} is {view.meaning(name)}" for name in columns if name in shown.symbols
    ]
    if spec.is_mixture:
        first, *_, last = map(lowered, shown.share_symbols)
        symbols, parts = (
            f"{first} {'and' if len(spec.components) == 2 else 'to'} {last}",
            listing(spec.components, 30),
        )
        if spec.vertices:
            meanings.append(
                f"{symbols} are the pseudo components, which are the shares of the corner mixes in a blend"
            )
        else:
            meanings.append(f"{symbols} are the shares of {parts}, each divided by the total of all")
    sentences = ["; ".join(meanings) + "."]
    if any(each.role == "level" for each in model.coefficients.values()):
        sentences.append("A bracket that names a level is 1 at that level and 0 at the others.")
    return " ".join(filter(None, [*sentences, view.ratio_note]))


def excel_line(shown: ModelView) -> tuple[dict[str, str], str] | None:
    """The cell of each input, and a formula that gives the prediction in the response's unit."""
    model, spec = shown.model, shown.model.spec
    assert model.formula
    inputs, shares = list(model.formula.columns), list(model.formula.helpers)[-len(spec.components) :]
    if spec.vertices:
        inputs = [*shares, *(name for name in inputs if name not in spec.components)]
    inputs += [
        name for name in shown.view.observations.columns.labels if f"{quoted(name)} " in model.formula.printed
    ]
    if not inputs or len(inputs) > len(CELLS) or len(model.formula.printed) > LONGEST_FOR_EXCEL:
        return None
    cells = dict(zip(dict.fromkeys(inputs), CELLS, strict=False))
    addresses = dict(cells)
    if spec.is_mixture and not spec.vertices:
        total = f"SUM({cells[spec.components[0]]}:{cells[spec.components[-1]]})"
        addresses |= {
            share: f"({cells[name]}/{total})" for share, name in zip(shares, spec.components, strict=True)
        }

    def has_text(name: str, text: str) -> str:
        return cells[name] + '="' + text.replace('"', '""') + '"'

    back = substituted(spec.scale.from_fit, {"y": f"({model.formula.printed})"})
    # Spaces around the signs, outside any text, let the line break between its terms.
    line = translate(back, addresses.__getitem__, has_text)
    return cells, "=" + re.sub(r'("[^"]*")|(?<=[\d)])[-+]', lambda found: found[1] or f" {found[0]} ", line)


def _for_excel(shown: ModelView) -> Iterator[Block]:
    if found := excel_line(shown):
        cells, line = found
        symbols = shown.symbols if shown.model.spec.vertices or not shown.model.spec.is_mixture else {}
        places = listing(
            [f"{lowered(symbols.get(name, name))} in {cell}" for name, cell in cells.items()], len(CELLS)
        )
        yield Paragraph(
            (Strong("In Excel, "), f"type {places}, and paste this line into another cell:"), "lead-in"
        )
        yield Paragraph((Code(line),), "note")
