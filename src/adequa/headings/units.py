"""Recognises units of measurement in headers, units rows and cells."""

import re
import unicodedata
from functools import lru_cache

BASE = (
    r"[kmμncdMG]?(?:g|m|s|l|L|N|Pa|J|W|V|A|Hz|mol|Ω|S)|(?i:kn|kg)|MN|kNm|Nm|kWh|kgf|tf|[CKFM]|t|h|d|°[CF]?|%|‰|μ?ε"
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
LABEL = re.compile(r"(?!m[2-4])[A-Za-z][0-9]")  # C2 is a cube, and no square coulomb
LONGEST = 30
POUND, INCH, FOOT = 0.45359237, 25.4, 304.8
PSI = POUND * 9.80665 / INCH**2
# The units of one quantity, each as a multiple of the first.
SIZES: list[dict[str, float]] = [
    {"d day tag tage jour día dia сут": 1, "week": 7, "h hr hour ч": 1 / 24, "min minute мин": 1 / 1440,
     "s sec second": 1 / 86400},
    {"kg кг": 1, "g г": 1e-3, "t tonne": 1e3, "lb lbs": POUND, "oz": POUND / 16},
    {"mm мм": 1, "cm см": 10, "m м": 1e3, "μm": 1e-3, "in inch inches": INCH, "ft": FOOT},
    {"MPa N/mm2 МПа": 1, "kPa kN/m2": 1e-3, "GPa kN/mm2": 1e3, "Pa": 1e-6, "psi": PSI, "ksi": 1e3 * PSI,
     "MN/m2": 1, "kgf/cm2 kg/cm2": 0.0980665},
    {"kN KN Kn kn кН": 1, "N Н": 1e-3, "MN": 1e3, "kgf": 9.80665e-3, "tf": 9.80665,
     "lbf": POUND * 9.80665e-3},
    {"mm2": 1, "cm2": 100, "m2": 1e6, "in2": INCH**2},
    {"kg/m3 g/l кг/м3": 1, "g/cm3 t/m3": 1e3, "lb/ft3 pcf": POUND * 1e9 / FOOT**3,
     "lb/yd3": POUND * 1e9 / (3 * FOOT) ** 3},
    {"% percent": 1, "fraction": 100, "‰": 0.1},
]  # fmt: skip


@lru_cache(maxsize=4096)
def is_unit(text: str) -> bool:
    if len(text) > LONGEST or LABEL.fullmatch(text.strip()):
        return False
    return bool(UNIT.fullmatch(unicodedata.normalize("NFKC", text).strip()))


def unbracketed(text: str) -> str:
    """'MPa' for '(MPa)'. Any other text stays as it is."""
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


def conversion(unit: str, into: str) -> float | None:
    """The factor that turns values in one unit into another, or None if none is known."""
    pair = [unit_key("%" if "%" in (unit, into) and "%" in own else own) for own in (unit, into)]
    if pair[0] == pair[1]:
        return 1.0
    for quantity in SIZES:
        sizes = {unit_key(name): size for names, size in quantity.items() for name in names.split()}
        if pair[0] in sizes and pair[1] in sizes:
            return sizes[pair[0]] / sizes[pair[1]]
    return None
