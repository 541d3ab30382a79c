"""Simulated tables for the speed benchmark. Each gives a frame and the study keys that suit it."""

from typing import Any

import numpy as np
import pandas as pd

Table = tuple[pd.DataFrame, dict[str, Any]]
BASELINE_MODELS = {family: {"family": family} for family in ("linear", "interactions", "quadratic")}


def as_the_baselines(frame: pd.DataFrame, response: str) -> Table:
    """The baselines' three candidates, with every other column a predictor."""
    predictors = [name for name in frame if name != response]
    keys = {"response": response, "predictors": predictors, "replicates": "independent"}
    return frame, {**keys, "models": BASELINE_MODELS}


def surface(rows: int, predictors: int = 8, seed: int = 1) -> Table:
    random = np.random.default_rng(seed)
    x = random.uniform(10, 100, (rows, predictors)).round(2)
    y = 20 + x @ random.normal(0, 0.3, predictors) + 0.004 * x[:, 0] * x[:, 1] + 0.003 * x[:, 2] ** 2
    frame = pd.DataFrame(x, columns=[f"x{number}" for number in range(1, predictors + 1)])
    return as_the_baselines(frame.assign(y=(y + random.normal(0, 3, rows)).round(2)), "y")


def pruning(rows: int) -> Table:
    frame, keys = surface(rows, seed=2)
    return frame, {**keys, "models": {"pruned": {"family": "quadratic", "prune": True}}}


def curves(rows: int) -> Table:
    random = np.random.default_rng(3)
    ratio = random.uniform(0.35, 0.8, rows).round(4)
    frame = pd.DataFrame({"wc": ratio, "y": (96 / 7**ratio + random.normal(0, 1.5, rows)).round(2)})
    models = {
        "abrams": {"family": "abrams"},
        "bolomey": {"family": "bolomey"},
        "power": {"family": "nonlinear", "expression": "a * wc ^ b", "start": {"a": 20, "b": -1}},
    }
    return frame, {"response": "y", "predictors": ["wc"], "replicates": "independent", "models": models}


def mixtures(rows: int) -> Table:
    random = np.random.default_rng(4)
    shares = random.dirichlet(np.ones(5), rows)
    y = shares @ [20, 35, 28, 40, 15] + 30 * shares[:, 0] * shares[:, 1] + random.normal(0, 1, rows)
    frame = pd.DataFrame(shares.round(5), columns=list("abcde")).assign(y=y.round(2))
    models = {
        order: {"family": "scheffe", "order": order} for order in ("linear", "quadratic", "special_cubic")
    }
    return frame, {"response": "y", "predictors": list("abcde"), "models": models}


def batches(mixes: int) -> Table:
    """Each mix has an error of its own, and is tested at four ages."""
    random, (frame, _) = np.random.default_rng(5), surface(mixes, 3)
    frame = frame.assign(mix=range(mixes)).merge(pd.DataFrame({"age": [3, 7, 28, 90]}), how="cross")
    frame["y"] += 0.1 * frame.age + random.normal(0, 1, len(frame))
    keys = {"response": "y", "predictors": ["x1", "x2", "x3", "age"], "group": "mix"}
    return frame, {**keys, "models": {"linear": {"family": "linear"}}}


def many_predictors() -> Table:
    frame, keys = surface(2000, 40)
    return frame, {key: value for key, value in keys.items() if key != "models"}


def many_levels() -> Table:
    (frame, keys), levels = surface(3000, 3), np.arange(3000) % 600
    frame["y"] += np.random.default_rng(6).normal(0, 2, 600)[levels]
    keys = {key: value for key, value in keys.items() if key != "models"}
    return frame.assign(source=[f"L{level}" for level in levels]), {**keys, "factors": ["source"]}
