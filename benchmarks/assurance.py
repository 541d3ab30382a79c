"""How often a mix that was chosen with 95% assurance meets its limit: python benchmarks/assurance.py [LABS]

Each simulated laboratory validates the default candidates and asks for the cheapest mix of a strength. The
search favours mixes that the model happens to overrate, so this is a harder test than the intervals' own.
"""

import itertools
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import norm

import adequa


class Scene(NamedTuple):
    mixes: Callable[[np.random.Generator], pd.DataFrame]
    truth: Callable[[Any], Any]
    sd: Callable[[Any], Any]  # of one result, from its true value
    goal: dict[str, Any]
    limit: float
    batch_sd: float = 0.0
    keys: dict[str, Any] | None = None


def scattered(n: int, k: int) -> Callable[[np.random.Generator], pd.DataFrame]:
    return lambda random: pd.DataFrame(random.uniform(0, 1, (n, k)), columns=list("abcdefgh"[:k]))


def lattice(_: np.random.Generator) -> pd.DataFrame:
    shares = [own for own in itertools.product(range(5), repeat=3) if sum(own) == 4]
    return pd.DataFrame(np.array(shares) / 4, columns=list("abc"))


def with_controls(random: np.random.Generator) -> pd.DataFrame:
    """A saturated lattice, and ten control mixes, none of which lacks a component."""
    shares = [own for own in itertools.product(range(3), repeat=4) if sum(own) == 2]
    return pd.DataFrame([*np.array(shares) / 2, *random.dirichlet([3] * 4, 10)], columns=list("abcd"))


def by_age(_: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(itertools.product(range(0, 31, 5), (7, 14, 28, 56)), columns=["a", "age"])


SCHEFFE = {"models": {order: {"family": "scheffe", "order": order} for order in ("linear", "quadratic")}}
SCENES = {
    "plane, 2 predictors": Scene(
        scattered(15, 2), lambda x: 25 + 14 * x.a + 8 * x.b, lambda _: 1.2, {"minimise": "3 * a + 2 * b"}, 33
    ),
    "surface, 3 predictors": Scene(
        scattered(30, 3),
        lambda x: 25 + 20 * x.a - 8 * x.a**2 + 9 * x.b + 6 * x.b * x.c,
        lambda _: 1.2,
        {"minimise": "3 * a + 2 * b + c"},
        36,
    ),
    "6 predictors, all as cheap": Scene(
        scattered(40, 6),
        lambda x: 20 + 6 * (x.a + x.b + x.c + x.d + x.e + x.f),
        lambda _: 1.2,
        {"minimise": "a + b + c + d + e + f"},
        36,
    ),
    "scatter that grows": Scene(
        scattered(40, 2),
        lambda x: 15 + 30 * x.a + 15 * x.b,
        lambda y: 0.05 * y,
        {"minimise": "2 * a + b"},
        42,
    ),
    "mixture": Scene(
        lattice,
        lambda x: 40 * x.a + 28 * x.b + 20 * x.c + 16 * x.a * x.c,
        lambda _: 0.8,
        {"minimise": "3 * a + 2 * b + c"},
        31,
        keys=SCHEFFE,
    ),
    "lattice with control mixes": Scene(
        with_controls,
        lambda x: 40 * x.a + 33 * x.b + 26 * x.c + 17 * x.d + 12 * x.a * x.c,
        lambda _: 0.7,
        {"minimise": "4 * a + 3 * b + 2 * c + d"},
        30,
        keys=SCHEFFE | {"control": "a * b * c * d > 0"},
    ),
    "replacement by age, with batches": Scene(
        by_age,
        lambda x: 12 + 7 * np.log(x.age) + 0.3 * x.a - 0.025 * x.a**2,
        lambda _: 0.7,
        {"maximise": "a", "at": {"age": 28}},
        28,
        batch_sd=0.8,
    ),
}


def chances(name: str, labs: int) -> list[float]:
    """For each laboratory that gets a mix, the true chance that a new batch of it meets the limit."""
    scene, found = SCENES[name], []
    for lab in range(labs):
        random = np.random.default_rng([lab, list(SCENES).index(name)])
        mixes = scene.mixes(random)
        truth = scene.truth(mixes)
        batches = random.normal(0, scene.batch_sd, len(mixes))[mixes.a.factorize()[0]]
        results = mixes.assign(y=truth + batches + scene.sd(truth) * random.normal(size=len(mixes)))
        goals = {"g": scene.goal | {"subject_to": [f"y >= {scene.limit}"]}}
        keys = {"response": "y", "predictors": list(mixes), "goals": goals, **(scene.keys or {})}
        if (answer := adequa.validate(results, **keys).goals["g"]).status == "found":
            true = scene.truth(pd.Series(answer.setting))
            found.append(norm.sf(scene.limit, true, np.hypot(scene.sd(true), scene.batch_sd)))
    return found


if __name__ == "__main__":
    print("| Laboratory | Mixes chosen | Meet the limit |\n|---|---|---|")
    for scene_name in SCENES:
        each = chances(scene_name, int(sys.argv[1]) if len(sys.argv) > 1 else 200)
        print(
            f"| {scene_name} | {len(each)} | {np.mean(each):.1%} ± {np.std(each) / len(each) ** 0.5:.1%} |",
            flush=True,
        )
