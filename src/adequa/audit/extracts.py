"""The data that a study used, as JSON: in the audit record, and as a bundle's table."""

from pathlib import Path
from typing import Any, get_args

import msgspec
import numpy as np

from adequa.errors import InputError, listing
from adequa.records.table import Extract
from adequa.study.columns import Needs


def encode_extract(extract: Extract) -> bytes:
    """Compact, as a table may be long. A gap is null."""
    return msgspec.json.encode(extract, enc_hook=lambda array: array.tolist())


def decode_extract(text: bytes | msgspec.Raw) -> Extract:
    """Raises ValueError unless the text is a sound extract."""
    extract = msgspec.json.decode(text, type=Extract, dec_hook=_array)
    columns = extract.columns
    arrays = [extract.rows, *columns.numbers.values()]
    labelled = [*columns.labels.values(), *filter(None, [extract.parts])]
    arrays += [labels.codes for labels in labelled]
    arrays += [array for own in extract.origins.values() for array in (own.which, own.rows)]
    if any(len(array) != columns.size for array in arrays):
        raise ValueError("its columns differ in length")
    if any(((own.codes < 0) | (own.codes >= len(own.levels))).any() for own in labelled):
        raise ValueError("a code has no label")
    if any(((own.which < 0) | (own.which >= len(own.columns))).any() for own in extract.origins.values()):
        raise ValueError("a value has no source column")
    return extract


def read_extract(path: Path, needs: Needs) -> Extract:
    """A bundle's table, if it holds all that the study needs."""
    try:
        extract = decode_extract(path.read_bytes())
    except ValueError as error:
        raise InputError(
            f"{path.as_posix()}: this is damaged ({error}). Unpack the bundle again.", key="data.file"
        ) from None
    numbers = [*needs.numbers, *(part for parts in needs.ratios.values() for part in parts)]
    absent = [name for name in numbers if name not in extract.columns.numbers]
    if absent := absent + [name for name in needs.labels if name not in extract.columns.labels]:
        raise InputError(
            f"{path.as_posix()}: a bundle holds only the columns that its study used, and not "
            f"{listing(absent)}. Point `data` at the full table.",
            key="data.file",
        )
    return extract


def _array(kind: Any, values: Any) -> Any:
    (scalar,) = get_args(get_args(kind)[1])  # of ndarray[shape, dtype[scalar]]
    try:
        array = np.array(values, np.int64 if scalar is np.int64 else np.float64)
    except OverflowError as error:
        raise ValueError(error) from None
    if array.ndim != 1:
        raise ValueError("a list of numbers is needed")
    return array
