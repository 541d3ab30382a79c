"""Turns typed-in values into the schema's types, and collects every fault with its place.

The expected type decides how text is read, so a column called `no`, `28` or `1.10` stays a name.
"""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cache
from numbers import Real
from typing import Any

from msgspec import inspect

from adequa.errors import listing, suggestion
from adequa.study.schema import Study

KeyPath = tuple[str | int, ...]
KeyFault = tuple[KeyPath, str]

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def convert_keys(keys: object) -> tuple[dict[str, Any], list[KeyFault]]:
    faults: list[KeyFault] = []
    return _convert(keys, _study_type(), (), faults) or {}, faults


@cache
def _study_type() -> inspect.Type:
    return inspect.type_info(Study)


def _convert(value: Any, kind: inspect.Type, path: KeyPath, faults: list[KeyFault], hint: str = "") -> Any:
    match kind:
        case inspect.Metadata():
            return _convert(value, kind.type, path, faults, (kind.extra_json_schema or {})["description"])
        case inspect.UnionType():
            options = [option for option in kind.types if not isinstance(option, inspect.NoneType)]
            if value is None and kind.includes_none:
                return None
            fitting = [option for option in options if _shape_of_type(option) == _shape_of(value)]
            return _convert(value, (fitting or options)[0], path, faults)
        case inspect.StructType() if isinstance(value, Mapping):
            return _struct(value, kind, path, faults)
        case inspect.DictType() if isinstance(value, Mapping):
            return {
                _convert(key, kind.key_type, (*path, str(key)), faults): _convert(
                    item, kind.value_type, (*path, str(key)), faults
                )
                for key, item in value.items()
            }
        case inspect.ListType() if (
            not isinstance(value, Mapping) or _shape_of_type(kind.item_type) == "mapping"
        ):
            items = value if _shape_of(value) == "list" else [value]
            return [_convert(item, kind.item_type, (*path, i), faults) for i, item in enumerate(items)]
    try:
        return _scalar(value, kind, hint)
    except ValueError as error:
        faults.append((path, str(error)))
        return None


def _struct(value: Mapping[Any, Any], kind: inspect.StructType, path: KeyPath, faults: list[KeyFault]) -> Any:
    fields = {field.name: field for field in kind.fields}
    converted = {}
    for key, item in value.items():
        if key not in fields:
            cure = suggestion(str(key), fields)
            if item is None and path:
                cure = f"If it is part of a text with a comma in it, put that text in quotes. {cure}"
            faults.append(((*path, str(key)), f"'{key}' is not a known key. {cure}"))
        elif item is not None:
            converted[key] = _convert(item, fields[key].type, (*path, key), faults)
    faults += [
        (path, f"the key '{name}' is missing. Add it.")
        for name, field in fields.items()
        if field.required and name not in converted
    ]
    return converted


def _scalar(value: Any, kind: inspect.Type, hint: str) -> object:
    if _shape_of_type(kind) == "mapping":
        raise ValueError("keys with values are needed here, written as 'key: value'.")
    if value is None:
        raise ValueError("the value is missing. Add it, or remove the entry.")
    if _shape_of(value) != "single":
        raise ValueError("a single value is needed. Put text with a colon or brackets in quotes.")
    text = str(value).strip()
    match kind:
        case inspect.LiteralType():
            if text.casefold() not in (by_folded := {str(v).casefold(): v for v in kind.values}):
                raise ValueError(f"'{text}' is not allowed. {suggestion(text, map(str, kind.values))}")
            return by_folded[text.casefold()]
        case inspect.BoolType():
            if text.casefold() not in TRUTH:
                raise ValueError(f"'{text}' is neither true nor false. Write one of those.")
            return TRUTH[text.casefold()]
        case inspect.IntType() | inspect.FloatType():
            return _number(value, kind, hint)
        case inspect.StrType(pattern=str(pattern)) if not re.match(pattern, text):
            raise ValueError(f"'{text}' is not allowed. Write {hint}.")
    return text


def _number(value: object, kind: inspect.IntType | inspect.FloatType, hint: str) -> float:
    text = str(value).strip().replace("−", "-")
    advice = f" Write {hint}." if hint else ""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
    else:
        number = float(text) if NUMBER.fullmatch(text) else math.nan
    if not math.isfinite(number):
        raise ValueError(f"'{text}' is not a number.{advice or ' Write digits, with a point for decimals.'}")
    if isinstance(kind, inspect.IntType) and not number.is_integer():
        raise ValueError(f"{text} is not a whole number. Write one.")
    bounds = [
        (f"above {kind.gt}", kind.gt is None or number > kind.gt, kind.gt),
        (f"at least {kind.ge}", kind.ge is None or number >= kind.ge, kind.ge),
        (f"below {kind.lt}", kind.lt is None or number < kind.lt, kind.lt),
    ]
    if not all(met for _, met, _ in bounds):
        allowed = listing([words for words, _, bound in bounds if bound is not None])
        raise ValueError(f"{text} is out of range: it must be {allowed}.{advice}")
    return int(number) if isinstance(kind, inspect.IntType) else number


def _shape_of(value: object) -> str:
    if isinstance(value, Mapping):
        return "mapping"
    return "list" if isinstance(value, Iterable) and not isinstance(value, str) else "single"


def _shape_of_type(kind: inspect.Type) -> str:
    if isinstance(kind, inspect.StructType | inspect.DictType):
        return "mapping"
    return "list" if isinstance(kind, inspect.ListType) else "single"
