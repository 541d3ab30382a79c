"""What earlier releases stored, in tests/formats."""

import json
import tarfile
from pathlib import Path

FORMATS = Path(__file__).with_name("formats")


def unpacked(frozen, folder):
    with tarfile.open(frozen / "reports.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def values_in(text):
    """Each value of a JSON text, with its path."""
    return _leaves(json.loads(text)).items()


def _leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, item in items for place, leaf in _leaves(item, (*path, key)).items()}
