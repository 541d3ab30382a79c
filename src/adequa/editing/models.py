"""Changes which models a study tries, and which mixes it looks for."""

from itertools import count

import msgspec

from adequa.editing.columns import keep_named_models
from adequa.editing.keys import Keys
from adequa.expressions.syntax import quoted
from adequa.families import FAMILIES
from adequa.study.defaults import SHAPES
from adequa.study.schema import ModelSpec, Study

GOAL_WORDS = {"maximise": "Highest", "minimise": "Lowest"}
USUAL = ("linear", "interactions", "quadratic", "quadratic-pruned")


def models_on_offer(study: Study) -> dict[str, ModelSpec]:
    """The study's own, and others that suit its predictors. A mixture has no room for polynomials."""
    others = {name: SHAPES[name] for name in USUAL if study.predictors or name == "linear"}
    if len(study.predictors) == 1:
        del others["interactions"]
        others |= {name: ModelSpec(name) for name, family in FAMILIES.items() if family.start}
    if any(spec.is_mixture for spec in study.models.values()) or not study.predictors + study.factors:
        others = {}
    own = study.models
    return own | {name: spec for name, spec in others.items() if name not in own and spec not in own.values()}


def choose_models(keys: Keys, study: Study, names: list[str], primary: str) -> None:
    """With no names, the default candidates are tried."""
    offered, own = models_on_offer(study), keys.get("models", {})
    chosen = {name: own.get(name) or msgspec.to_builtins(offered[name]) for name in offered if name in names}
    keys |= {"models": chosen, "primary": primary}
    if bool(chosen) != bool(own) or chosen:
        keep_named_models(keys, {*study.detail, *study.models} - set(chosen))


def add_goal(declared: Keys, kind: str, subject: str, value: str, limits: list[tuple[str, ...]]) -> None:
    """Each limit is a name, one of >=, <= and =, and a value. `value` is that of a target."""
    goal = {
        kind: {subject: value} if kind == "target" else subject,
        "subject_to": [f"{quoted(name)} {sign} {own}" for name, sign, own in limits if sign != "="],
        "at": {name: own for name, sign, own in limits if sign == "="},
    }
    goals = declared.setdefault("goals", {})
    first = f"{subject} of {value}" if kind == "target" else f"{GOAL_WORDS.get(kind, kind)} {subject}"
    name = next(
        name for number in count(1) if (name := f"{first} ({number})" if number > 1 else first) not in goals
    )
    goals[name] = {key: own for key, own in goal.items() if own}
