"""Writes two made-up theses as their students would have typed them, into data/.

lattice-sheets-simulated.xlsx has a {5, 2} lattice on one sheet and its cubes on another.
replacement-simulated.xlsx has six levels of rice husk ash by four ages.
Run from the project's folder: python examples/simulate_theses.py
"""

import datetime
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

import numpy as np
import xlsxwriter

SIMULATED = "Simulated data. No cube was cast or crushed."
# Water, cement, palm bunch ash, sand and granite. Cement and ash make one part of binder.
VERTICES = np.array(
    [
        [0.48, 0.95, 0.05, 1.5, 3.0],
        [0.54, 0.90, 0.10, 2.2, 3.2],
        [0.52, 0.80, 0.20, 1.4, 2.6],
        [0.62, 0.85, 0.15, 1.8, 4.4],
        [0.66, 0.95, 0.05, 1.6, 3.4],
    ]
)
CUBE_FACE = 150 * 150  # mm²
REPLACEMENTS = (0, 5, 10, 15, 20, 25)
AGES = (7, 14, 28, 56)


@contextmanager
def workbook(path):
    with xlsxwriter.Workbook(path) as book:
        book.set_properties({"created": datetime.datetime(2026, 1, 1), "comments": SIMULATED})
        yield book, book.add_format({"bold": True, "align": "center", "valign": "vcenter", "text_wrap": True})


def lattice_points(random):
    """The name and the pseudo components of 15 trial mixes and 12 control mixes."""
    corners = np.eye(len(VERTICES))
    points = {f"N{one + 1}": corners[one] for one in range(len(corners))}
    for one, other in combinations(range(len(corners)), 2):
        points[f"N{one + 1}{other + 1}"] = (corners[one] + corners[other]) / 2
    controls = {}
    while len(controls) < 12:
        shares = random.multinomial(10, random.dirichlet(np.ones(len(corners)))) / 10
        if np.count_nonzero(shares) > 2:
            controls[tuple(shares)] = shares
    return points | {f"C{count}": shares for count, shares in enumerate(controls.values(), 1)}


def write_lattice(path):
    random = np.random.default_rng(52)
    points = lattice_points(random)
    with workbook(path) as (book, bold):
        mixes, cubes = book.add_worksheet("Mix ratios"), book.add_worksheet("28 days")
        mixes.write("A1", f"Table 3.2: Pseudo and real components. {SIMULATED}")
        mixes.merge_range("A3:A4", "Point", bold)
        mixes.merge_range("B3:F3", "Pseudo components", bold)
        mixes.merge_range("G3:K3", "Real components", bold)
        mixes.write_row(
            "B4", ["X1", "X2", "X3", "X4", "X5", "Water", "Cement", "Ash", "Sand", "Granite"], bold
        )
        cubes.write("A1", f"Table 4.1: Crushing of 150 mm cubes at 28 days. {SIMULATED}")
        names = ["Point", "Cube", "Mass (kg)", "Load (kN)", "Compressive strength (N/mm2)", "Average"]
        cubes.write_row("A3", names, bold)
        cubes.set_column("C:F", 16)
        row = 4
        for place, (name, shares) in enumerate(points.items()):
            if name == "C1":
                mixes.write(row, 0, "Control points")
                row += 1
            water, _, ash, sand, _ = mix = shares @ VERTICES
            mixes.write_row(row, 0, [name, *shares, *mix.round(3)])
            row += 1
            strength = 105 / 9**water * (1 + 0.6 * ash - 6 * ash**2) * (1.1 - 0.06 * sand)
            loads = np.round(
                strength * random.normal(1, 0.006) * random.normal(1, 0.018, 3) * CUBE_FACE / 1000
            )
            strengths = np.round(1000 * loads / CUBE_FACE, 2)
            top = 3 + 3 * place
            cubes.write(top, 0, name)
            cubes.write(top, 5, round(strengths.mean(), 2))
            for cube, own in enumerate(
                zip("ABC", random.normal(8.15, 0.08, 3).round(2), loads, strengths, strict=True)
            ):
                cubes.write_row(top + cube, 1, own)


def write_replacement(path):
    random = np.random.default_rng(25)
    with workbook(path) as (book, bold):
        sheet = book.add_worksheet("Strength")
        sheet.write("A1", "Table 4.6: Compressive strength of rice husk ash concrete (N/mm2)")
        sheet.write("A2", SIMULATED)
        for column, name in enumerate(["RHA (%)", "Cement (kg/m3)", "RHA (kg/m3)", "Slump (mm)"]):
            sheet.merge_range(3, column, 4, column, name, bold)
        sheet.set_column("A:D", 11)
        for place, age in enumerate(AGES):
            sheet.merge_range(3, 4 + 4 * place, 3, 7 + 4 * place, f"{age} days", bold)
            sheet.write_row(4, 4 + 4 * place, ["Cube 1", "Cube 2", "Cube 3", "Mean"], bold)
        for row, share in enumerate(REPLACEMENTS, 5):
            slump = round(85 - 1.6 * share + random.normal(0, 2))
            sheet.write_row(
                row, 0, [share or "Control", 360 * (100 - share) / 100, 360 * share / 100 or "-", slump]
            )
            batch = random.normal(0, 0.15)
            for place, age in enumerate(AGES):
                # The ash reacts late, so it costs strength at first and adds some in the end.
                gain = np.log(age / 28)
                strength = 31 + 6 * gain + share * (0.28 + 0.09 * gain) - 0.021 * share**2 + batch
                cubes = np.round(strength + random.normal(0, 0.6, 3), 1)
                sheet.write_row(row, 4 + 4 * place, [*cubes, round(cubes.mean(), 2)])


if __name__ == "__main__":
    write_lattice(Path("data/lattice-sheets-simulated.xlsx"))
    write_replacement(Path("data/replacement-simulated.xlsx"))
