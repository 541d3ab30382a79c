"""The model families, each defined once: its keys, its terms and its description.

Nothing here needs a measured result, but for a curve's starting values.
"""

from adequa.families import curves, given, mixtures, polynomials
from adequa.families.family import Family

FAMILIES: dict[str, Family] = polynomials.FAMILIES | given.FAMILIES | mixtures.FAMILIES | curves.FAMILIES
