"""Gathers what a report shows on choosing a mix."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from adequa.errors import InputError
from adequa.goals.answers import Drawing
from adequa.goals.calculator import calculator
from adequa.goals.responses import Modelled
from adequa.goals.worked import worked
from adequa.records.goals import Answer, Mix, Optimum
from adequa.records.guide import Guide

MOST_MAPS = 6


def guide(
    responses: Sequence[Modelled],
    goals: Mapping[str, Answer],
    drawings: Iterable[Drawing],
    optimum: Optimum | None,
    seeks_lowest: bool = False,
) -> Guide:
    """`optimum` is given for a single response, which then gets a worked prediction."""
    maps = list(islice(filter(None, (drawing() for drawing in drawings)), MOST_MAPS))
    mix = _example(goals, optimum, seeks_lowest)
    steps = None
    with suppress(InputError):  # responses that mean different things by one name share no form
        steps = calculator(responses, mix.setting if mix else {})
    example = worked(responses[0], mix) if optimum and mix else None
    return Guide(dict(goals), maps, example, steps, seeks_lowest)


def _example(goals: Mapping[str, Answer], optimum: Optimum | None, seeks_lowest: bool) -> Mix | None:
    """The first goal's mix, or else the middle grade's, or else the optimum."""
    mixes = [own.weighed for own in goals.values()]
    if optimum:
        mixes += [own.mix for own in optimum.grades[len(optimum.grades) // 2 :]]
        main = optimum.extremes[optimum.main]
        mixes.append((main.lowest if seeks_lowest else main.highest).weighed)
    # At the corner of a lattice nearly every term is 0, which shows little.
    return min(filter(None, mixes), key=lambda own: 1.0 in own.pseudo.values(), default=None)
