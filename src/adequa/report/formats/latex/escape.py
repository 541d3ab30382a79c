"""Turns any text into LaTeX that prints it, under pdfLaTeX as well as the Unicode engines."""

import re
import unicodedata
from itertools import groupby

from adequa.report.formats.measure import LONGEST_WORD, cut, printable, text_width

# What mathematics has a sign for in every font, each followed by the name of its command.
NAMED_SIGNS = """
    αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma
    τtau υupsilon φvarphi χchi ψpsi ωomega ϕphi ϵepsilon ϑvartheta ℓell
    ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega ∆Delta ŷhat{y} ȳbar{y} Ŷhat{Y} Ȳbar{Y}
    ≤leq ≥geq ≈approx ≠neq ×times ±pm ∓mp ·cdot ⋅cdot ÷div ∞infty √surd ∑Sigma ∏Pi ∂partial ∼sim ≡equiv
    ∝propto →rightarrow ←leftarrow ↔leftrightarrow ↑uparrow ↓downarrow ⇒Rightarrow ∈in ≪ll ≫gg
"""
MATHS = {
    **{entry[0]: "\\" + entry[1:] for entry in NAMED_SIGNS.split()},
    **{"−": "-", "<": "<", ">": ">", "′": "{}'", "″": "{}''"},
}
COMMANDS = {
    **{sign: "\\" + sign for sign in "%_&#$"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # they would be read as part of the command before them
    "`": r"\textasciigrave{}",
    # LaTeX's default fonts lack these, or borrow them from mathematics, which has no typewriter face.
    "\\": r"\adequalatin{\textbackslash}",
    "|": r"\adequalatin{\textbar}",
    "{": r"\adequalatin{\{}",
    "}": r"\adequalatin{\}}",
    "~": r"\adequalatin{\textasciitilde}",
    "^": r"\adequalatin{\textasciicircum}",
    '"': r"\adequalatin{\textquotedbl}",
    "\u00a0": "~",
    "\u2003": r"\hspace*{1em}",
    "\u2009": r"\,",
    "\u202f": r"\,",
    "\u00ad": r"\-",
    "µ": r"\textmu{}",
    "℃": r"\textcelsius{}",
    "№": r"\textnumero{}",
    "⌀": r"\O{}",
    "\u2011": r"\mbox{-}",
    "\u2010": "-",
}
EVERYWHERE = "–—‘’“”…•†‡‰€™°§¶©®£¥¢¡¿ªº¼½¾ßæÆøØœŒłŁı"  # in every font encoding
COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0331"
ACCENTS = dict(zip(COMBINING, "`'^~=u.\"rHvdcb", strict=True))
# Each is a command that picks a font with these letters.
ALPHABETS = {
    "adequalatin": "ðÐþÞđĐŋŊąĄęĘįĮųŲ«»‹›„‚",
    "adequagreek": "".join(map(chr, range(0x3AC, 0x3CF))) + "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩΆΈΉΊΌΎΏΐΪΫ",
    "adequacyrillic": "".join(map(chr, range(0x410, 0x450)))
    + "ЁЂЃЄЅІЇЈЉЊЋЌЎЏёђѓєѕіїјљњћќўџҐґҒғҖҗҚқҢңҮүҰұҲҳҶҷҺһӘәӨөҘҙҠҡҪҫ",
}
KINDS = {
    **{letter: command for command, letters in ALPHABETS.items() for letter in letters},
    **dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵀ", "textsuperscript"),
    **dict.fromkeys("₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₒₓᵢⱼₖₗₘₙₚₛₜ", "textsubscript"),
}
LIGATURE = re.compile(r"([-,'‘’–!?])(?=[-,'‘’])")
OPENING_QUOTE = re.compile(r"(?<![^\s(])'(?=[^']+')")


def escaped(text: str) -> str:
    """Prose. A word too long for a narrow column may be cut."""
    words = OPENING_QUOTE.sub("‘", printable(text)).split(" ")
    return " ".join(_cuttable(word) if text_width(word) > LONGEST_WORD else whole(word) for word in words)


def code(text: str) -> str:
    words = [_cuttable(word) if len(word) > 16 else whole(word) for word in printable(text).split(" ")]
    return r"\texttt{" + re.sub(r"(?<![\\}])'", r"\\textquotesingle{}", " ".join(words)) + "}"


def _cuttable(word: str) -> str:
    parts = re.findall(r"[^/_*-]*[/_*-]+|[^/_*-]+", word)
    return r"\allowbreak{}".join(r"\adequacut{}".join(map(whole, cut(part, 4))) for part in parts)


def whole(text: str) -> str:
    """The text, with no place to break added."""
    parts = []
    for kind, group in groupby(printable(text), KINDS.get):
        letters = "".join(group)
        if kind in ("textsuperscript", "textsubscript"):
            parts.append(f"\\{kind}{{{whole(unicodedata.normalize('NFKC', letters))}}}")
        elif kind and letters not in MATHS:  # a Greek letter on its own is a symbol
            parts.append(f"\\{kind}{{{letters}}}")
        else:
            marked = re.findall(".[\u0300-\u036f]*", letters)
            parts.append(LIGATURE.sub(r"\1\\/", "".join(map(_letter, marked))))
    return "".join(parts)


def _letter(letter: str) -> str:
    """One character, with any accents that follow it."""
    if letter in MATHS:
        return rf"\ensuremath{{{MATHS[letter]}}}"
    if letter in COMMANDS:
        return COMMANDS[letter]
    if letter.isascii() or letter in EVERYWHERE:
        return letter
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if marks and base.isascii() and base.isalpha() and all(mark in ACCENTS for mark in marks):
        marks.sort(key=unicodedata.combining, reverse=True)  # TeX can put an accent only over a bare letter
        base = r"\i" if base == "i" and unicodedata.combining(marks[0]) == 230 else base
        for mark in marks:
            base = rf"\{ACCENTS[mark]}{{{base}}}"
        return base
    if len(letter) > 1:
        return "".join(map(_letter, letter))
    if unicodedata.category(letter) in ("Zs", "Cf"):
        return " " if letter.isspace() else ""
    return rf"\adequaother{{{ord(letter):04X}}}{{{letter}}}"


def spelt(name: str) -> str:
    """A name in the letters that a command may have: 'strength-28d' becomes StrengthTwoEightD."""
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign))
    words = [
        word if word.isascii() and word.isalpha() else unicodedata.name(word, "x").split()[-1].lower()
        for word in re.findall(r"[A-Za-z]+|[^\W_]", bare)
    ]
    return re.sub("[^A-Za-z]", "", "".join(word[0].upper() + word[1:] for word in words)) or "Study"
