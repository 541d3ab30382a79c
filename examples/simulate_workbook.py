"""Writes data/cubes-simulated.xlsx: a made-up laterite concrete study, laid out as a laboratory would.

Five components on a {5, 2} simplex lattice give 15 trial mixes, and 15 other blends are the controls.
Run from the project's folder: python examples/simulate_workbook.py
"""

import datetime
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import xlsxwriter

SEED = 28
# Water, cement, sand, laterite and granite, by mass.
VERTICES = np.array(
    [
        [0.45, 1, 1.2, 0.2, 2.4],
        [0.50, 1, 1.9, 0.3, 2.8],
        [0.55, 1, 1.3, 0.9, 3.2],
        [0.60, 1, 1.7, 0.4, 4.6],
        [0.70, 1, 2.0, 0.8, 4.0],
    ]
)


def blends(random):
    corners = np.eye(len(VERTICES))
    lattice = [*corners, *((first + second) / 2 for first, second in combinations(corners, 2))]
    controls = {}
    while len(controls) < len(lattice):
        shares = random.multinomial(5, random.dirichlet(np.full(len(VERTICES), 0.8))) / 5
        if np.count_nonzero(shares) > 1:
            controls[tuple(shares)] = shares
    return np.array(lattice), np.array(list(controls.values()))


def results(mix, random):
    """Three cubes at 7 days, three at 28, and the slump. The strength follows Abrams' law."""
    water, _, sand, laterite, granite = mix
    strength = 112 / 11**water * (1 - 0.12 * laterite) * random.normal(1, 0.012)
    cubes = [strength * share * random.normal(1, 0.025, 3) for share in (0.68, 1)]
    slump = 520 * water - 22 * sand - 48 * laterite - 17 * granite - 105 + random.normal(0, 3)
    return [*np.round(np.concatenate(cubes), 1), round(slump)]


def write(path):
    random = np.random.default_rng(SEED)
    with xlsxwriter.Workbook(path) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # the same bytes each time
        sheet = book.add_worksheet("Cubes")
        head = book.add_format({"bold": True, "align": "center", "valign": "vcenter", "border": 1})
        tenths = book.add_format({"num_format": "0.0"})
        sheet.write("A1", "Laterite concrete: cube strength and slump", book.add_format({"bold": True}))
        sheet.write("A2", "Simulated data. No cube was cast or crushed.")
        for cells, name in {
            "A4:A5": "Mix",
            "B4:B5": "Set",
            "C4:C5": "Mix ratio (water:cement:sand:laterite:granite)",
            "D4:F4": "7 days",
            "G4:I4": "28 days",
            "J4:J5": "Slump",
        }.items():
            sheet.merge_range(cells, name, head)
        sheet.write_row("D5", "ABCABC", head)
        sheet.write_row("A6", ["", "", "", *["MPa"] * 6, "mm"], head)
        sheet.set_column("C:C", 44)
        sheet.set_column("D:I", 8, tenths)
        row = 6
        for prefix, role, shares in zip("NC", ("trial", "control"), blends(random), strict=True):
            for number, mix in enumerate(shares @ VERTICES, 1):
                ratio = ":".join(f"{part:.4g}" for part in mix)
                sheet.write_row(row, 0, [f"{prefix}{number}", role, ratio, *results(mix, random)])
                row += 1


if __name__ == "__main__":
    write(Path(sys.argv[1] if len(sys.argv) > 1 else "data/cubes-simulated.xlsx"))
