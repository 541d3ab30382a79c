"""The plan that `adequa design` fixed, and each departure from it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from adequa.errors import counted, listing
from adequa.formatting import short
from adequa.report.document import Block, Bullets, Code, Paragraph, Strong, Text
from adequa.report.view import View, cell_text
from adequa.report.vocabulary import described, in_words
from adequa.study.columns import match_name
from adequa.study.sampling import sampling_of
from adequa.study.schema import Plan, Study

# Every key that can change a verdict, but for those that are compared one by one.
KEYS = {
    "alpha": "α",
    "term_alpha": "The α for single terms",
    "diagnostic_alpha": "The α for diagnostics",
    "primary": "The primary model",
    **{key: f"The key {key}" for key in ("specimens", "replicates", "group", "id", "predictors", "factors")},
    **{
        key: f"The key {key}"
        for key in (
            "derived",
            "ratios",
            "where",
            "control",
            "extra_trials",
            "intervals",
            "age",
            "once_per_mix",
            "load",
        )
    },
}
CELL_RULES = ("missing", "blank_is_zero", "below_limit", "words", "percentages", "fill_down", "join", "stack")
MOST_LISTED = 60


def plan(view: View) -> Iterator[Block]:
    """The section "The plan"."""
    if not (planned := view.part.study.plan):
        return
    found = [text for _, text in departures(view, planned)]
    yield view.heading(1, "The plan", "plan")
    yield Paragraph(
        (
            f"{counted(len(planned.mixes), 'mix was', 'mixes were')} planned, with α = "
            f"{_shown(planned.analysis.alpha)}, the models and the criteria. That plan has the fingerprint ",
            Code(planned.fingerprint),
            f". This analysis departs from it in {counted(len(found), 'way')}:"
            if found
            else ". This analysis follows it, with no departure.",
        ),
        "lead-in" if found else "body",
    )
    if found:
        yield Bullets(list[Text](found))
    yield Paragraph(
        "If someone has kept a protocol with this fingerprint since before the tests, the plan was fixed by "
        "then. The fingerprint alone shows neither when the plan was made, nor that it was the only one, "
        "nor that the mixes were cast and measured as the table says."
        + " A departure may have been chosen with the results in view, and α does not allow for that."
        * bool(found)
    )


def plan_fact(view: View) -> Iterator[tuple[Text, Text]]:
    """For page 1."""
    if planned := view.part.study.plan:
        topics = [topic for topic, _ in departures(view, planned)]
        outcome = Strong(f"{counted(len(topics), 'departure')}") if topics else "no departure"
        about = f" ({', '.join(dict.fromkeys(topics))})" * bool(topics)
        yield "Plan", (Code(planned.fingerprint), ", with ", outcome, f"{about}. See ", view.ref("plan"), ".")


def departures(view: View, planned: Plan) -> Iterator[tuple[str, str]]:
    """Each with its topic."""
    study, each = view.part.study, _planned_studies(planned)
    for part, own in each.items():
        if own.response != study.response and f"responses.{part}" not in view.declared:
            yield "responses", f"The planned response {own.response} is not analysed under its name."
    before = next((own for own in each.values() if own.response == study.response), None)
    if before is None:
        yield "responses", f"The response {study.response} was not planned."
        before = next(iter(each.values()))
    yield from _changed_keys(before, study)
    for rows in study.exclude:
        yield "exclusions", f"{rows.id or f'Row {rows.row}'} is excluded: {rows.reason.rstrip('.')}."
    yield from (("mixes", text) for text in _changed_mixes(view, planned, before))


def _planned_studies(planned: Plan) -> dict[str, Study]:
    shared, unset = planned.analysis, msgspec.structs.asdict(Study())
    return {
        part: msgspec.structs.replace(
            shared, **{key: getattr(own, key) for key, value in unset.items() if getattr(own, key) != value}
        )
        for part, own in (shared.responses or {"": Study()}).items()
    }


def _changed_keys(before: Study, after: Study) -> Iterator[tuple[str, str]]:
    for old, new, keys in (
        (before, after, KEYS),
        (
            before.criteria,
            after.criteria,
            {k: f"The criterion {k}" for k in after.criteria.__struct_fields__},
        ),
        (before.data_source, after.data_source, {key: f"The key data.{key}" for key in CELL_RULES}),
    ):
        for key, title in keys.items():
            if (was := getattr(old, key)) != (now := getattr(new, key)):
                topic = "α" if "alpha" in key else "criteria" if old is before.criteria else "analysis"
                yield topic, f"{title} was planned as {_shown(was)}, and is {_shown(now)}."
    for name in dict.fromkeys([*before.models, *after.models]):
        was, now = before.models.get(name), after.models.get(name)
        if now is None:
            instead = "" if after.models else ": the default candidates are tried instead"
            yield "models", f"The planned model {name} was taken off the list{instead}."
        elif was is None:
            yield "models", f"The model {name}, {described(now)}, was added."
        elif was != now:
            yield "models", f"The model {name} was planned as {_shown(was)}, and is {_shown(now)}."


def _shown(value: Any) -> str:
    match msgspec.to_builtins(value):
        case dict(keys) if keys:
            return "(" + ", ".join(f"{key}: {_shown(own)}" for key, own in keys.items()) + ")"
        case list(items) if items:
            return "[" + ", ".join(map(_shown, items)) + "]"
        case bool(truth):
            return str(truth).lower()
        case float(number) | int(number):
            return short(number, 12)
    return in_words(value) if value else "unset"


def _changed_mixes(view: View, planned: Plan, before: Study) -> Iterator[str]:
    """From the observations that the models were fitted to and tested on, however they came about."""
    dataset = view.part.dataset
    has_ages = len(planned.ages) > 1 and bool(sampling_of(before).ages)
    due = Counter((mix, short(age, 7)) for mix in planned.mixes for age in planned.ages * has_ages)
    due = due or Counter((mix, "") for mix in planned.mixes)
    faults: dict[str, list[tuple[str, str]]] = {}
    changes: dict[str, None] = {}
    for rows in filter(None, (dataset.fitted, dataset.control)):
        if rows.ids is None:
            yield "The mixes cannot be compared with the plan, since the study has no id."
            return
        columns, is_control = rows.columns, rows is dataset.control
        ages = [
            name for name in [*columns.numbers, *columns.labels] if has_ages and name in dataset.sampling.ages
        ]
        counts = np.bincount(rows.measured.owners) if rows.measured else np.ones(rows.n)
        for index, label in enumerate(rows.ids.texts()):
            mix = match_name(label, planned.mixes) or label or rows.row_name(index)
            key = mix, cell_text(columns, ages[-1], index) if ages else ""
            if not due[key]:
                faults.setdefault("Results that were not planned", []).append(key)
                continue
            due[key] -= 1
            if is_control != (mix in planned.controls):
                role = (
                    "Used as controls, but planned for the fit"
                    if is_control
                    else "Fitted, but planned as controls"
                )
                faults.setdefault(role, []).append((mix, ""))
            if counts[index] != (specimens := len(before.specimens) or 1):
                faults.setdefault(
                    f"{counted(int(counts[index]), 'specimen')} in place of {specimens}", []
                ).append(key)
            for name, value in zip(planned.settings, planned.mixes[mix], strict=False):
                if name in columns.numbers and not np.isclose(
                    now := columns.numbers[name][index], value, 1e-9, 0
                ):
                    changes[
                        f"{mix} has {name} {short(now, 12)}, and was planned with {short(value, 12)}."
                    ] = None
    faults["Planned, but with no result in the analysis"] = list(+due)
    for title, keys in faults.items():
        if keys:
            yield f"{title}: {listing(_by_mix(keys, len(planned.ages)), MOST_LISTED)}."
    yield from changes


def _by_mix(keys: list[tuple[str, str]], planned_ages: int) -> list[str]:
    ages: dict[str, list[str]] = {}
    for mix, age in keys:
        ages.setdefault(mix, []).extend(filter(None, [age]))
    return [mix + f" (at {listing(own)} days)" * (0 < len(own) != planned_ages) for mix, own in ages.items()]
