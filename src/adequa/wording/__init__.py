"""The one place where findings become sentences. It decides nothing."""

from collections.abc import Callable
from string import Formatter
from typing import Any, TypeVar

import msgspec

from adequa.errors import listing
from adequa.formatting import number, share, short, with_unit
from adequa.records.findings import Finding
from adequa.wording import advice, checks, claims, controls, fitting, goals, notes, recommendation, verdicts

Record = TypeVar("Record")

# For each code: a template, or a function of the finding's values.
SENTENCES: dict[str, str | Callable[..., str]] = {
    code: sentence
    for module in (advice, checks, claims, controls, fitting, goals, notes, recommendation, verdicts)
    for code, sentence in module.SENTENCES.items()
}
STYLES: dict[str, Callable[..., str]] = {
    "number": number,
    "short": short,
    "share": share,
    "list": listing,
    "unit": lambda unit: with_unit("", unit),
}


class _Template(Formatter):
    """Adds the styles to `str.format`: {x:number.3} is number(x, 3)."""

    def format_field(self, value: Any, format_spec: str) -> str:
        style, _, argument = format_spec.partition(".")
        if style not in STYLES:
            return format(value, format_spec)
        return STYLES[style](value, *[int(argument)] if argument else [])


def say(finding: Finding) -> str:
    """The sentence of one finding. A finding among its values is worded first."""
    sentence = SENTENCES[finding.code]
    values = {name: say(own) if isinstance(own, Finding) else own for name, own in finding.values.items()}
    return _Template().format(sentence, **values) if isinstance(sentence, str) else sentence(**values)


def worded(results: Record) -> Record:
    """The results with each finding replaced by its sentence."""

    def plain(value: Any) -> object:
        return say(value) if isinstance(value, Finding) else value.item()  # or a NumPy number

    return msgspec.convert(msgspec.to_builtins(results, enc_hook=plain), type(results))
