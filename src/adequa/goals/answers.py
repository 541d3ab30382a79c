"""Answers one goal of a study."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace as changed
from functools import partial

import numpy as np
from msgspec.structs import replace

from adequa.errors import InputError
from adequa.expressions.syntax import columns_in
from adequa.goals.alike import alike
from adequa.goals.edges import ways_out
from adequa.goals.held import held_values
from adequa.goals.maps import map_of
from adequa.goals.mixes import Objective, exact, mix_of
from adequa.goals.problem import Problem, Survey, overall_desirability
from adequa.goals.recipe import recipe_for
from adequa.goals.responses import Modelled
from adequa.goals.search import STARTS, UNANIMOUS, optimum, seems_possible
from adequa.goals.shortfall import Shortfall, shortfall
from adequa.goals.space import Space, space_for
from adequa.goals.targets import alternatives, inverse_interval
from adequa.goals.trial import Demand, Trial
from adequa.goals.weighing import weighed
from adequa.records.findings import Finding
from adequa.records.goals import Answer, LimitCheck
from adequa.records.guide import Map
from adequa.stats.arrays import Floats, finite
from adequa.study.goal_rules import Aim

CAUTION = 0.5  # set by benchmarks/assurance.py
Drawing = Callable[[], Map | None]  # only a report needs it


@np.errstate(all="ignore")
def answer(aim: Aim, responses: Sequence[Modelled]) -> tuple[Answer, Drawing]:
    """The answer has findings in place of sentences."""
    named = [own for name in aim.names for own in responses if own.name == name]
    columns = [name for name in (*aim.names, *aim.at) if name not in {own.name for own in responses}]
    labels = [name for name in columns if any(name in own.dataset.fitted.columns.labels for own in responses)]
    numbers = [name for name in columns if name not in labels]
    try:
        recipe = recipe_for(responses, [own for own in responses if own.has_equation], numbers, labels)
    except InputError as error:
        raise error.under(f"goals.{aim.name}") from None
    held, question = held_values(aim, recipe, named), Finding("goal.question", aim=aim)
    if lacking := [own for own in named if not own.has_equation]:
        notes = [
            Finding("goal.no_equation" if own.recommended else "goal.no_model", response=own.name)
            for own in lacking
        ]
        return Answer("no_model", question=question, notes=notes), lambda: None
    space = space_for(recipe, named, [name for name in aim.names if name in columns])
    demands = [
        Demand.on(name, "==", float(value)) for name, value in held.items() if not space.can_hold(name)
    ]
    space = space.holding({name: value for name, value in held.items() if space.can_hold(name)})
    demands += [Demand(limit, aim.assurance, _caution(space)) for limit in aim.limits]
    demands += [Demand.on(name, "==", value) for name, value in aim.targets.items()]
    found, drawing = _searched(aim, Survey(space), demands)
    to_try = any(own.model.verdict != "forecast" for own in named)
    return replace(found, question=question, to_try=to_try), drawing


def described(problem: Problem, point: Floats, objective: Objective) -> Answer:
    """An optimum, and the same as it would be weighed."""
    at = exact(problem.space, point)
    mix, rounded = mix_of(at, objective), weighed(problem, at)
    return Answer(
        "found",
        mix.setting,
        mix.objective,
        mix.predicted,
        mix.pseudo,
        to_try=any(own.model.verdict != "forecast" for own in problem.space.responses),
        weighed=mix_of(rounded, objective),
        limits=_checks(problem.demands, rounded),
    )


def _searched(aim: Aim, survey: Survey, demands: list[Demand]) -> tuple[Answer, Drawing]:
    space = survey.space
    objective: Objective = None
    if aim.wishes:
        objective = partial(overall_desirability, aim.wishes)
        problem = Problem(survey, objective, demands, aim.wishes)
    elif aim.targets:
        problem = Problem(survey, partial(_doubt, list(aim.targets)), demands)
    else:
        objective, sign = lambda trial: trial.evaluate(aim.objective), -1 if aim.kind == "maximise" else 1
        problem = Problem(survey, lambda trial: sign * trial.evaluate(aim.objective), demands)
    starts = UNANIMOUS if aim.targets else STARTS  # an interval is slow to work out, and has few hollows
    # A descent that cannot succeed is slow to find that out.
    if (point := optimum(problem, starts) if seems_possible(problem) else None) is None:
        lack = shortfall(survey, [*demands, *_wished(aim, fully=False)])
        if lack.demand is None:  # the sample may have missed a small region
            problem = changed(problem, survey=Survey(space, [] if lack.point is None else [lack.point]))
            point = optimum(problem)
        if point is None:
            return _infeasible(space, lack), lambda: None
    notes = list(_notes(aim, space))
    best = point
    is_fulfilled = aim.wishes and overall_desirability(aim.wishes, Trial.at(space, point))[0] > 1 - 1e-7
    if is_fulfilled:
        # Many mixes may fulfil every wish. The one that is predicted most surely settles the tie.
        surest = Problem(
            Survey(space, [point]), partial(_doubt, list(aim.wishes)), [*demands, *_wished(aim, fully=True)]
        )
        best = point if (surer := optimum(surest, UNANIMOUS)) is None else surer
        notes.append(Finding("goal.fulfilled"))
    found = described(problem, best, objective)
    if aim.targets:
        found = _with_other_hits(found, aim, problem, best)
    elif not is_fulfilled:
        judged = [*aim.wishes, *(columns_in(aim.objective)[0] if aim.objective else [])]
        around = alike(problem, best, [name for name in judged if name in survey.trial.responses])
        found = replace(found, alike=around, test_next=ways_out(problem.space, best))
    shown = objective if aim.wishes else None
    return replace(found, notes=notes), partial(map_of, aim.name, problem, best, shown)


def _caution(space: Space) -> float:
    """A search picks the mixes that a model overrates, the more so the more ways it has to meet a limit."""
    if all(own.study.intervals == "classical" for own in space.responses):
        return 0
    freedom = space.size - bool(space.blend) + len(space.choices)
    return CAUTION * max(freedom - 1, 0) ** 0.5


def _doubt(responses: list[str], trial: Trial) -> Floats:
    return np.sum([trial.doubt(name) for name in responses], axis=0)


def _wished(aim: Aim, fully: bool) -> Iterator[Demand]:
    """What the wishes ask for to be fulfilled, or else to be met at all."""
    for name, wish in aim.wishes.items():
        if wish.target and fully:
            yield Demand.on(name, "==", wish.target[1])
        elif wish.target:
            yield from (Demand.on(name, ">", wish.target[0]), Demand.on(name, "<", wish.target[2]))
        elif wish.maximise:
            yield Demand.on(name, ">", wish.maximise[fully])
        elif wish.minimise:
            yield Demand.on(name, "<", wish.minimise[not fully])


def _with_other_hits(found: Answer, aim: Aim, problem: Problem, best: Floats) -> Answer:
    others = [mix_of(weighed(problem, exact(problem.space, own))) for own in alternatives(problem, best)]
    inverse = {}
    if len(aim.targets) == 1 and (ends := inverse_interval(problem, best, *next(iter(aim.targets.items())))):
        inverse = {next(iter(problem.space.ranges)): ends}
    return replace(found, alternatives=others, inverse=inverse)


def _notes(aim: Aim, space: Space) -> Iterator[Finding]:
    for name in (*space.ranges, *space.choices):
        if name in space.ages and name not in aim.names:
            yield Finding("goal.age_is_free", age=name)
    if space.idle:
        yield Finding("goal.idle", names=space.idle)
    if space.blend and not space.blend.is_fixed:
        yield Finding("goal.total", total=space.blend.level)


def _infeasible(space: Space, lack: Shortfall) -> Answer:
    if lack.demand is None or lack.nearing is None or lack.point is None:
        return Answer("infeasible", notes=[Finding("goal.no_room")])
    nearest = exact(space, lack.point)
    (check,) = _checks([lack.demand], nearest)
    given = [own.limit.text for own in lack.nearing.demands]
    note = Finding(
        "goal.unmet", check=check, side=lack.demand.limit.left, assurance=lack.demand.assurance, given=given
    )
    return Answer("infeasible", limits=[check], nearest=mix_of(weighed(lack.nearing, nearest)), notes=[note])


def _checks(demands: Sequence[Demand], trial: Trial) -> list[LimitCheck]:
    return [
        LimitCheck(own.limit.text, finite(trial.standing(own).value[0]), bool(trial.uncertain_in(own)))
        for own in demands
    ]
