"""Writes a simulated Box–Behnken design with three responses to data/."""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(__file__).resolve().parents[1] / "data"
CENTRE, STEP = np.array([0.45, 10, 1.0]), np.array([0.05, 5, 0.4])
CENTRE_RUNS = 5


def coded_runs() -> list[np.ndarray]:
    """The midpoints of the cube's twelve edges, and its centre."""
    axes = np.eye(3)
    edges = [
        a * axes[i] + b * axes[j] for i, j in combinations(range(3), 2) for a, b in product((-1, 1), repeat=2)
    ]
    return edges + [np.zeros(3)] * CENTRE_RUNS


def main(random: np.random.Generator) -> None:
    runs, rows = coded_runs(), []
    for number, index in enumerate(random.permutation(len(runs)), 1):
        a, b, c = runs[index]
        batch = (
            48 - 5.2 * a + 2.6 * b + 0.9 * c - 1.4 * a * b + 1.2 * b * c - 2.3 * b**2 + random.normal(0, 0.5)
        )
        slump = 105 + 31 * a - 17 * b + 24 * c + 8 * a * c - 7 * c**2 + random.normal(0, 3.5)
        absorption = 4.1 + 0.62 * a - 0.41 * b - 0.08 * c + 0.22 * b**2 + random.normal(0, 0.07)
        cubes = np.round(batch + random.normal(0, 0.8, 3), 1)
        setting = np.round(CENTRE + STEP * runs[index], 2)
        rows.append((f"R{number}", *setting, *cubes, 5 * round(slump / 5), round(absorption, 2)))
    columns = ["Run", "w/b ratio", "Metakaolin (%)", "Superplasticiser (%)", "Cube 1", "Cube 2", "Cube 3"]
    pd.DataFrame(rows, columns=[*columns, "Slump (mm)", "Water absorption (%)"]).to_csv(
        DATA / "box-behnken-simulated.csv", index=False, lineterminator="\n"
    )


if __name__ == "__main__":
    main(np.random.default_rng(4))
