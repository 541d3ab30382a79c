"""What a workbook could be asked for as its response."""

import re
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
        titled = next((found[0] for found in map(STRENGTH.search, opened.titles) if found), "result")
        aged = [own for own in results if names.age_in(own.name)]
        for quantity in dict.fromkeys(own.quantity for own in aged):
            if len(ages := [own for own in aged if own.quantity == quantity]) > 1:
                where = f"at every age: {_where(ages, opened)}"
                offers.setdefault((" ".join(quantity) or titled).capitalize(), Offer(where, True))
        for own in results:
            name = own.name
            if own in families:
                is_named = own.quantity or own in aged
                name = " ".join(word for word in name.split() if not names.SPECIMEN.fullmatch(word))
                name = name[:1].upper() + name[1:] if is_named else titled.capitalize()
            is_likely = own in families + aged or names.RESULT.fullmatch(names.words_of(name))
            offers.setdefault(name, Offer(_where([own], opened), bool(is_likely)))
    return offers


def _where(results: list[Measured], opened: Opened) -> str:
    letters = [column.pieces[0].source.letter for own in results for column in own.columns]
    sheet = opened.table.grid.sheet
    return f"column{'s' * (len(letters) > 1)} {listing(letters, 6)}" + f" of ‘{sheet}’" * bool(sheet)
