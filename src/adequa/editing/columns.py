"""Corrects what a study makes of a column: its role, its unit, and what its cells mean."""

from typing import Any

import msgspec

from adequa.editing.keys import Keys
from adequa.editing.reading import ReadColumn, Reading
from adequa.errors import InputError
from adequa.expressions.syntax import quoted, substituted
from adequa.ingest.cells.numbers import any_quantity, is_gap
from adequa.ingest.profile import Column, profile
from adequa.ingest.values.reader import word_key
from adequa.propose.proposal import TITLE
from adequa.propose.roles.ratios import ratio_parts
from adequa.study.columns import folded, model_columns, weight_columns
from adequa.study.roles import Role
from adequa.study.rules import broken_rules
from adequa.study.sampling import NO_AGE
from adequa.study.schema import Study

MEASURED = (Role.RESULT, Role.SPECIMEN)


def give_role(keys: Keys, reading: Reading, name: str, role: Role) -> None:
    """The models follow: one that cannot do without the column is dropped."""
    column, study = reading.column(name), reading.study
    if role == column.role:
        return
    measured = study.measured
    if measured == [name] and role not in MEASURED:
        raise InputError("A study needs a result. Make another column the result first.")
    if column.role is Role.IN_A_FORMULA and role is Role.UNUSED:
        raise InputError("A formula in the study file reads this column. Change it there, in a text editor.")
    if any(own.id for own in study.exclude) and (role is Role.LABEL or name == study.id):
        raise InputError(f"Rows are left out by their {study.id}. Put them back before you change the label.")
    gone = [name, *column.aliases, *keys.get("ratios", {}).pop(name, [])]
    for key in ("predictors", "factors", "specimens"):
        keys[key] = _without(keys.get(key, []), gone)
    if role not in (Role.PREDICTOR, Role.FACTOR):
        keys["age"] = _without(keys.get("age", []), gone)
    keys |= {key: None for key in ("id", "group") if keys.get(key) in gone}
    added: list[str] = []
    if role in MEASURED:
        _refuse_unless_measured(column, reading)
        keys["specimens"] = [*_without(measured, gone), name] * (role is Role.SPECIMEN)
        keys["response"] = study.response if role is Role.SPECIMEN else name
        # Another result is no load, and further specimens take the place of the one column.
        load = {key: value for key, value in keys.get("load", {}).items() if key != "column"}
        keys["load"] = load if role is Role.SPECIMEN else None
        if role is Role.SPECIMEN and not study.specimens and study.replicates:
            keys["replicates"] = "specimens"  # the earlier answer was about rows, not about a row's cubes
    elif role is Role.PREDICTOR:
        added = _as_predictors(keys, column, reading)
        keys["predictors"] += added
    elif role is Role.FACTOR:
        keys["factors"].append(name)
    elif role is Role.GROUP:
        keys |= {"group": name, "id": keys.get("id") or name}
    elif role is Role.LABEL:
        keys["id"] = name
    if study.predictors + study.factors and not keys["predictors"] + keys["factors"]:
        raise InputError("A study needs a predictor or a factor. Give another column that role first.")
    if not column.pieces:
        _forget(keys["data"], name)
    _follow_with_models(keys, study, gone, added)


def _without(names: list[str], gone: list[str]) -> list[str]:
    return [name for name in names if folded(name) not in map(folded, gone)]


def _forget(data: Keys, name: str) -> None:
    data.get("words", {}).pop(name, None)
    data |= {key: _without(data.get(key, []), [name]) for key in ("blank_is_zero", "fill_down")}


def _refuse_unless_measured(column: ReadColumn, reading: Reading) -> None:
    own = [piece for piece in column.pieces if piece.column is not None]
    starts = {(piece.table, piece.column, piece.sheet_rows[0]) for piece in own}
    if not own or len(starts) < len(own) or own[0].table not in [block.table for block in reading.blocks]:
        raise InputError(
            f"The study repeats '{column.name}' on several rows, so as a result each value would count more "
            "than once. Start another study from this workbook, with it as the result."
        )


def _as_predictors(keys: Keys, column: ReadColumn, reading: Reading) -> list[str]:
    """A column of ratios gives one for each part."""
    columns = profile(reading.blocks, reading.study.data_source, lambda table: table.decimal or ".")
    own = next((own for own in columns if own.pieces[:1] == column.pieces[:1]), Column(""))
    if own.parts is None:
        return [column.name]
    parts = [part.name for part in ratio_parts(own, [*reading.columns, *keys["predictors"]])]
    keys.setdefault("ratios", {})[column.name] = parts
    return parts


def _follow_with_models(keys: Keys, study: Study, gone: list[str], added: list[str]) -> None:
    models: dict[str, Any] = keys.get("models", {})
    for name, spec in study.models.items():
        own, reads = models[name], model_columns(spec, study)[0]
        lists = {key: _without(own.pop(key), gone) for key in ("predictors", "process", "log") if key in own}
        if added and spec.is_mixture:  # the blend keeps its components
            lists["process"] = lists.get("process", []) + added
        elif added and spec.definition.start:  # a law keeps its one predictor
            lists["predictors"] = reads
        own |= {key: names for key, names in lists.items() if names or key == "predictors"}
        needed = [*weight_columns(spec)[0], *reads * (spec.definition.kind not in ("polynomial", "mixture"))]
        if _without(needed, gone) != needed:
            del models[name]
    shared = {key: value for key, value in keys.items() if value is not None}
    for path, _ in broken_rules(msgspec.convert(shared, Study), needs_data=False):
        if path[0] == "models":
            models.pop(str(path[1]), None)
    keep_named_models(keys, set(study.models) - set(models))


def keep_named_models(keys: Keys, dropped: set[str]) -> None:
    """`primary` and `detail` cannot name a model that is gone."""
    keys["detail"] = [name for name in keys.get("detail", []) if name not in dropped]
    keys["primary"] = None if keys.get("primary") in dropped else keys.get("primary")


def follow_with_title(keys: Keys) -> None:
    """The title that `init` gave names the result, and must not name an earlier one."""
    if keys.get("title", "").startswith(TITLE):
        keys["title"] = TITLE + keys["response"]


def mark_age(keys: Keys, reading: Reading, name: str, is_age: bool) -> None:
    """Only where the study would take it otherwise."""
    ages = reading.ages
    if is_age != (name in ages):
        keys["age"] = [name] if is_age else _without(ages, [name]) or [NO_AGE]


def name_parts(keys: Keys, column: str, names: list[str]) -> None:
    """Renames the parts of a ratio, also where the models and the conditions name them."""
    old = keys["ratios"][column]
    if len(names) != len(old) or not all(names):
        raise InputError(f"The ratio has {len(old)} parts. Name each one, with a colon between them.")
    new, keys["ratios"][column] = dict(zip(old, names, strict=True)), names
    for own in (keys, *keys.get("models", {}).values()):
        for key in own.keys() & {"predictors", "process", "log"}:
            own[key] = [new.get(name, name) for name in own[key]]
    for key in filter(keys.get, ("control", "baseline", "where") if names != old else ()):
        keys[key] = substituted(keys[key], {name: quoted(own) for name, own in new.items()})


def fill_down(keys: Keys, column: ReadColumn, is_wanted: bool) -> None:
    name = column.name_in(names := keys["data"].get("fill_down", []))
    if is_wanted != column.is_filled_down:
        keys["data"]["fill_down"] = [*names, name] if is_wanted else _without(names, [name])


def give_value(keys: Keys, column: ReadColumn, text: str, typed: str | None) -> None:
    """What a word, a dash or a blank in a column of numbers stands for. None is no value."""
    data, number = keys["data"], None if typed is None else any_quantity(typed)
    if typed is not None and (not number or number.below or number.unit or number.grouped):
        raise InputError(f"'{typed}' is not a plain number. Type digits, with a point for decimals.")
    if not text:
        if number and number.value:
            raise InputError("A blank can only stand for 0. Type any other number into the workbook.")
        name = column.name_in(data.get("blank_is_zero", []))
        data["blank_is_zero"] = _without(data.get("blank_is_zero", []), [name]) + [name] * bool(number)
        return
    name = column.name_in(words := data.setdefault("words", {}))
    own = {word: value for word, value in words.pop(name, {}).items() if word_key(word) != word_key(text)}
    if number:
        own[text] = number.value
    elif not is_gap(text):
        data["missing"] = [*_without(data.get("missing", []), [text]), text]
    words |= {name: own} if own else {}
