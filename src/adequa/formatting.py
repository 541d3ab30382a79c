"""How numbers are written for people. Decisions are always made on the unrounded values."""

import math
import re

BLANK = "–"
TIE = 1e-6  # of the last digit. So near a half rounds up, as in Excel, whatever the machine's rounding noise.
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
TYPED_POWER = re.compile(r"(?<![^\s/(\[·.])([mcdk]?m|in|ft|yd)\^?([23])(?![^\s/)\]])")
PLAIN_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "−0123456789")


def number(value: float | None, digits: int = 4) -> str:
    """To at least `digits` significant digits; very large and very small values get a power of ten."""
    if value is None or not math.isfinite(value):
        return BLANK
    if value == 0:
        return "0"
    mantissa, exponent = f"{value * (1 + TIE / 10**digits):.{digits - 1}e}".split("e")
    if -4 <= int(exponent) < 8:
        return fixed(value, max(digits - 1 - int(exponent), 0))
    return f"{mantissa.replace('-', '−')}×10{str(int(exponent)).translate(SUPERSCRIPTS)}"


def short(value: float | None, digits: int = 6) -> str:
    """As `number`, without trailing zeros: for values that someone typed."""
    mantissa, times, power = number(value, digits).partition("×")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + times + power


def fixed(value: float | None, decimals: int) -> str:
    if value is None or not math.isfinite(value):
        return BLANK
    grouping = "," if abs(value) >= 10_000 else ""
    return f"{_rounded(value, decimals):z{grouping}.{decimals}f}".replace("-", "−")


def _rounded(value: float, decimals: int) -> float:
    return round(float(value) + math.copysign(TIE / 10**decimals, value), decimals)


def share(value: float | None, decimals: int = 4) -> str:
    """An R² or the like, which never rounds up to a perfect 1."""
    while value is not None and value < 1 and _rounded(value, decimals) == 1 and decimals < 12:
        decimals += 1
    return number(value) if value is not None and value < -1000 else fixed(value, decimals)


def percent(fraction: float | None, digits: int = 3) -> str:
    """A chance, which never rounds to 0% or 100%."""
    if fraction is None:
        return BLANK
    if fraction < 0.0001:
        return "< 0.01%"
    return "> 99.9%" if fraction > 0.999 else f"{short(100 * fraction, digits)}%"


def chance(fraction: float | None) -> str:
    """`percent` for a sentence."""
    return percent(fraction).replace("<", "less than").replace(">", "more than")


def degrees(df: float) -> str:
    """Degrees of freedom, which with a batch effect need not be whole."""
    return str(round(df)) if abs(df - round(df)) < 0.05 or df >= 100 else f"{df:.1f}"


def p_value(p: float | None, level: float | None = None) -> str:
    """Three decimals, or more where three would hide which side of `level` it lies on."""
    if p is None or math.isnan(p):
        return BLANK
    level = level or 0.05
    if p < min(level, 0.001):
        return f"< {short(min(level, 0.001), 2)}"
    if p > 0.999:
        return "> 0.999"
    decimals = 3
    while decimals < 9 and ((shown := _rounded(p, decimals)) in (level, 0) or (shown < level) != (p < level)):
        decimals += 1
    return fixed(p, decimals)


def p_clause(p: float | None, level: float | None = None) -> str:
    """'p = 0.012' or 'p < 0.001'."""
    text = p_value(p, level)
    return f"p {text}" if text[0] in "<>" else f"p = {text}"


def beside_limit(value: float, limit: float, digits: int = 3) -> str:
    """With as many digits as it takes to tell the value from its limit."""
    while digits < 12 and value != limit and number(value, digits) == number(limit, digits):
        digits += 1
    return number(value, digits)


def with_unit(text: str, unit: str | None) -> str:
    return f"{text} {raised(unit)}" if unit else text


def raised(text: str) -> str:
    """N/mm2 and kg/m^3 as N/mm² and kg/m³."""
    return TYPED_POWER.sub(lambda found: found[1] + found[2].translate(SUPERSCRIPTS), text)


def titled(name: str, unit: str | None) -> str:
    """A name with its unit, unless it holds that already."""
    name, unit = raised(name), raised(unit or "")
    is_told = not unit or f"({unit})" in name or f"[{unit}]" in name or name.endswith(f" {unit}")
    return name if is_told else f"{name} ({unit})"
