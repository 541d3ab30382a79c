"""The table of words, and the known phrases that a text is made of."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
IDEOGRAPHS = r"\u3040-\u9fff"
TOKEN = re.compile(rf"{NUMBER.pattern}(?: ?%)?|[%#°{IDEOGRAPHS}]|[^\W\d_{IDEOGRAPHS}]+")
ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|ème|º|ª)\b")
ACCENT = re.compile(r"[\u0300-\u036f]")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][A-Za-z])")
LONGEST_PHRASE = 6  # tokens


class Kind(StrEnum):
    """The first column of the table."""

    INGREDIENT = "ingredient"
    ADDITION = "addition"  # an ingredient that a mix may be without
    CONDITION = "condition"
    AGE = "age"
    RESULT = "result"
    READING = "reading"  # a result in one study, and known beforehand in another
    STATISTIC = "statistic"
    PREDICTION = "prediction"
    LABEL = "label"
    SPECIMEN = "specimen"
    SOURCE = "source"  # what several mixes can share, such as a paper or a casting day
    DATE = "date"
    REMARK = "remark"
    # These only go with other words.
    FILLER = "filler"
    UNIT = "unit"
    TIME = "time"
    AMOUNT = "amount"
    QUALIFIER = "qualifier"
    NUMBER = "number"
    # These are said in cells.
    PLAIN = "plain"
    NONE = "none"
    TRACE = "trace"
    HELD_OUT = "held out"
    FITTED = "fitted"


class Phrase(NamedTuple):
    """Some words of a text. Those that the table lacks have no kind, and mean themselves."""

    kind: Kind | None
    means: str  # the same in every language
    senses: frozenset[Kind] = frozenset()  # its kind, and those of any further rows that have it


def tokens_of(text: str) -> tuple[str, ...]:
    """Words in the singular and without accents, and numbers apart from them."""
    plain = ACCENT.sub("", unicodedata.normalize("NFKD", ORDINAL_ENDING.sub("", text.casefold())))
    return tuple(token.removesuffix("s") if len(token) > 3 else token for token in TOKEN.findall(plain))


@lru_cache(maxsize=8192)
def phrases_in(text: str) -> tuple[Phrase, ...]:
    """Always the longest that is known, in its first sense. 'CuringAge' is parted, and 'NaOH' is not."""
    readings = (tuple(_phrases(tokens_of(spelling))) for spelling in (text, CAMEL_HUMP.sub(" ", text)))
    return min(readings, key=lambda phrases: sum(len(each.means) for each in phrases if not each.kind))


def mentions(text: str, kind: Kind) -> bool:
    """Whether any word of the text has a sense of this kind."""
    return any(kind in phrase.senses for token in tokens_of(text) for phrase in _phrases((token,)))


def _phrases(tokens: tuple[str, ...]) -> Iterator[Phrase]:
    while tokens:
        length = next((count for count in range(LONGEST_PHRASE, 1, -1) if tokens[:count] in _table()), 1)
        yield _table().get(tokens[:length], Phrase(None, tokens[0]))
        tokens = tokens[length:]


@cache
def _table() -> dict[tuple[str, ...], Phrase]:
    """A spelling that stands in several rows means what the first says."""
    _, *rows = csv.reader(files(__package__).joinpath("words.csv").read_text("utf-8").splitlines())
    phrases: dict[tuple[str, ...], Phrase] = {}
    for kind, means, *languages in rows:
        phrase = Phrase(Kind(kind), means, frozenset([Kind(kind)]))
        for tokens in map(tokens_of, filter(None, ";".join(languages).split(";"))):
            if (first := phrases.setdefault(tokens, phrase)) is not phrase:
                phrases[tokens] = first._replace(senses=first.senses | phrase.senses)
    return phrases
