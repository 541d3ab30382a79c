"""Defines each symbol and abbreviation where it first appears, and drops explanations that were given."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from adequa.report.document import (
    Banner,
    Beside,
    Block,
    Bullets,
    Contents,
    Facts,
    Figure,
    Heading,
    Once,
    Paragraph,
    Strong,
    Table,
    Text,
    spans,
)

NO_COLUMN = "(?<!column )(?<!columns )(?<![A-Z], )(?<![A-Z] and )"  # as in "columns E, F and G"
DEFINITIONS = {
    "R²": "R² is the share of the variation in the results that a model explains.",
    "[Aa]djusted R²": "Adjusted R² allows for the number of coefficients.",
    "SER": "SER is the standard error of regression, the typical gap between a result and the model.",
    "RMSE": "RMSE is the root mean square error, the typical size of a miss.",
    NO_COLUMN + "F": "F is a ratio of two variances, such as the explained to the unexplained one.",
    "t": "t is an estimate divided by its standard error.",
    "p": "p is the chance that noise alone would give so strong a result.",
    "α": "α is the significance level: a test is significant if its p is below α.",
    "df": "df stands for degrees of freedom.",
    "SD": "SD is the standard deviation.",
    "CoV": "CoV, the coefficient of variation, is the SD as a percentage of the mean.",
    "SE": "SE is the standard error.",
    "VIF": "VIF, the variance inflation factor, is 1 for a term that overlaps no other; above 10, its "
    "coefficient is unsteady.",
    "RESET": "RESET is Ramsey's test for a wrong form of equation.",
    "HC3": "HC3 standard errors hold even if the scatter is uneven.",
    "[Ll]everage": "Leverage measures how remote a mix is from those fitted.",
    "Cook's distance": "Cook's distance measures how far one observation moves the fit.",
    "[Cc]ross-validat(?:ed|ion)": "Cross-validation predicts each part of the data from a fit to the rest.",
}
USES = {re.compile(rf"(?<![\w°/-]){word}(?![\w/-])"): meaning for word, meaning in DEFINITIONS.items()}


def explained(blocks: Iterable[Block]) -> list[Block]:
    """A definition joins the note of its table, or follows its paragraph. On page 1 they stand together."""
    found: list[Block] = []
    said: set[str] = set()
    undefined, due, is_past_page_one = dict(USES), list[str](), False

    def flush() -> None:
        found.extend([Paragraph(" ".join(due), "note")] * bool(due))
        due.clear()

    for block in blocks:
        if isinstance(block, Heading | Contents):
            flush()
            is_past_page_one |= isinstance(block, Contents)
        block = _without_repeats(block, said)
        if isinstance(block, Paragraph) and not block.text:
            continue
        words = " ".join(_words(text) for text in _texts(block)) if undefined else ""
        due += [undefined.pop(use) for use in list(undefined) if use.search(words)]
        if due and isinstance(block, Table) and is_past_page_one:
            block = replace(block, note=(" ".join(due) + " ", *spans(block.note)))
            due.clear()
        found.append(block)
        if (
            is_past_page_one
            and isinstance(block, Paragraph | Figure)
            and getattr(block, "role", "") != "lead-in"
        ):
            flush()
    flush()
    return found


def _without_repeats(block: Block, said: set[str]) -> Block:
    def fresh(text: Text) -> Text:
        kept = tuple(span for span in spans(text) if span and not (isinstance(span, Once) and span in said))
        said.update(span for span in kept if isinstance(span, Once))
        return kept or ""

    match block:
        case Paragraph():
            return replace(block, text=fresh(block.text))
        case Table():
            return replace(block, note=fresh(block.note))
        case Beside():
            return replace(block, table=replace(block.table, note=fresh(block.table.note)))
    return block


def _texts(block: Block) -> Iterator[Text]:
    match block:
        case Paragraph() | Banner():
            yield block.text
        case Bullets(items):
            yield from items
        case Facts(pairs):
            yield from (text for pair in pairs for text in pair)
        case Figure():
            yield block.caption
        case Beside():
            yield from (*_texts(block.table), *_texts(block.figure))
        case Table():
            yield from (block.caption, block.note, *(column.title for column in block.columns))
            worded = [index for index, column in enumerate(block.columns) if not column.numeric]
            yield from (row[index] for row in block.rows for index in worded)


def _words(text: Text) -> str:
    return "".join(
        span if isinstance(span, str) else span.text if isinstance(span, Strong) else " "
        for span in spans(text)
    )
