"""How often the verdict is right, on simulated data whose truth is known. Prints two Markdown tables.

The first is for three predictors and the default candidates; the second for the laboratories.
Exits with 1 if a target is missed by more than
three standard errors of the simulation.
"""

import argparse
import math
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pandas as pd
from laboratories import LABORATORIES, misses, one_table

import adequa
from adequa.records.results import Model

SIZES = (12, 20, 40, 100)
PREDICTORS = ["a", "b", "c"]
# Each truth's shares of the variance: linear, a square, noise.
NOISE, LINE, CURVE = (0, 0, 1), (0.97, 0, 0.03), (0.92, 0.06, 0.02)


def draw(
    random: np.random.Generator, n: int, shares: tuple[float, float, float], normal: bool
) -> pd.DataFrame:
    x = random.normal(size=(n, 3)) if normal else random.uniform(-math.sqrt(3), math.sqrt(3), (n, 3))
    variance_of_square = 2 if normal else 0.8
    parts = [
        x.sum(1) / math.sqrt(3),
        (x[:, 0] ** 2 - 1) / math.sqrt(variance_of_square),
        random.normal(size=n),
    ]
    return pd.DataFrame(x, columns=PREDICTORS).assign(y=40 + 5 * np.sqrt(shares) @ parts)


def by_aicc(models: dict[str, Model]) -> str | None:
    """The usual shortcut: the lowest AICc among the models with a significant F."""
    scores = {name: m.aicc for name, m in models.items() if m.checklist.f and m.aicc is not None}
    return min(scores, key=scores.__getitem__, default=None)


def is_line(models: dict[str, Model], name: str | None) -> bool:
    return name is not None and set(models[name].terms) <= {"intercept", *PREDICTORS}


def one_run(seed: tuple[int, int, int], normal: bool) -> dict[tuple[str, str], float]:
    random, n = np.random.default_rng(seed), seed[1]
    noise, line, curve = (
        adequa.validate(draw(random, n, shares, normal), response="y", predictors=PREDICTORS)
        for shares in (NOISE, LINE, CURVE)
    )
    new = draw(random, 20, LINE, normal)
    straight, recommended = line.predict(new, "linear"), line.predict(new, line.recommended or "linear")
    on_noise, on_line, on_curve = (each.results.models for each in (noise, line, curve))
    return {
        ("Pure noise gets a model", "adequa"): noise.recommended is not None,
        ("Pure noise gets a model", "class alone"): any(
            m.adequacy in ("forecast", "decision") for m in on_noise.values()
        ),
        ("Pure noise gets a model", "lowest AICc"): by_aicc(on_noise) is not None,
        ("A true line gets `forecast`", "adequa"): on_line["linear"].verdict == "forecast",
        ("A true line gets `forecast`", "class alone"): on_line["linear"].adequacy == "forecast",
        ("A true line is the model chosen", "adequa"): is_line(on_line, line.recommended),
        ("A true line is the model chosen", "lowest AICc"): is_line(on_line, by_aicc(on_line)),
        ("A line on a mild curve gets `forecast`", "adequa"): on_curve["linear"].verdict == "forecast",
        ("A line on a mild curve gets `forecast`", "class alone"): on_curve["linear"].adequacy == "forecast",
        ("A line on a mild curve is the model chosen", "adequa"): is_line(on_curve, curve.recommended),
        ("A line on a mild curve is the model chosen", "lowest AICc"): is_line(on_curve, by_aicc(on_curve)),
        ("95% prediction intervals cover", "the true model"): new.y.between(
            straight.low, straight.high
        ).mean(),
        ("95% prediction intervals cover", "the recommended model"): new.y.between(
            recommended.low, recommended.high
        ).mean(),
    }


# The lowest and highest share allowed, and the smallest n that they hold for.
TARGETS = {
    ("Pure noise gets a model", "adequa"): (0, 0.05, 12),
    ("A true line gets `forecast`", "adequa"): (0.95, 1, 12),
    ("A line on a mild curve gets `forecast`", "adequa"): (0, 0.06, 20),
    ("95% prediction intervals cover", "the true model"): (0.95, 0.98, 12),
    ("95% prediction intervals cover", "the recommended model"): (0.93, 0.98, 12),
}


def laboratories(runs: int, seed: int) -> list[str]:
    """Prints their table, and returns the targets that they miss."""
    print(
        "\n| Laboratory | Gets a model | `forecast` | Covered | In the strongest fifth | Width |\n|---|"
        + "--:|" * 5
    )
    missed = []
    with ProcessPoolExecutor() as pool:
        for name in LABORATORIES:
            tables = pd.DataFrame(
                pool.map(partial(one_table, name), range(seed * runs, (seed + 1) * runs), chunksize=25)
            )
            means = tables.mean()
            cells = [
                f"{means[key]:.1%}" if key in means else ""
                for key in ("recommended", "forecast", "covered", "strongest")
            ]
            print(
                "|",
                " | ".join([name, *cells, f"{means['width']:.2f}" if "width" in means else ""]),
                "|",
                flush=True,
            )
            missed += [f"Missed in '{name}': {key}" for key in misses(name, tables)]
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--normal", action="store_true", help="draw normal predictors, not uniform ones")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        runs = {
            n: pd.DataFrame(
                pool.map(
                    partial(one_run, normal=options.normal),
                    [(options.seed, n, run) for run in range(options.runs)],
                    chunksize=25,
                )
            )
            for n in SIZES
        }
    print("| Outcome | By |", " | ".join(f"n = {n}" for n in SIZES), "|\n|---|---|" + "--:|" * len(SIZES))
    for row in runs[SIZES[0]]:
        print("|", " | ".join([*row, *(f"{runs[n][row].mean():.1%}" for n in SIZES)]), "|")
    missed = [
        f"Missed at n = {n}: {row[0]}"
        for row, (low, high, smallest) in TARGETS.items()
        for n in SIZES
        if n >= smallest
        and not low - 3 * runs[n][row].sem() <= runs[n][row].mean() <= high + 3 * runs[n][row].sem()
    ]
    missed += laboratories(options.runs, options.seed)
    print("", *missed or ["Every target is met."], sep="\n")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
