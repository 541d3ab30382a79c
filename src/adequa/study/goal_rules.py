"""Reads each goal into the study's own names, and finds its faults before any data is read."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise

from adequa.errors import InputError, suggestion
from adequa.expressions.syntax import (
    COMPARISONS,
    IDENTIFIER,
    Apply,
    Name,
    Node,
    columns_in,
    parse,
    quoted,
    substituted,
    text_comparison,
)
from adequa.expressions.trees import conjuncts, written
from adequa.study.columns import candidate_columns, derived_name, file_columns, match_name
from adequa.study.convert import NUMBER, KeyFault, KeyPath
from adequa.study.goal_keys import Goal, Wish
from adequa.study.rules import LONGEST_EXPRESSION
from adequa.study.schema import Study, StudyFile

KINDS = ("maximise", "minimise", "target", "desirability")
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
MOST_GOALS, MOST_LIMITS = 50, 30


@dataclass(frozen=True)
class Limit:
    """One comparison. A plain number stands on its right."""

    left: str
    sign: str
    right: str

    @classmethod
    def of(cls, node: Node) -> "Limit | None":
        """None unless the tree is a comparison."""
        if not (isinstance(node, Apply) and node.operation in COMPARISONS):
            return None
        sign, (left, right) = node.operation, node.operands
        if isinstance(left, str) or (not isinstance(right, str) and not any(columns_in(written(left)))):
            sign, left, right = MIRRORED.get(sign, sign), right, left
        return cls(written(left, 4), sign, written(right, 4))

    @property
    def text(self) -> str:
        return f"{self.left} {self.sign} {self.right}"


@dataclass(frozen=True)
class Aim:
    """A goal whose names are those of the study. Responses go by their name in the results."""

    name: str
    kind: str
    objective: str  # of `maximise` and `minimise`
    targets: dict[str, float]
    wishes: dict[str, Wish]
    limits: list[Limit]
    at: dict[str, str]
    assurance: float

    @property
    def names(self) -> list[str]:
        """Every response and column that it mentions, but for those under `at`."""
        texts = [*filter(None, [self.objective]), *(limit.text for limit in self.limits)]
        read = (name for text in texts for kind in columns_in(text) for name in kind)
        return list(dict.fromkeys([*self.targets, *self.wishes, *read]))

    def minimises(self, response: str) -> bool:
        if self.kind == "minimise":
            return parse(self.objective) == Name(response)
        return bool(self.wishes.get(response, Wish()).minimise)


def response_name(part: str, study: Study) -> str:
    """Its name under `responses`, or else the study's `response`."""
    return part or study.response


def goal_name(part: str, file: StudyFile) -> str:
    """What a person would call a response in a goal: its own name, unless another has that too."""
    response = file.parts[part].response
    return response if file.titles[part] == response else part


def read_goals(goals: Mapping[str, Goal], parts: Mapping[str, Study]) -> tuple[list[Aim], list[KeyFault]]:
    """The goals, which are only sound if there is no fault."""
    if not goals:
        return [], []
    if len(goals) > MOST_GOALS:
        return [], [(("goals",), f"there are more than {MOST_GOALS} goals. Keep those that you need.")]
    reader = _Reader(parts)
    return [reader.aim(name, goal) for name, goal in goals.items()], reader.faults


class _Reader:
    def __init__(self, parts: Mapping[str, Study]) -> None:
        self.faults: list[KeyFault] = []
        self.studies = list(parts.values())
        columns = [study.response for study in self.studies]
        self.responses = {
            study.response: response_name(part, study)
            for part, study in parts.items()
            if columns.count(study.response) == 1
        } | {part: part for part in parts if part}
        self.numbers: list[str] = []
        self.labels: list[str] = []
        for study in self.studies:
            numbers, labels = candidate_columns(study)
            behind = file_columns(study, "", [*study.predictors, *numbers])
            ratio_parts = [part for own in behind.ratios.values() for part in own]
            self.numbers += [*study.predictors, *numbers]
            self.numbers += [n for n in (*behind.numbers, *ratio_parts) if not match_name(n, self.numbers)]
            self.labels += [*study.factors, *labels]

    def aim(self, name: str, goal: Goal) -> Aim:
        path: KeyPath = ("goals", name)
        kinds = [kind for kind in KINDS if getattr(goal, kind)]
        if len(kinds) != 1:
            self.faults.append(
                (path, "give exactly one of `maximise`, `minimise`, `target` and `desirability`.")
            )
        kind, before = (kinds or KINDS)[0], len(self.faults)
        objective = goal.maximise or goal.minimise
        aim = Aim(
            name,
            kind,
            self._objective(objective, (*path, kind)) if objective else "",
            {self._response(key, (*path, "target", key)): value for key, value in goal.target.items()},
            {
                self._response(key, (*path, "desirability", key)): self._wish(
                    own, (*path, "desirability", key)
                )
                for key, own in goal.desirability.items()
            },
            [
                limit
                for index, text in enumerate(goal.subject_to)
                for limit in self._limits(text, (*path, "subject_to", index))
            ],
            {self._held(key, value, (*path, "at", key)): value for key, value in goal.at.items()},
            goal.assurance,
        )
        if len(self.faults) == before and len(kinds) == 1:
            self.faults += ((path + own, text) for own, text in self._faults_of_the_whole(aim))
        return aim

    def _faults_of_the_whole(self, aim: Aim) -> Iterator[KeyFault]:
        if not set(aim.names) & set(self.responses.values()):
            cure = f"Add a limit such as `subject_to: [{next(iter(self.responses.values()))} >= 30]`."
            yield (aim.kind,), f"this goal names no response, so no model bears on it. {cure}"
        if len(aim.limits) > MOST_LIMITS:
            yield ("subject_to",), f"there are more than {MOST_LIMITS} limits. Keep those that matter."
        given = [
            Limit(quoted(name), "==", str(value).replace("−", "-"))
            for name, value in (aim.targets | aim.at).items()
        ]
        for one, other in combinations(aim.limits[:MOST_LIMITS] + given, 2):
            if one.left == other.left and _exclude_each_other(one, other):
                yield ("subject_to",), f"'{one.text}' and '{other.text}' contradict each other. Change one."

    def _response(self, name: str, path: KeyPath) -> str:
        if not (known := match_name(name, self.responses)):
            self.faults.append((path, f"there is no response '{name}'. {suggestion(name, self.responses)}"))
        return self.responses.get(known or "", name)

    def _held(self, name: str, value: str, path: KeyPath) -> str:
        known = match_name(name, dict.fromkeys(self.numbers + self.labels))
        if known is None:
            cure = suggestion(name, self.numbers + self.labels)
            self.faults.append((path, f"'{name}' is no predictor or factor of this study. {cure}"))
        elif known not in self.labels and not NUMBER.fullmatch(value.replace("−", "-")):
            self.faults.append((path, f"'{value}' is not a number. Write digits, with a point for decimals."))
        return known or name

    def _wish(self, wish: Wish, path: KeyPath) -> Wish:
        given = [(kind, values) for kind in KINDS[:3] if (values := getattr(wish, kind)) is not None]
        if len(given) != 1:
            self.faults.append((path, "give exactly one of `maximise`, `minimise` and `target`."))
        for kind, values in given:
            count, example = (3, "[60, 85, 110]") if kind == "target" else (2, "[35, 55]")
            if len(values) != count or any(low >= high for low, high in pairwise(values)):
                self.faults.append(((*path, kind), f"write {count} rising values, such as {example}."))
        return wish

    def _objective(self, text: str, path: KeyPath) -> str:
        node = self._expression(text, path)
        if isinstance(node, Apply) and node.operation in (*COMPARISONS, "and", "or", "not"):
            self.faults.append((path, f"'{text}' is a condition. Move it under `subject_to`."))
        return "" if node is None else written(node)

    def _limits(self, text: str, path: KeyPath) -> Iterator[Limit]:
        node = self._expression(text, path)
        for part in [] if node is None else conjuncts(node):
            limit = Limit.of(part)
            if limit is None or (limit.sign == "!=" and not text_comparison(part)):
                cure = "Compare with >=, <= or ==, as in Strength >= 30 or 75 <= Slump <= 100."
                self.faults.append((path, f"'{text}' is not a limit. {cure}"))
            else:
                yield limit

    def _expression(self, text: str, path: KeyPath) -> Node | None:
        try:
            if len(text) > LONGEST_EXPRESSION:
                raise InputError(f"this is longer than {LONGEST_EXPRESSION:,} characters. Shorten it.")
            return parse(self._resolved(self._with_backticks(text), ()))
        except InputError as error:
            self.faults.append((path, str(error)))
            return None

    def _with_backticks(self, text: str) -> str:
        """A name with spaces or signs in it needs none in a goal, where all the names are known."""
        derived = [name for study in self.studies for name in study.derived]
        known = [*self.responses, *self.numbers, *self.labels, *derived]
        awkward = [name for name in known if not IDENTIFIER.fullmatch(name) and not NUMBER.fullmatch(name)]
        if not awkward:
            return text
        names = "|".join(map(re.escape, sorted(awkward, key=len, reverse=True)))
        pattern = rf"""(?i)`[^`]*`|(?<![\w.])({names})(?!\w)|'[^']*'|"[^"]*\""""
        return re.sub(pattern, lambda found: quoted(found[1]) if found[1] else found[0], text)

    def _resolved(self, text: str, within: tuple[str, ...]) -> str:
        numbers, labels = columns_in(text)
        spelt = {name: self._number(name, within) for name in numbers}
        for name in labels:
            if not (known := match_name(name, dict.fromkeys(self.labels))):
                raise InputError(f"'{name}' is no factor of this study. {suggestion(name, self.labels)}")
            spelt[name] = quoted(known)
        return substituted(text, spelt)

    def _number(self, name: str, within: tuple[str, ...]) -> str:
        if known := match_name(name, dict.fromkeys([*self.responses, *self.numbers])):
            return written(Name(self.responses.get(known, known)))
        for study in self.studies:
            if derived := derived_name(name, study, within):
                return f"({self._resolved(study.derived[derived], (*within, derived))})"
        if match_name(name, dict.fromkeys(self.labels)):
            raise InputError(
                f"'{name}' is a factor. Compare it with a level in quotes, or put it under `at`."
            )
        cure = suggestion(name, [*self.responses, *self.numbers])
        raise InputError(f"'{name}' is no response or predictor of this study. {cure}")


def _exclude_each_other(one: Limit, other: Limit) -> bool:
    if not (NUMBER.fullmatch(one.right) and NUMBER.fullmatch(other.right)):
        return False
    low = max((float(own.right) for own in (one, other) if own.sign[0] != "<"), default=-math.inf)
    high = min((float(own.right) for own in (one, other) if own.sign[0] != ">"), default=math.inf)
    return low > high or (low == high and bool({one.sign, other.sign} & {"<", ">"}))
