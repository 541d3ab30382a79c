"""Recognises units of measurement in headers, units rows and cells."""

import re
import unicodedata
from functools import lru_cache

BASE = (
    r"[kmμncdMG]?(?:g|m|s|l|L|N|Pa|J|W|V|A|Hz|mol|Ω|S)|kN|KN|Kg|KG|MN|kNm|Nm|kWh|kgf|[CKFM]|t|h|d|°[CF]?|%|‰|μ?ε"
    r"|(?i:mpa|gpa|kpa|psi|ksi|psf|pcf|bar|lbs?|lbf|oz|cwt|ft|in|inch(?:es)?|yd|gal|cc|ppm|rpm|wt|vol|deg|pcs"
    r"|secs?|seconds?|mins?|minutes?|hrs?|hours?|days?|weeks?|months?|years?|tonnes?|tons?|lit(?:re|er)s?"
    r"|degrees?|percent|coulombs?|cycles?|microns?|microstrain|ohms?|kohm|usd|eur|tage?|jours?|d[ií]as?)"
    r"|[$€£₦₹]|[кмсМГ]?(?:г|м|л|Н|Па)|сут|мин|ч"
)
POWERED = rf"(?:{BASE})\.?(?:\^?[-−]?[1-4])?"
# Words may follow a share or a quotient: "% of cement", "oz/cwt binder".
UNIT = re.compile(
    rf"(?:1/)?{POWERED}(?:\s?[/·⋅*. -]\s?{POWERED})*|(?:wt\.?|vol\.?)?\s?%.*|{POWERED}/{POWERED} .*"
)
BRACKETED = re.compile(r"\s*[(\[（]([^()\[\]（）]*)[)\]）]")
LONGEST = 30


@lru_cache(maxsize=4096)
def is_unit(text: str) -> bool:
    return len(text) <= LONGEST and bool(UNIT.fullmatch(unicodedata.normalize("NFKC", text).strip()))


def unbracketed(text: str) -> str:
    return found[1].strip() if (found := BRACKETED.fullmatch(text)) else text


def split_unit(header: str) -> tuple[str, str]:
    """The quantity and the unit in 'Strength (MPa)', 'Strength [MPa]' or 'Strength, MPa'."""
    for found in reversed(list(BRACKETED.finditer(header))):
        if is_unit(found[1]):
            return (header[: found.start()] + header[found.end() :]).strip(), found[1].strip()
    quantity, comma, tail = header.rpartition(", ")
    return (quantity, tail) if comma and len(tail) > 1 and is_unit(tail) else (header, "")


def unit_key(unit: str) -> str:
    """Equal for spellings of one unit, such as kg/m3 and kg/m³, or day and days."""
    text = unicodedata.normalize("NFKC", unit).replace(" ", "").replace("^", "")
    return text.casefold().removesuffix("s") if len(text) > 2 else text
