"""The study's goals: each question, its answer in words, and the mixes in one table."""

from collections.abc import Iterator, Mapping

from adequa.errors import listing
from adequa.formatting import number, raised, short
from adequa.records.goals import Answer, Mix
from adequa.report.document import Block, Bullets, Paragraph, Ref, Strong, Text
from adequa.report.sections.mix_tables import MixRow, Terms, written
from adequa.report.view import View
from adequa.study.goal_keys import Goal
from adequa.wording.goals import readable

FOR = "Mix for"
DESIRABILITY = "Derringer and Suich 1980"


def goals(table: str, answers: Mapping[str, Answer], terms: Terms) -> Iterator[Block]:
    """`table` is the label of the table that holds the `goal_rows`."""
    declared = next(iter(terms.views.values())).part.study.goals
    asked = f"The study sets {'one goal' if len(answers) == 1 else f'{len(answers)} goals'}"
    answered = (", answered in ", Ref(table)) if goal_rows(answers) else ()
    yield Paragraph((asked, *answered, "."), "lead-in")
    yield Bullets([_in_words(name, answer, declared[name], terms) for name, answer in answers.items()])


def works_cited(view: View) -> str:
    """By the goals of the report that this view is part of."""
    answers = view.part.joint.goals if view.prefix else view.results.goals
    declared = view.part.study.goals
    return DESIRABILITY * any(own.weighed and declared[name].desirability for name, own in answers.items())


def goal_rows(answers: Mapping[str, Answer]) -> list[MixRow]:
    rows: list[MixRow] = []
    for name, answer in answers.items():
        mixes = [(name, answer.weighed), *((f"{name}, or else", own) for own in answer.alternatives)]
        rows += [
            ({FOR: title}, mix, {}) for title, mix in [*mixes, (f"{name}, not met", answer.nearest)] if mix
        ]
    return rows


def alike(answer: Answer, subject: str) -> Iterator[str]:
    """A sentence on the mixes that are as good."""
    if wide := {name: ends for name, ends in answer.alike.items() if ends[0] < ends[1]}:
        ranges = listing(
            [f"{raised(name)} from {written(low)} to {written(high)}" for name, (low, high) in wide.items()],
            12,
        )
        yield f"Mixes that the data cannot tell from {subject} have about these ranges: {ranges}."


def ways(answer: Answer) -> str:
    """Which way beyond the edge of the data a better mix may lie."""
    return listing([f"{way} {raised(name)}" for name, way in answer.test_next.items()], 12)


def _in_words(name: str, answer: Answer, goal: Goal, terms: Terms) -> Text:
    sentences = [answer.question]
    if answer.weighed:
        sentences += [*_outcome(answer, answer.weighed, goal, terms), *alike(answer, "this mix")]
    if answer.weighed and answer.test_next:
        sentences.append(
            f"This mix lies on the edge of the data, so further tests should try {ways(answer)}."
        )
    return Strong(f"{name}: "), raised(" ".join([*sentences, *answer.notes]))


def _outcome(answer: Answer, mix: Mix, goal: Goal, terms: Terms) -> Iterator[str]:
    if answer.to_try:
        yield "The answer is a mix to try and no forecast, since a model behind it is fit only for decisions."
    if goal.desirability:
        yield f"Its overall desirability ({DESIRABILITY}) is {number(mix.objective, 2)}, out of 1."
    elif mix.objective is not None:
        yield f"For the mix as weighed, {_objective(goal, mix.objective, terms)}."
    if assured := [own for own in answer.limits if own.assured]:
        bounds = listing([f"{readable(own.limit)} (its bound is {number(own.value)})" for own in assured], 30)
        each = " each of" * (len(assured) > 1)
        chance = f"{short(100 * goal.assurance)}%"
        yield f"A new result has a chance of at least {chance} of meeting{each} {bounds}."
    if answer.alternatives:
        yield "Several mixes do so. The first in the table has the narrowest interval."
    for name, (low, high) in answer.inverse.items():
        ends = [
            end_of_data if end is None else number(end, 3)
            for end, end_of_data in ((low, "the lowest value tested"), (high, "the highest value tested"))
        ]
        yield f"A result of that size is consistent with any {name} from {ends[0]} to {ends[1]}."


def _objective(goal: Goal, value: float, terms: Terms) -> str:
    name = readable(goal.maximise or goal.minimise or "it")
    return f"{name} is {terms.views[name].amount(value, 4) if name in terms.views else short(value, 4)}"
