"""The keys under `goals`."""

from typing import Annotated

from msgspec import Meta, Struct

Assurance = Annotated[float, Meta(ge=0.5, lt=1, description="a chance, such as 0.95 for 95%")]


class Wish(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What is wanted of one response: the values, rising, between which its desirability ramps."""

    maximise: list[float] | None = None
    minimise: list[float] | None = None
    target: list[float] | None = None


class Goal(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One question of the kind "which mix?". It has exactly one of the first four keys."""

    maximise: str | None = None
    minimise: str | None = None
    target: dict[str, float] = {}
    desirability: dict[str, Wish] = {}
    subject_to: list[str] = []
    at: dict[str, str] = {}
    assurance: Assurance = 0.95
