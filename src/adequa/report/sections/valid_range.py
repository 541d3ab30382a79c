"""Where a model holds, in real mixes. It is the rule by which `predict` and the tables flag a mix."""

import math

import numpy as np

from adequa.errors import listing
from adequa.formatting import number, short
from adequa.report.view import ModelView
from adequa.report.vocabulary import in_words
from adequa.study.columns import derived_name


def valid_range(shown: ModelView) -> str:
    """The limits, and then what the limits alone do not say."""
    view, formula, spec = shown.view, shown.model.formula, shown.model.spec
    if spec.is_mixture:
        ranges = [_blends(shown), *(_range_of(name, shown) for name in spec.process or [])]
    else:
        used = {*(formula.columns if formula else []), *(spec.predictors or [])}
        ranges = [_range_of(name, shown) for name in view.results.predictors if name in used]
    ranges += [f"{name}: {listing(levels)}" for name, levels in view.results.factors.items()]
    if where := view.part.study.where:
        ranges.append(f"only where {in_words(where)}")
    return "; ".join(ranges) + "." + _near_the_data(shown)


def _blends(shown: ModelView) -> str:
    shares, spec = shown.detail.shares, shown.model.spec
    assert shares
    limits = list(zip(shares.fitted.min(1).tolist(), shares.fitted.max(1).tolist(), strict=True))
    if not spec.vertices:
        each = [f"{name} {_percentages(*own)}" for name, own in zip(shares.names, limits, strict=True)]
        return f"As shares of their total: {', '.join(each)}"
    corners = [":".join(map(short, own)) for own in spec.vertices]
    if any(low > 0.005 or high < 0.995 for low, high in limits):
        corners = [f"{corner} ({_percentages(*own)})" for corner, own in zip(corners, limits, strict=True)]
    return f"Blends of the corner mixes {listing(corners, 30)}, as {':'.join(spec.components)}"


def _percentages(low: float, high: float) -> str:
    """Rounded inwards, so that no mix within them is beyond the data."""
    decimals = max(1, 2 - math.floor(math.log10(100 * (high - low) or 1)))
    step = 10.0**decimals
    ends = math.ceil(100 * low * step - 1e-6) / step, math.floor(100 * high * step + 1e-6) / step
    return f"{short(ends[0], 12)} to {short(ends[1], 12)}%"


def _range_of(column: str, shown: ModelView) -> str:
    view, study = shown.view, shown.view.part.study
    quantity, derived = view.results.predictors[column], derived_name(column, study)
    name = f"{column} = {study.derived[derived]}" if derived else column
    low, high = short(quantity.min, 4), view.value(column, quantity.max, 4, named=True)
    values = view.observations.columns.numbers[column]
    if quantity.min == quantity.max:
        return f"{shown.sentence(name)} at {high} only"
    if np.all((values == quantity.min) | (values == quantity.max)):
        return f"{shown.sentence(name)} at {low} or {high} only"
    return f"{shown.sentence(name)} from {low} to {high}"


def _near_the_data(shown: ModelView) -> str:
    if not (setting := shown.detail.uncovered):
        return ""
    components = shown.model.spec.components if shown.model.spec.is_mixture else []
    texts = {name: own if isinstance(own, str) else short(own) for name, own in setting.items()}
    parts = [":".join(texts[name] for name in components)] if components else []
    parts += [f"{shown.sentence(name)} = {text}" for name, text in texts.items() if name not in components]
    example = f" That rules out {', '.join(parts)}, for example." if len(parts) <= 5 else ""
    return (
        " Within these limits, a mix must also be no more remote than those tested (a leverage of at most "
        f"{number(shown.model.max_leverage, 3)}).{example}"
    )
