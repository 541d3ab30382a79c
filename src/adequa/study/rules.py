"""The rules that tie a study's keys together. Each broken one is named before any data is read."""

import re
from collections.abc import Iterator

from adequa.errors import InputError, listing, suggestion
from adequa.expressions.syntax import columns_in
from adequa.families.forms import MOST_TERMS
from adequa.study.columns import derived_name, file_columns, match_name, model_columns, weight_columns
from adequa.study.convert import NUMBER, KeyFault, KeyPath
from adequa.study.data_source import broken_data_rules
from adequa.study.defaults import NAMES
from adequa.study.sampling import NO_AGE, sampling_of, settings_read
from adequa.study.schema import AlphaRule, ModelSpec, Study

LONGEST_EXPRESSION = 1000
COMMON_KEYS = ("claims", "weights", "batch_effect")


def broken_rules(study: Study, needs_data: bool) -> list[KeyFault]:
    # The later rules read the expressions, so those must be sound first.
    return list(_expressions(study)) or [
        *_study(study, needs_data),
        *(
            (("models", name, *path), text)
            for name, spec in study.models.items()
            for path, text in _model(spec, study)
        ),
    ]


def _expressions(study: Study) -> Iterator[KeyFault]:
    texts: list[tuple[KeyPath, str | None]] = [((key,), text) for key, text in study.conditions.items()]
    texts += [(("derived", name), text) for name, text in study.derived.items()]
    for name, spec in study.models.items():
        texts += [(("models", name, "terms", index), text) for index, text in enumerate(spec.terms or [])]
        texts.append((("models", name, "expression"), spec.expression))
        texts.append((("models", name, "weights"), spec.weights))
    for path, text in texts:
        try:
            if text and len(text) > LONGEST_EXPRESSION:
                yield (
                    path,
                    f"this is longer than {LONGEST_EXPRESSION:,} characters. Split it up with `derived`.",
                )
            elif text is not None:
                file_columns(study, "", *columns_in(text))
        except InputError as error:
            yield path, str(error)


def _study(study: Study, needs_data: bool) -> Iterator[KeyFault]:
    if needs_data and not study.data_source.file:
        yield ("data",), "this key is required. Name the table, such as data/cubes.xlsx."
    for path, text in broken_data_rules(study.data_source, study.measured):
        yield ("data", *path), text
    if not study.response:
        yield ("response",), "this key is required. Name the column of measured results."
    if study.responses:
        yield ("responses",), "one response cannot list further `responses`. Move them up a level."
    if not study.models:
        yield from _columns(ModelSpec("linear"), study)
    for key, names in (
        ("predictors", study.predictors),
        (
            "factors",
            study.predictors + study.factors if len(set(study.predictors)) == len(study.predictors) else [],
        ),
        ("specimens", study.specimens),
        ("ratios", [part for parts in study.ratios.values() for part in parts]),
    ):
        yield from _repeats((key,), names)
    for column, parts in study.ratios.items():
        if len(parts) < 2:
            yield ("ratios", column), "a ratio has at least two parts. Name each one."
    for index, exclusion in enumerate(study.exclude):
        if (exclusion.id is None) == (exclusion.row is None):
            yield ("exclude", index), "give either `id` or `row`."
        elif exclusion.id is not None and not study.id:
            yield ("exclude", index), "excluding by `id` needs the study's `id` column. Add it, or use `row`."
    if study.baseline and any(_depends_on_response(name, study) for name in columns_in(study.baseline)[0]):
        yield ("baseline",), "the plain mix cannot be chosen by its result. Name it by what it is made of."
    if study.extra_trials and len(set(study.extra_trials)) < 2:
        yield ("extra_trials",), "at least two different values are needed to measure the scatter."
    if isinstance(study.alpha, AlphaRule) and study.alpha.min > study.alpha.max:
        yield ("alpha", "min"), "`min` is above `max`. Swap them."
    yield from _sampling(study)
    known = list(study.models or NAMES)
    for key, name in [("primary", study.primary), *(("detail", name) for name in study.detail)]:
        if name is not None and name not in known:
            yield (key,), f"there is no model '{name}'. {suggestion(name, known)}"


def _sampling(study: Study) -> Iterator[KeyFault]:
    settings = list(settings_read(study))
    for name in study.age or []:
        if name != NO_AGE and not match_name(name, settings):
            cure = f"{suggestion(name, settings)} If there is no age, write `age: {NO_AGE}`."
            yield ("age",), f"'{name}' is no predictor or factor, and none is made from it. {cure}"
    if study.once_per_mix and (ages := sampling_of(study).ages):
        yield ("once_per_mix",), f"such a result cannot depend on '{ages[0]}'. Remove one of the two."
    try:
        if study.load_test and study.specimens and "column" in study.load:
            yield ("load", "column"), "the loads are in the `specimens`. Remove this key."
    except InputError as error:
        yield ("load",), str(error)


def _model(spec: ModelSpec, study: Study) -> Iterator[KeyFault]:
    required, optional = spec.definition.required_keys, spec.definition.optional_keys
    plain = ModelSpec(spec.family)
    for key in spec.__struct_fields__:
        if key in required and not getattr(spec, key):
            yield (key,), f"the family '{spec.family}' needs this key. Add it."
        if getattr(spec, key) != getattr(plain, key) and key not in (*required, *optional, *COMMON_KEYS):
            yield (key,), f"the family '{spec.family}' does not take this key. Remove it."
    yield from _repeats(("predictors",), spec.predictors or [])
    yield from _repeats(("terms",), spec.terms or [])
    yield from _repeats(("process",), spec.process or [])
    yield from _columns(spec, study)
    yield from _further_keys(spec, study)
    for key, printed in (spec.claims or {}).items():
        if not NUMBER.fullmatch(re.sub(r"^<\s*", "", printed) if key == "p" else printed):
            yield ("claims", key), f"'{printed}' is not a number. Quote it as printed, such as '0.9901'."
    for parameter in spec.start or {}:
        if spec.expression and parameter not in columns_in(spec.expression)[0]:
            yield ("start", parameter), f"the expression does not use '{parameter}'. Remove it, or use it."


def _further_keys(spec: ModelSpec, study: Study) -> Iterator[KeyFault]:
    allowed = spec.process or [] if spec.is_mixture else model_columns(spec, study)[0]
    for name in spec.log or []:
        if name not in allowed:
            role = "`process` variables" if spec.is_mixture else "predictors"
            yield ("log",), f"'{name}' is none of this model's {role}. {suggestion(name, allowed)}"
    if spec.by_factor and not study.factors:
        yield (
            ("by_factor",),
            "the study has no `factors` to cross the terms with. List them, or remove this key.",
        )
    if spec.grow and (spec.by_factor or not spec.intercept):
        yield ("grow",), "a grown model needs an intercept, and cannot be `by_factor`. Use `prune` instead."
    for name in weight_columns(spec)[0]:
        if _depends_on_response(name, study):
            yield ("weights",), f"'{name}' is not known for a new mix. Write the weights in the predictors."


def _columns(spec: ModelSpec, study: Study) -> Iterator[KeyFault]:
    numbers, labels = model_columns(spec, study)
    k, components = len(numbers), [name for name in numbers if name not in (spec.process or [])]
    q = len(components)
    if spec.definition.start and k != 1:
        yield ("predictors",), f"the family '{spec.family}' takes one predictor, not {k}. Name it here."
    elif spec.is_mixture and q < 2:
        yield ("predictors",), "a mixture needs at least two components. List them."
    elif not numbers and not labels:
        yield ("predictors",), "this key is required. List the columns that explain the response."
    if spec.definition.size(spec, k) > MOST_TERMS:
        key = "degree" if spec.degree else "order" if spec.order else "predictors"
        yield (key,), f"this gives more than {MOST_TERMS:,} terms. Lower it, or use fewer predictors."
    if spec.vertices and {len(spec.vertices), *map(len, spec.vertices)} != {q}:
        yield ("vertices",), f"{q} components need {q} vertices of {q} numbers each: {listing(components)}."
    for name in numbers + labels:
        if _depends_on_response(name, study):
            yield (
                ("predictors",),
                f"'{name}' is, or is computed from, the response. Remove it from the model.",
            )


def _depends_on_response(name: str, study: Study, within: tuple[str, ...] = ()) -> bool:
    if name in study.measured:
        return True
    derived = derived_name(name, study, within)
    inner = columns_in(study.derived[derived])[0] if derived else []
    return any(_depends_on_response(other, study, (*within, derived or "")) for other in inner)


def _repeats(path: KeyPath, names: list[str]) -> Iterator[KeyFault]:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            yield path, f"'{name}' is listed twice. Keep one."
        seen.add(name)
