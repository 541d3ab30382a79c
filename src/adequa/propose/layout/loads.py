"""The specimen that turns a table's loads into strengths: as given, as stated in the table, or asked for."""

import re
from typing import Any

from adequa.errors import InputError
from adequa.headings.meaning import meaning_of
from adequa.ingest.profile import Column
from adequa.propose.choices import FREE, Choices, Item, Question
from adequa.propose.draft import Draft
from adequa.propose.layout.stacks import Target
from adequa.study.loads import SHAPES, load_test

AS_THEY_ARE = "none"
SIZES = re.compile(r"(?i)((?:\d+ ?(?:mm|cm)? ?[x×*] ?){0,2}\d+) ?(mm|cm)\b")
SPAN = re.compile(r"(?i)(?:span|luz|vão|portée)\D{0,8}(\d+) ?mm|(\d+) ?mm span")
LOADING = {
    "beam": r"(?i)third[- ]point|(?:two|four|[24])[- ]point",
    "centre": r"(?i)cent(?:re|er|ral)[- ]point|(?:three|3)[- ]point",
}


def load_keys(target: Target, columns: list[Column], choices: Choices, draft: Draft) -> dict[str, Any]:
    """Empty where the cells are to be analysed as they are."""
    asked, cells = meaning_of(target.asked), target.first.result.meaning
    titles = " | ".join([target.first.result.columns[0].full_name, *target.first.titles])
    kinds = _kinds(asked.quantity) or _kinds(meaning_of(titles).quantity) or list(SHAPES)
    given = [text for text in choices.loads if text.partition(":")[0].strip() in kinds]
    if len(choices.responses) == 1:
        given = given or [text for text in choices.loads if text != AS_THEY_ARE]
    if given and (cells.is_load or (len(choices.responses) == 1 and not cells.is_stress)):
        return _parsed(given[0])
    if AS_THEY_ARE in choices.loads or not cells.is_load or "strength" not in asked.quantity:
        return {}
    areas = [
        column for column in columns if column.meaning.quantity == {"area"} and column.numbers is not None
    ]
    if len(areas) == 1 and kinds[0] == "cube" and "split" not in kinds:
        return {"area": areas[0].name}
    if stated := _stated(titles, kinds):
        return _parsed(stated)
    answers = {f"{kind}:{SHAPES[kind].example}": _described(kind) for kind in kinds if kind != "area"}
    answers |= {FREE: "another size, written likewise", AS_THEY_ARE: "analyse the loads themselves"}
    text = f"The table gives only loads for '{target.asked}'. What were the specimens, in mm?"
    draft.questions.append(Question("loads", text, [Item(answers, target.asked)]))
    return {}


def _kinds(quantity: frozenset[str]) -> list[str]:
    """The tests that give this strength."""
    words = quantity & {"compressive", "tensile", "flexural"}
    return [kind for kind, shape in SHAPES.items() if words & meaning_of(shape.strength).quantity]


def _described(kind: str) -> str:
    return f"{SHAPES[kind].specimens}: {' x '.join(SHAPES[kind].sizes.values())}"


def _stated(titles: str, kinds: list[str]) -> str | None:
    """Only where the titles give one size, and name the shape or the loading."""
    span = SPAN.search(titles)
    found = set(SIZES.findall(SPAN.sub("", titles)))
    if len(found) != 1:
        return None
    ((text, unit),) = found
    sizes = [int(size) * (10 if unit.casefold() == "cm" else 1) for size in re.findall(r"\d+", text)]
    shapes = {phrase.means for phrase in meaning_of(titles).phrases} & {"cube", "cylinder"}
    loading = [kind for kind, words in LOADING.items() if kind in kinds and re.search(words, titles)]
    if shapes == {"cube"} and "cube" in kinds and len(set(sizes)) == 1:
        return f"cube:{sizes[0]}"
    if shapes == {"cylinder"} and len(sizes) == 2 and ("cylinder" in kinds) != ("split" in kinds):
        return f"split:{min(sizes)}x{max(sizes)}" if "split" in kinds else f"cylinder:{min(sizes)}"
    if span and len(loading) == 1 and len(sizes) == 3 and sorted(sizes)[0] == sorted(sizes)[1]:
        return f"{loading[0]}:{min(sizes)}x{min(sizes)}x{span[1] or span[2]}"
    return None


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
