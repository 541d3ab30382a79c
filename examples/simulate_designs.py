"""Writes the simulated factorial and lattice tables to data/, and prints the factorial's extra trials."""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(__file__).resolve().parents[1] / "data"
VERTICES = np.array([[0.45, 1, 1.25, 2.5], [0.5, 1, 2.5, 3], [0.5, 1, 1.75, 4.5], [0.7, 1, 2.5, 4.5]])


def factorial(random: np.random.Generator) -> None:
    """A 2³ design in which water/cement and curing matter, and mixing time does not."""

    def strength(wc: float, temperature: float) -> float:
        return round(38 - 85 * (wc - 0.5) + 0.22 * (temperature - 25) + random.normal(0, 0.6), 1)

    runs = list(product((0.45, 0.55), (15, 35), (2, 6)))
    rows = [
        (f"R{i + 1}", *runs[run], strength(*runs[run][:2])) for i, run in enumerate(random.permutation(8))
    ]
    columns = ["Run", "w/c", "Curing (°C)", "Mixing (min)", "Strength (MPa)"]
    pd.DataFrame(rows, columns=columns).to_csv(
        DATA / "factorial-simulated.csv", index=False, lineterminator="\n"
    )
    print("extra_trials:", [strength(0.5, 25) for _ in range(5)])


def lattice(random: np.random.Generator) -> None:
    """A {4, 2} simplex lattice and ten control mixes, with three cubes from each batch."""
    corners = np.eye(4)
    trial = [*corners, *((corners[i] + corners[j]) / 2 for i, j in combinations(range(4), 2))]
    control = [np.array(shares) / 10 for shares in (
        (4, 2, 2, 2), (2, 4, 2, 2), (2, 2, 4, 2), (2, 2, 2, 4), (6, 2, 2, 0),
        (0, 6, 2, 2), (2, 0, 6, 2), (2, 2, 0, 6), (4, 4, 0, 2), (2, 0, 4, 4),
    )]  # fmt: skip
    rows = []
    for kind, blends in (("trial", trial), ("control", control)):
        for number, x in enumerate(blends, 1):
            batch = x @ [39, 33, 26, 17] + 11 * x[0] * x[2] - 8 * x[1] * x[3] + random.normal(0, 0.35)
            ratio = ":".join(f"{part:g}" for part in np.round(x @ VERTICES, 4))
            rows.append(
                (f"{kind[0].upper()}{number}", kind, ratio, *np.round(batch + random.normal(0, 0.5, 3), 2))
            )
    columns = ["Mix", "Set", "Mix ratio", "Cube 1", "Cube 2", "Cube 3"]
    pd.DataFrame(rows, columns=columns).to_csv(
        DATA / "lattice-simulated.csv", index=False, lineterminator="\n"
    )


if __name__ == "__main__":
    factorial(np.random.default_rng(1))
    lattice(np.random.default_rng(2))
