"""Compares two pictures as the eye does: the edge of a line or letter may lie a pixel off."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import maximum_filter, minimum_filter

from adequa.verification.findings import Mismatch

Pixels = NDArray[np.uint8]  # by row, column and colour

REACH = (3, 3, 1)
SHADES = 64  # of 255, by which smoothing can change an edge


def png_mismatch(ours: bytes, again: bytes) -> Mismatch | None:
    """`ours` is a stranger's, and is decoded only if it has the right size."""
    try:
        one, other = (Image.open(io.BytesIO(own), formats=["PNG"]) for own in (ours, again))
        if (one.size, one.mode, one.info.keys()) != (other.size, other.mode, other.info.keys()):
            return Mismatch("is not the picture that the data gives")
        return pixel_mismatch(np.asarray(one), np.asarray(other))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return Mismatch("is no picture")


def pixel_mismatch(ours: Pixels, again: Pixels) -> Mismatch | None:
    """None if each picture has ink only where the other has, or next to it."""
    if not len(rows := np.flatnonzero((ours != again).any(axis=(1, 2)))):
        return None
    band = slice(max(rows[0] - 1, 0), rows[-1] + 2)
    stray = _beyond(ours[band], again[band]) | _beyond(again[band], ours[band])
    if not stray.any():
        return None
    row = band.start + int(stray.any(axis=1).argmax())
    # Another release of Matplotlib moves the labels by more than a pixel.
    return Mismatch(f"does not look as it should, {row / len(ours):.0%} of the way down", innocent=True)


def _beyond(one: Pixels, other: Pixels) -> NDArray[np.bool_]:
    own = one.astype(np.int16)
    darker, lighter = own + SHADES < minimum_filter(other, REACH), own - SHADES > maximum_filter(other, REACH)
    return np.asarray((darker | lighter).any(axis=2))
