"""What the name of a column suggests. No list of words is complete, so none is the only evidence."""

import re
from typing import NamedTuple

from adequa.ingest.cells.units import BRACKETED
from adequa.study.columns import DAYS, folded

_NUMBER = r"(?:id|idx|index|no|nr|num|number|name|code|label|mark|ref|order|designation|#|№)"
_THING = (
    r"(?:mix|mixture|batch|sample|run|trial|test|row|point|exp|experiment|s ?n|s no|sl no|serial|obs"
    r"|observation|unnamed 0|std|specimen|cube|cylinder|rep|replicate)"
)
ID = re.compile(rf"(?:{_NUMBER} )?{_THING}(?: ?{_NUMBER})?|{_NUMBER}|.* (?:id|order|code)")
SPECIMEN = re.compile(
    r"(?:specimen|cube|cylinder|beam|prism|sample|rep|replicate|trial|test|reading|result)s?"
)
REMARK = re.compile(r".*\b(?:remarks?|comments?|notes?|description|failure|status|operator|reference)\b.*")
DATE = re.compile(r".*\b(?:dat(?:e|um)|fecha|дата|year)\b.*")
CONTROL = re.compile(r".*\b(?:[ck]ontr[oô]l\w*|ctrl|контрол\w*|check|validation|verification|hold ?out)\b.*")
PLAIN_MIX = re.compile(rf"{CONTROL.pattern}|(?:ref\w*|plain|normal|opc|t[eé]moin|patr[oó]n)(?: \w+)?")
NOTHING = re.compile(r"none|nil|zero|without|no")
WATER_CEMENT = re.compile(r"(?:w ?[cb]m?|water (?:to )?(?:cement|binder)|a c|e c|w z|в ц)(?: ratio)?")
SHARE = re.compile(r".*\b(?:share|percent(?:age)?|replacement|fraction|dosage|ratio)\b.*")
TOTAL = re.compile(r".*\b(?:total|sum|binder)\b.*")
PREDICTED = re.compile(r".*\b(?:predicted|prediction|fitted)\b.*")
RESULT = re.compile(
    r"(?!cement strength).*\b(?:slump|strength|absor\w+|shrinkage|target|gwp|co2|residuals?|errors?|bleed\w*"
    r"|setting|demand|(?:failure|crushing|peak|ultimate) load|modulus of \w+|(?:elastic|young s) modulus)\b.*"
)
# What a mix may be without, so that a dash or a blank can mean none of it.
_ADDITIONS = (
    r"ash|flyash|slag|fume|metakaolin|kaolin|clay|lime(?:stone)?|pozzolana?|laterite|dust|powder|filler|rubber"
    r"|fib(?:er|re)s?|\w*plastici[sz]er|admixture|additive|polymer|replacement|dos(?:ag)?e"
    r"|rha|fa|pfa|ggbf?s|sf|mk|pofa|sp|[hm]rwra?|vma|aea?|rca"
)
ADDITION = re.compile(_ADDITIONS)
_SETTING = re.compile(
    rf"{_ADDITIONS}|cement|opc|binder|water|sand|gravel|granite|stone|[cf]?agg\w*|ca|coarse|fines?|naoh"
    r"|[cz][ei]mento?|[aá]gua|eau|wasser|arena|areia|sable|grava|brita|molarity|temp(?:erature)?|time|duration|humidity|cycles|curing|x"
)
_FILLERS = re.compile(r"\b(?:content|ratio|amount|level|share|percent(?:age)?|used|added|eff\w*|kg|m|\d+)\b")
_TIME_UNITS = {"h": r"h|hrs?|hours?|horas?|heures?", "weeks": r"w|wks?|weeks?", "months": r"months?"}
TIME_WORD = re.compile(rf"{'|'.join(_TIME_UNITS.values())}|{DAYS}|d|j|дня|день|dzień|günlük|天|日")
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_AGE = re.compile(
    rf"(?<![\d.,])({NUMBER.pattern})(?:st|nd|rd|th)?[- _]*({TIME_WORD.pattern})(?![a-zа-я])"
    rf"|\b(?:day|age)[- _]*({NUMBER.pattern})"
)


class Age(NamedTuple):
    """An age that a heading, a caption or the name of a sheet states."""

    value: float
    unit: str


def words_of(name: str) -> str:
    """A name without its punctuation or letter case."""
    return " ".join(re.findall(r"[^\W_]+|[#№]", folded(name)))


def tokens_of(name: str) -> list[str]:
    """Words in the singular, and numbers apart from them: 'fc28 days' gives fc, 28 and day."""
    found = re.findall(rf"{NUMBER.pattern}|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+", folded(name))
    return [token.removesuffix("s") if len(token) > 3 else token for token in found]


def age_in(text: str) -> Age | None:
    """The one age that a text states, as in '28 days', '7d' or 'Day 3'."""
    found = set()
    for each in _AGE.finditer(folded(text)):
        unit = next(
            (unit for unit, words in _TIME_UNITS.items() if re.fullmatch(words, each[2] or "")), "days"
        )
        found.add(Age(float((each[1] or each[3]).replace(",", ".")), unit))
    return found.pop() if len(found) == 1 else None


def head_of(name: str) -> str:
    """The noun that a name is about: ash in 'Rice husk ash content', absorption in 'Absorption of water'."""
    words = _FILLERS.sub("", " ".join(re.findall(r"[^\W\d_]+|\d+", folded(BRACKETED.sub(" ", name)))))
    phrases = [phrase.split() for phrase in re.split(r"\b(?:of|at|after|in|by|for|with)\b", words)]
    return next((phrase[-1] for phrase in phrases if phrase), "")


def names_a_setting(name: str) -> bool:
    """Whether a name is that of an ingredient or a condition. Only curing and the like make a time one."""
    head, words = head_of(name), words_of(BRACKETED.sub(" ", name))
    if head in ("time", "duration", "temp", "temperature"):
        return bool(re.match(rf"{head}\b|(?:cur|mix|exposure|heat|ambient|calcin|immers|soak)", words))
    return bool(_SETTING.fullmatch(head) or WATER_CEMENT.fullmatch(words))
