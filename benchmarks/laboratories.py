"""Simulated laboratories whose truth is known, and what adequa's defaults make of them."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.stats import norm

import adequa

Random = np.random.Generator


@dataclass(frozen=True)
class Laboratory:
    plan: Callable[[Random], pd.DataFrame]  # the rows that are tested; `mix` numbers those that share a batch
    strength: Callable[[pd.DataFrame], pd.Series]
    asked: Callable[[Random], pd.DataFrame] | None = None  # the new mixes; by default drawn like the plan
    sd: float = 1.0
    cv: float = 0.0  # a further scatter, as a share of the strength
    batch_sd: float = 0.0
    keys: dict = field(default_factory=dict)
    least_forecast: float = 0.0  # the share of tables that must get a model fit for forecasts
    most_forecast: float = 1.0


def mixes(count: int, **ranges: tuple[float, float]) -> Callable[[Random], pd.DataFrame]:
    return lambda random: pd.DataFrame({name: random.uniform(*ends, count) for name, ends in ranges.items()})


def levels(**values: list[float]) -> Callable[[Random], pd.DataFrame]:
    return lambda _: pd.MultiIndex.from_product(values.values(), names=list(values)).to_frame(index=False)


def at_ages(plan: Callable[[Random], pd.DataFrame], *ages: float) -> Callable[[Random], pd.DataFrame]:
    return lambda random: (
        plan(random).reset_index(names="mix").merge(pd.Series(ages, name="age"), how="cross")
    )


def gain(rows: pd.DataFrame) -> pd.Series:
    return np.exp(0.3 * (1 - np.sqrt(28 / rows.age)))


def plane(rows: pd.DataFrame) -> pd.Series:
    return 75 - 95 * rows.wc + 0.04 * rows.cement - 0.2 * rows.ash


def blended(rows: pd.DataFrame) -> pd.Series:
    return plane(rows) - 0.025 * (rows.ash - 15) ** 2 + 1.5 * (rows.wc - 0.5) * (rows.ash - 15)


def lattice(random: Random) -> pd.DataFrame:
    shares = np.vstack([np.eye(3), (1 - np.eye(3)) / 2, random.dirichlet([2, 2, 2], 8)])
    return pd.DataFrame(shares, columns=["p", "q", "r"]).assign(check=[0] * 6 + [1] * 8)


CONCRETE = {"wc": (0.35, 0.65), "cement": (280, 450), "ash": (0, 30)}
IDLE = {"sand": (600, 800), "mixing": (2, 6), "stone": (900, 1200)}
LABORATORIES = {
    "Noise, 10 mixes at four ages": Laboratory(
        at_ages(mixes(10, wc=(0.35, 0.65), ash=(0, 30)), 3, 7, 28, 56),
        lambda rows: 35 + 0 * rows.wc,
        batch_sd=2,
        most_forecast=0.01,
    ),
    "A plane, 15 mixes": Laboratory(mixes(15, **CONCRETE), plane, sd=1.3, least_forecast=0.9),
    "A surface in 3 of 6 predictors, 30 mixes": Laboratory(
        mixes(30, **CONCRETE, **IDLE), blended, least_forecast=0.85
    ),
    "Tested at 7, 28 and 90 days; asked at 14 and 56": Laboratory(
        at_ages(levels(wc=[0.4, 0.44, 0.48, 0.52, 0.56, 0.6, 0.64]), 7, 28, 90),
        lambda rows: 110 / 9**rows.wc * gain(rows),
        levels(wc=[0.45, 0.5, 0.55], age=[14, 56]),
        least_forecast=0.85,
    ),
    "14 mixes at four ages, with a batch effect": Laboratory(
        at_ages(mixes(14, wc=(0.35, 0.65), sand=(600, 800)), 3, 7, 28, 90),
        lambda rows: 60 - 80 * rows.wc + 7 * np.log(rows.age),
        batch_sd=2,
        least_forecast=0.85,
    ),
    "Six replacement levels at four ages": Laboratory(
        at_ages(levels(ash=[0, 5, 10, 15, 20, 25]), 7, 14, 28, 56),
        lambda rows: (32 + 0.6 * rows.ash - 0.035 * rows.ash**2) * gain(rows),
        levels(ash=[2.5, 7.5, 12.5, 17.5], age=[10, 21, 28, 42]),
        sd=0.6,
        batch_sd=0.7,
        least_forecast=0.6,
    ),
    "Scatter of 6% of the strength, 40 mixes": Laboratory(
        mixes(40, **CONCRETE), plane, sd=0, cv=0.06, least_forecast=0.8
    ),
    "Two cements with different slopes, 20 mixes": Laboratory(
        lambda random: mixes(20, wc=(0.35, 0.65))(random).assign(kind=["CEM I", "CEM III"] * 10),
        lambda rows: 40 - (rows.wc - 0.5) * np.where(rows.kind == "CEM I", 110, 70),
        keys={"factors": ["kind"]},
        least_forecast=0.9,
    ),
    "A saturated lattice with 8 control mixes": Laboratory(
        lattice,
        lambda rows: 20 * rows.p + 42 * rows.q + 30 * rows.r + 18 * rows.p * rows.q,
        sd=0.8,
        keys={"control": "check == 1", "models": {"m": {"family": "scheffe", "order": "quadratic"}}},
        least_forecast=0.85,
    ),
    "A bend too slight to matter, 1,500 mixes": Laboratory(
        mixes(1500, **CONCRETE),
        lambda rows: plane(rows) + 0.0003 * (plane(rows) - 39) ** 3,
        sd=1.5,
        least_forecast=0.9,
    ),
}


def one_table(name: str, seed: int) -> dict[str, float]:
    """Whether a model is recommended and fit for forecasts; if so, how its intervals hold on new mixes."""
    lab, random = LABORATORIES[name], np.random.default_rng([seed, *name.encode()])
    rows = lab.plan(random)
    truth = lab.strength(rows)
    y = random.normal(truth, np.hypot(lab.sd, lab.cv * truth))
    y += random.normal(0, lab.batch_sd, len(rows))[rows.get("mix", rows.index)]
    predictors = [column for column in rows if column not in ("mix", "kind", "check")]
    analysis = adequa.validate(rows.assign(y=y), response="y", predictors=predictors, **lab.keys)
    chosen = analysis.results.models.get(analysis.recommended)
    found = {
        "recommended": float(bool(chosen)),
        "forecast": float(bool(chosen and chosen.verdict == "forecast")),
    }
    if not found["forecast"]:
        return found
    told = analysis.predict(pd.concat([(lab.asked or lab.plan)(random) for _ in range(3)], ignore_index=True))
    told = told[~told.extrapolated]
    truth = lab.strength(told)
    results = norm(truth, np.sqrt(lab.sd**2 + lab.batch_sd**2 + (lab.cv * truth) ** 2))
    covered = pd.Series(results.cdf(told.high) - results.cdf(told.low), told.index)
    return found | {
        "covered": covered.mean(),
        "strongest": covered[truth >= truth.quantile(0.8)].mean(),
        "width": ((told.high - told.low) / (2 * norm.isf(0.025) * results.std())).mean(),
    }


def misses(name: str, tables: pd.DataFrame) -> list[str]:
    """The targets that these tables miss by more than three standard errors."""
    lab = LABORATORIES[name]
    targets = {
        "forecast": (lab.least_forecast, lab.most_forecast),
        "covered": (0.93, 1),
        "strongest": (0.9, 1),
        "width": (0, 2),
    }
    if lab.most_forecast < 1:
        targets = {"forecast": targets["forecast"], "recommended": (0, 0.05)}
    slack = 3 * tables.sem()
    return [
        key
        for key, (low, high) in targets.items()
        if not low - slack[key] <= tables[key].mean() <= high + slack[key]
    ]
