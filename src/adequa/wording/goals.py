"""What a goal asks, and what stands in its way."""

from adequa.errors import listing
from adequa.formatting import number, short
from adequa.records.goals import LimitCheck
from adequa.study.goal_keys import Wish
from adequa.study.goal_rules import Aim

SIGNS = {">=": "≥", "<=": "≤", "==": "=", "!=": "≠", "*": "×"}


def readable(expression: str) -> str:
    """An expression as it is printed in a sentence."""
    for sign, printed in SIGNS.items():
        expression = expression.replace(f" {sign} ", f" {printed} ")
    return expression.replace("`", "")


def _wish(name: str, wish: Wish) -> str:
    if wish.target:
        low, best, high = map(short, wish.target)
        return f"{name} near {best} (useless below {low} or above {high})"
    low, high = map(short, wish.maximise or wish.minimise or [])
    if wish.maximise:
        return f"high {name} (useless at {low}, fully met at {high})"
    return f"low {name} (useless at {high}, fully met at {low})"


def question(aim: Aim) -> str:
    if aim.targets:
        asked = "gives " + listing([f"{name} = {short(value)}" for name, value in aim.targets.items()], 50)
    elif aim.wishes:
        asked = "best combines " + listing([_wish(name, wish) for name, wish in aim.wishes.items()], 50)
    else:
        asked = f"gives the {'highest' if aim.kind == 'maximise' else 'lowest'} {readable(aim.objective)}"
    at = listing([f"{name} = {value}" for name, value in aim.at.items()], 50)
    limits = listing([readable(limit.text) for limit in aim.limits], 50)
    return f"Which mix {asked}" + f" at {at}" * bool(at) + f", with {limits}" * bool(limits) + "?"


def _unmet(check: LimitCheck, side: str, assurance: float, given: list[str]) -> str:
    surely = f" with {short(100 * assurance)}% assurance" * check.assured
    together = f" together with {listing([readable(own) for own in given], 50)}" * bool(given)
    text = f"No mix within the data meets {readable(check.limit)}{surely}{together}."
    if check.value is None:
        return text
    nearest = "can be assured" if check.assured else "a mix comes"
    return f"{text} The nearest that {nearest} is {readable(side)} = {number(check.value)}."


def _idle(names: list[str]) -> str:
    verb = "is" if len(names) == 1 else "are"
    return f"The model does not depend on {listing(names)}, which {verb} given as is usual for such a mix."


SENTENCES = {
    "goal.question": question,
    "goal.no_model": "No model of {response} is recommended, so this goal has no answer.",
    "goal.no_equation": (
        "The recommended model of {response} is a column of predictions without an equation, so it cannot "
        "be searched."
    ),
    "goal.unmet": _unmet,
    "goal.no_room": (
        "No setting lies within the data of every response that this goal names, at the values that it "
        "holds. Change `at`, or test such mixes."
    ),
    "goal.fulfilled": "Every wish is met in full. Of the mixes that do so, this has the narrowest intervals.",
    "goal.age_is_free": "The search was free to choose {age}. To ask about one age, give it under `at`.",
    "goal.negative": (
        "The lowest prediction is below zero, although no result was. The model is not to be believed near "
        "that mix."
    ),
    "goal.idle": _idle,
    "goal.total": "The model knows only proportions, so the mix has the usual total, {total:short.4}.",
}
