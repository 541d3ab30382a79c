"""Choosing a mix: the highest and lowest predictions, the goals, the grades, and a worked prediction."""

from collections.abc import Iterator, Mapping
from itertools import groupby, islice

from adequa.errors import listing
from adequa.expressions.syntax import quoted
from adequa.formatting import number, short
from adequa.records.goals import Extremes, Optimum, Setting, Stationary, Tested
from adequa.records.guide import Guide, Worked
from adequa.report.document import Block, Formula, Heading, Paragraph, Ref, Strong, Text
from adequa.report.figures.optimum import optimum_figure
from adequa.report.maths import Atom, Maths, Row
from adequa.report.sections.goals import FOR, alike, goal_rows, goals, ways
from adequa.report.sections.mix_tables import MixRow, Terms
from adequa.report.typeset import as_maths, equation
from adequa.report.view import ModelView, View, lowered
from adequa.study.goal_rules import response_name

LABEL = "choosing"  # the calculator's script looks for it
ROUNDED = "Each mix is rounded as it would be weighed, and its predictions are for the rounded mix."
ELSEWHERE = "The HTML report has a calculator for any other mix."
MOST_GOALS_IN_BRIEF = 4
SHAPES = {
    "peak": "a peak, from which the prediction falls in every direction",
    "trough": "a trough, from which the prediction rises in every direction",
    "saddle": "a saddle, from which the prediction rises one way and falls another",
}


def choosing(view: View) -> Iterator[Block]:
    """For one response."""
    optimum, guide, answers = view.results.optimum, view.part.guide, view.results.goals
    if not (optimum or answers):
        return
    terms = _terms(view)
    yield view.heading(1, "Choosing a mix", LABEL)
    label, rows = view.label("mixes"), goal_rows(answers)
    if optimum:
        yield _extremes(view, optimum, terms)
        rows = [*_extreme_rows(optimum, terms), *rows]
    if answers:
        yield from goals(label, answers, terms)
    if rows:
        has_ages = bool(optimum and optimum.extremes[0].at)
        subjects = ["the highest and lowest predictions" + " at each age tested" * has_ages] * bool(optimum)
        yield _mixes(label, subjects + ["each goal"] * bool(goal_rows(answers)), rows, terms)
    if guide.maps:
        yield optimum_figure(view.label("optimum"), guide, terms.plotted)
    if optimum and optimum.grades:
        yield _grades(view, optimum, terms)
    if guide.worked and view.results.recommended:
        yield from _worked(view.model(view.results.recommended), guide.worked, terms, guide)


def for_all_responses(views: Mapping[str, View]) -> Iterator[Block]:
    guide = next(iter(views.values())).part.joint
    if not guide.goals:
        return
    terms = _joint_terms(views)
    yield Heading(1, "Choosing a mix for the study's goals", LABEL)
    yield Paragraph(
        "Each goal is answered by the recommended model of each response that it names, within the data of "
        f"them all. {ROUNDED}" + f" {ELSEWHERE}" * bool(guide.calculator)
    )
    yield from goals("mixes", guide.goals, terms)
    if rows := goal_rows(guide.goals):
        yield _mixes("mixes", ["each goal"], rows, terms)
    if guide.maps:
        yield optimum_figure("optimum", guide, terms.plotted)


def goals_in_brief(views: Mapping[str, View]) -> Iterator[Block]:
    """For the first page of a report of several responses."""
    answers, terms = next(iter(views.values())).part.joint.goals, _joint_terms(views)
    for name, answer in islice(answers.items(), MOST_GOALS_IN_BRIEF):
        mix = answer.weighed and terms.in_words(answer.weighed.setting)
        found = f"{'try ' * answer.to_try}{mix}" if mix else "no mix was found"
        yield Paragraph((Strong(f"Goal “{name}”: "), f"{found} (", Ref(LABEL), ")."))


def _joint_terms(views: Mapping[str, View]) -> Terms:
    return Terms({response_name(name, view.part.study): view for name, view in views.items()})


def on_page_one(view: View) -> Iterator[tuple[Text, Text]]:
    """The optimum in one line, if it is that of the model which page 1 is about."""
    optimum = view.results.optimum
    if optimum and view.results.recommended == view.results.selection.lead:
        main = optimum.extremes[optimum.main]
        low, high = (view.amount(own.weighed.objective) for own in (main.lowest, main.highest) if own.weighed)
        at = f" at {_terms(view).in_words(main.at)}" * bool(main.at)
        yield "Optimum", (f"Predictions{at} run from {low} to {high}; ", view.ref(LABEL), " gives the mixes.")


def _terms(view: View) -> Terms:
    """A response's own section calls it as the results do."""
    optimum = view.results.optimum
    names = optimum.extremes[0].highest.predicted if optimum else [view.results.response.name]
    return Terms(dict.fromkeys(names, view))


def _mixes(label: str, subjects: list[str], rows: list[MixRow], terms: Terms) -> Block:
    caption = f"The mixes for {' and for '.join(subjects)}"
    note = f"In brackets is the {terms.confidence} prediction interval of one new result."
    note += " “Tested” is the highest or lowest mean that was measured." * any(after for *_, after in rows)
    return terms.table(label, caption, rows, note)


def _extremes(view: View, optimum: Optimum, terms: Terms) -> Block:
    main = optimum.extremes[optimum.main]
    sentences = [
        " gives the optimum: the highest and the lowest prediction of the model "
        f"“{view.results.recommended}” within its data.",
        *["That model is fit only for decisions, so these are mixes to try."] * main.highest.to_try,
        ROUNDED,
        *_about(view, main, optimum.stationary, terms),
    ]
    return Paragraph((view.ref("mixes"), " ".join(sentences)))


def _extreme_rows(optimum: Optimum, terms: Terms) -> Iterator[MixRow]:
    for own in optimum.extremes:
        sides = ("Highest", own.highest, own.highest_tested), ("Lowest", own.lowest, own.lowest_tested)
        for title, answer, tested in sides:
            setting = _setting_of(tested, own)
            which = terms.in_words(setting) if len(setting) == 1 else tested.label
            if answer.weighed:
                yield {FOR: title}, answer.weighed, {"Tested": f"{number(tested.measured, 3)}, {which}"}


def _setting_of(tested: Tested, extremes: Extremes) -> Setting:
    names = [name for name in extremes.highest.setting if name not in extremes.at]
    return {name: tested.setting[name] for name in names if name in tested.setting}


def _about(view: View, main: Extremes, stationary: Stationary | None, terms: Terms) -> Iterator[str]:
    is_low = view.part.guide.seeks_lowest
    sought, tested = ("lowest", main.lowest_tested) if is_low else ("highest", main.highest_tested)
    best = _setting_of(tested, main)
    at = f"At {terms.in_words(main.at)}, the" if main.at else "The"
    had = f", with {terms.in_words(best)}" * bool(best)
    yield f"{at} {sought} result that was measured is {view.amount(tested.measured)}{had}."
    if not is_low:
        yield from alike(main.highest, "the highest")
    # Whether high or low is good is the reader's to say.
    for side, answer, moves in (("highest", main.highest, "rise"), ("lowest", main.lowest, "fall")):
        if answer.test_next:
            yield f"The {side} lies on the edge of the data, and may {moves} further with {ways(answer)}."
    if stationary and stationary.kind == "ridge":
        yield "The quadratic surface is a ridge, so it has no single stationary point."
    elif stationary:
        place = f"at {terms.in_words(_rounded(stationary))}" if stationary.inside else "beyond the data"
        if stationary.along:
            along = listing([terms.titled(name) for name in stationary.along], 30)
            yield f"Along {along} alone, the prediction has a {stationary.kind}, which lies {place}."
        else:
            yield f"The stationary point of the quadratic lies {place}. It is {SHAPES[stationary.kind]}."
    yield from dict.fromkeys([*main.highest.notes, *main.lowest.notes])


def _rounded(stationary: Stationary) -> dict[str, float | str]:
    return {name: float(f"{own:.4g}") for name, own in stationary.setting.items()}


def _grades(view: View, optimum: Optimum, terms: Terms) -> Block:
    rows: list[MixRow] = [
        ({"Grade": short(own.grade)}, own.mix, {"Characteristic strength": number(own.characteristic, 3)})
        for own in optimum.grades
    ]
    to_try = " to try" * optimum.extremes[0].highest.to_try
    note = "95% of new results should reach the characteristic strength. Other mixes may give a grade too."
    return terms.table(view.label("grades"), f"A mix{to_try} for each grade of strength", rows, note)


def _worked(shown: ModelView, worked: Worked, terms: Terms, guide: Guide) -> Iterator[Block]:
    equals, intro = Atom("relation", "="), f"Take {terms.in_words(worked.mix.setting)}."
    yield Paragraph((Strong("A prediction worked out. "), intro), "lead-in")
    for _, run in groupby(worked.helpers, key=lambda own: own[0][0]):
        # Of a run such as X1, X2, ..., only the first is worked out.
        (name, text, value), *others = run
        yield Formula(
            Row((*_right(shown, quoted(name)), equals, *_right(shown, text), equals, *_right(shown, value)))
        )
        if others:
            likewise = [
                f"{lowered(shown.symbols.get(name, name))}\u00a0=\u00a0{value.replace('-', '−')}"
                for name, _, value in others
            ]
            yield Paragraph(f"Likewise, {listing(likewise, 30)}.", "lead-in")
    products = (equals, *_right(shown, worked.products)) if worked.products else ()
    total = as_maths(number(worked.total))
    yield Formula(Row((*equation(shown, worked.expression).items, *products, equals, total)))
    (found,), view, spec = worked.mix.predicted.values(), shown.view, shown.model.spec
    sentences = [f"Undoing the {spec.scale.words} gives {view.amount(found.value, 4)}."] * bool(
        spec.transform
    )
    if found.low is not None and found.high is not None:
        ends = f"{number(found.low)} to {view.amount(found.high, 4)}"
        sentences.append(f"Its {terms.confidence} prediction interval is from {ends}.")
    yield Paragraph(" ".join(sentences + [ELSEWHERE] * bool(guide.calculator)))


def _right(shown: ModelView, expression: str) -> tuple[Maths, ...]:
    """An expression, set as the right side of the model's equation is."""
    items = equation(shown, expression).items
    return items[items.index(Atom("relation", "=")) + 1 :]
