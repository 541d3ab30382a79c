"""What a workbook could be asked for as its response."""

import re
from collections.abc import Collection
from typing import NamedTuple

from adequa.errors import listing
from adequa.propose import names
from adequa.propose.layout.opening import Opened
from adequa.propose.layout.response import Measured, are_alike, restates, specimen_families

STRENGTH = re.compile(r"(?:(?:compressive|flexural|(?:split(?:ting)? )?tensile) )?strength", re.IGNORECASE)


class Offer(NamedTuple):
    """The columns that one name stands for."""

    where: str
    is_likely: bool  # to have been measured


def responses_on_offer(tables: list[Opened]) -> dict[str, Offer]:
    """By the name that asks for each."""
    offers: dict[str, Offer] = {}
    for opened in tables:
        families = [own for own in specimen_families(opened.columns) if are_alike(own.grid)]
        singles = [
            Measured(column.name, [column])
            for column in opened.columns
            if column.numbers is not None and not column.obstacle
            if not any(column in own.columns or restates(column, own) for own in families)
        ]
        results = sorted(families + singles, key=lambda own: opened.columns.index(own.columns[0]))
        titled = max(STRENGTH.findall(" | ".join(opened.titles)), key=len, default="result").capitalize()
        aged = [own for own in results if names.age_in(own.name)]
        for quantity in dict.fromkeys(own.quantity for own in aged):
            if len(ages := [own for own in aged if own.quantity == quantity]) > 1:
                where = f"at every age: {_where(ages, opened)}"
                offers.setdefault(_as_typed(quantity, ages[0]) or titled, Offer(where, True))
        for own in results:
            name = own.name
            if own in families and own not in aged:
                name = _as_typed(own.quantity, own) or titled
            elif own in families:
                name = _as_typed(
                    [word for word in names.tokens_of(name) if not names.SPECIMEN.fullmatch(word)], own
                )
            is_likely = own in families + aged or names.RESULT.fullmatch(names.words_of(name))
            offers.setdefault(name, Offer(_where([own], opened), bool(is_likely)))
    return offers


def _as_typed(tokens: Collection[str], result: Measured) -> str:
    """The words of a result's first heading that hold these tokens, each once."""
    words = result.columns[0].bare_name.split()
    if len(result.columns) > 1:  # the specimen's own mark is in no other heading
        words = [word for word in words if word in result.columns[1].bare_name.split()]
    return " ".join(dict.fromkeys(word for word in words if set(names.tokens_of(word)) & set(tokens)))


def _where(results: list[Measured], opened: Opened) -> str:
    letters = [column.pieces[0].source.letter for own in results for column in own.columns]
    sheet = opened.table.grid.sheet
    return f"column{'s' * (len(letters) > 1)} {listing(letters, 6)}" + f" of ‘{sheet}’" * bool(sheet)
