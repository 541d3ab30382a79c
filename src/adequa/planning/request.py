"""What a user asks for, as typed in a command or a form. Each fault's key is the command's option."""

from typing import Any

from msgspec import Struct

from adequa.errors import InputError, suggestion
from adequa.study.convert import NUMBER

KINDS = {
    "optimal": "An I-optimal design",
    "factorial": "A factorial design",
    "central-composite": "A face-centred central composite design",
    "rotatable": "A rotatable central composite design",
    "box-behnken": "A Box–Behnken design",
    "lattice": "A simplex lattice",
    "centroid": "A simplex centroid design",
}
DEGREES = {"linear": 1, "interactions": 1, "quadratic": 2, "cubic": 3}  # each model's highest power
MOST_MIXES = 200


class Vary(Struct, frozen=True):
    """A quantity that is set for each mix."""

    name: str
    low: str
    high: str
    step: str = ""  # what it can be weighed to


class Request(Struct, frozen=True):
    """A new study. What is left out gets the default that suits the design."""

    name: str
    responses: tuple[str, ...] = ()
    vary: tuple[Vary, ...] = ()
    parts: str = ""  # of a mixture: water,cement,sand
    vertices: tuple[str, ...] = ()  # each as 0.55:1:2
    where: tuple[str, ...] = ()
    kind: str = "optimal"
    model: str = ""
    runs: int | None = None
    repeats: int | None = None
    controls: int | None = None
    specimens: int = 1
    ages: str = ""  # in days: 7,28
    once: tuple[str, ...] = ()  # further responses, with one value for each mix
    alpha: float | None = None
    seed: int = 1


class MoreRequest(Struct, frozen=True):
    """Further mixes for a study that has results."""

    name: str
    more: int
    vary: tuple[Vary, ...] = ()  # in place of the limits so far
    where: tuple[str, ...] = ()
    seed: int = 1


def refusal(key: str, text: str) -> InputError:
    return InputError(f"{key}: {text}", key=key)


def numbers(texts: list[str], key: str) -> list[float]:
    typed = [text.strip().replace("−", "-") for text in texts]
    for text in typed:
        if not NUMBER.fullmatch(text) or abs(float(text)) > 1e12:
            raise refusal(key, f"'{text}' is not a number. Write digits, with a point for decimals.")
    return list(map(float, typed))


def within(count: int | None, low: int, high: int, key: str) -> None:
    if count is not None and not low <= count <= high:
        raise refusal(key, f"{count} is out of range. Give a number from {low} to {high:,}.")


def one_of(word: str, known: dict[str, Any], key: str) -> str:
    if (own := "-".join(word.casefold().replace("–", " ").replace("_", " ").split())) not in known:
        raise refusal(key, f"'{word}' is not known. {suggestion(word, known)}")
    return own


def tidied(name: str) -> str:
    """As a table's heading is read."""
    return " ".join(name.split())
