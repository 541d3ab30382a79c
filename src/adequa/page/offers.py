"""What a workbook could be asked for as its response."""

from typing import NamedTuple

from adequa.errors import listing
from adequa.headings.meaning import meaning_of
from adequa.headings.words import Kind
from adequa.propose.layout.opening import Opened
from adequa.propose.layout.response import unnamed
from adequa.propose.layout.results import Measured, as_titled, results_in, single

UNSAID = "Result"


class Offer(NamedTuple):
    """The columns that one name stands for."""

    where: str
    is_likely: bool  # to have been measured


def responses_on_offer(tables: list[Opened]) -> dict[str, Offer]:
    """By the name that asks for each."""
    offers: dict[str, Offer] = {}
    loads: dict[str, Offer] = {}
    for opened in tables:
        results = [result for result in results_in(opened.columns) if not result.meaning.has(Kind.STATISTIC)]
        nameless, titled = unnamed(results), _titled(opened)
        if len(nameless) > 1 or (nameless and nameless[0].columns[1:]):
            offers.setdefault(titled, Offer(_where(nameless, opened), True))
        for result in results:
            meaning = result.meaning
            ages = [each for each in results if each.meaning.age and each.meaning.phrases == meaning.phrases]
            if len(ages) > 1 and meaning.quantity:
                offers.setdefault(_shared_words(ages), Offer(_where(ages, opened), True))
            is_likely = result in nameless or meaning.kind is Kind.RESULT or result.are_alike
            if as_titled(result, opened.titles).meaning.is_load and (meaning.is_load or result in nameless):
                strength = titled if titled.endswith("strength") else "Strength"
                loads.setdefault(strength, Offer(f"from the loads in {_where([result], opened)}", True))
            for each in [result] if is_likely else map(single, result.columns):
                if name := _shared_words([each]):
                    offers.setdefault(name, Offer(_where([each], opened), is_likely))
    has_strength = any("strength" in meaning_of(name).quantity for name in offers)
    return offers if has_strength else loads | offers


def _titled(opened: Opened) -> str:
    """The fullest name that a title gives the first result that one names."""
    titles = [meaning_of(title).phrases for title in opened.titles]
    named = [phrase.means for phrases in titles for phrase in phrases if phrase.kind is Kind.RESULT]
    alike = [name for name in named if name.split()[-1] == named[0].split()[-1]]
    return max(alike, key=len, default=UNSAID).capitalize()


def _shared_words(results: list[Measured]) -> str:
    """A single column's name, or the words that the headings have in common but for those of a specimen."""
    first, *others = (column for result in results for column in result.columns)
    if not others:
        return first.name
    words = [
        word for word in first.bare_name.split() if all(word in each.bare_name.split() for each in others)
    ]
    dropped = (Kind.SPECIMEN, Kind.TIME) if len(results) > 1 else (Kind.SPECIMEN,)
    return " ".join(word for word in words if not meaning_of(word).has(*dropped))


def _where(results: list[Measured], opened: Opened) -> str:
    letters = [column.pieces[0].source.letter for result in results for column in result.columns]
    where = f"{'columns' if len(letters) > 1 else 'column'} {listing(letters, 6)}"
    if sheet := opened.table.grid.sheet:
        where += f" of ‘{sheet}’"
    return f"at every age: {where}" if len({result.meaning.age for result in results}) > 1 else where
