"""The specimen that turns a table's loads into strengths: as given, as stated in the table, or asked for."""

from typing import Any

import numpy as np

from adequa.errors import InputError, listing
from adequa.headings.meaning import meaning_of
from adequa.headings.sizes import SIZE, fitting_tests, stated_test
from adequa.ingest.profile import Column
from adequa.propose.choices import FREE, Choices, Item, Question
from adequa.propose.draft import Draft
from adequa.propose.layout.results import as_titled
from adequa.propose.layout.stacks import Source, Target
from adequa.study.loads import SHAPES, load_test

AS_THEY_ARE = "none"
NOTES_READ = 5  # rows under a table
LEVELS_READ = 100


def load_keys(target: Target, columns: list[Column], choices: Choices, draft: Draft) -> dict[str, Any]:
    """Empty where the cells are to be analysed as they are."""
    asked, cells = meaning_of(target.asked), as_titled(target.first.result, target.first.titles).meaning
    said = _said_of_specimens(target.first)
    kinds = _kinds(asked.quantity) or _kinds(meaning_of(" | ".join(said)).quantity) or list(SHAPES)
    given = [text for text in choices.loads if text.partition(":")[0].strip() in kinds]
    if len(choices.responses) == 1:
        given = given or [text for text in choices.loads if text != AS_THEY_ARE]
    if given and (cells.is_load or (len(choices.responses) == 1 and not cells.is_stress)):
        return _parsed(given[0])
    if AS_THEY_ARE in choices.loads or not cells.is_load or "strength" not in asked.quantity:
        return {}
    areas = [each for each in columns if "area" in each.meaning.quantity and each.numbers is not None]
    if (
        [each.meaning.quantity for each in areas] == [{"area"}]
        and kinds[0] == "cube"
        and "split" not in kinds
    ):
        return {"area": areas[0].name}
    sizes_vary = any(map(_holds_several_sizes, columns))
    if not sizes_vary and (stated := stated_test(said, kinds)):
        return _parsed(stated)
    tests = [f"area:{each.name}" for each in areas if "area" in kinds] + fitting_tests(said, kinds)
    tests += [
        f"{kind}:{SHAPES[kind].example}"
        for kind in kinds
        if kind != "area" and not any(test.startswith(kind) for test in tests)
    ]
    answers = {test: _described(test.partition(":")[0]) for test in tests}
    answers |= {FREE: "another size, such as cube:100", AS_THEY_ARE: "analyse the loads themselves"}
    text = f"The table gives only loads for '{target.asked}'. What were the specimens, in mm?"
    if sized := [repr(each[:60]) for each in said if SIZE.search(each)]:
        text += f" The sheet says {listing(sized, 3)}."
    if sizes_vary or sized[1:]:
        text += " If their sizes differ, add a column of areas, and try again."
    draft.questions.append(Question("loads", text, [Item(answers, target.asked)]))
    return {}


def _said_of_specimens(source: Source) -> list[str]:
    """Its heading and titles, and whichever captions, notes and remarks give a size."""
    table = source.opened.table
    end = int(table.kept[-1]) + 1
    notes = range(end, min(end + NOTES_READ, table.next_table or table.grid.height))
    lines = [" ".join(table.grid.row(row)).strip() for row in [*table.captions[:LEVELS_READ], *notes]]
    remarks = [
        text for each in source.opened.columns if each.labels for text in each.labels.levels[:LEVELS_READ]
    ]
    texts = [source.result.columns[0].full_name, *source.titles, *filter(SIZE.search, lines + remarks)]
    return list(dict.fromkeys(texts))


def _kinds(quantity: frozenset[str]) -> list[str]:
    """The tests that give this strength."""
    words = quantity & {"compressive", "tensile", "flexural"}
    return [kind for kind, shape in SHAPES.items() if words & meaning_of(shape.strength).quantity]


def _described(kind: str) -> str:
    return f"{SHAPES[kind].specimens}, by their {listing(list(SHAPES[kind].sizes.values())) or 'areas'}"


def _holds_several_sizes(column: Column) -> bool:
    """Unlike the measured sides of cubes of one size."""
    quantity = column.meaning.quantity
    if column.numbers is None or not column.present.any() or quantity not in ({"size"}, {"dimension"}):
        return False
    return bool(np.nanmax(column.values) > 1.1 * np.nanmin(column.values))


def _parsed(text: str) -> dict[str, Any]:
    kind, _, sizes = text.partition(":")
    keys: dict[Any, Any] = {kind.strip(): sizes.strip()}
    try:
        load_test(keys)
    except InputError as error:
        examples = ", ".join(f"{kind}:{shape.example}" for kind, shape in SHAPES.items())
        problem = str(error) if kind.strip() in SHAPES else f"write one like {examples} or {AS_THEY_ARE}."
        raise InputError(f"--load {text}: {problem}", key="--load") from None
    return {kind: int(size) if size.isdecimal() and kind != "area" else size for kind, size in keys.items()}
