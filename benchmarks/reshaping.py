"""Times joins and stacks of growing size, and `init` on small and large tables (Linux and macOS)."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from adequa.ingest.extract import extract_files
from adequa.study.columns import study_needs
from adequa.study.load import study_from_keys

CELLS = (10_000, 100_000, 1_000_000)
AGES = (1, 3, 7, 14, 21, 28, 56, 90)
WORKBOOKS = ("lattice-sheets-simulated.xlsx", "replacement-simulated.xlsx")
LARGE = 100_000  # rows
REPEATS = 3


def write(path, header, rows):
    path.write_text("\n".join(",".join(map(str, row)) for row in [header, *rows]))


def join(folder, cells):
    """Three cubes to a mix, labelled on the first only, and the mixes in another order in a second file."""
    random, count = np.random.default_rng(1), cells // 10
    strengths = random.uniform(20, 50, 3 * count).round(1)
    cubes = [("" if row % 3 else f"M{row // 3}", value) for row, value in enumerate(strengths)]
    write(folder / "cubes.csv", ["Mix", "y"], cubes)
    mixes = [(f"M{mix}", *random.uniform(1, 2, 3).round(2)) for mix in random.permutation(count)]
    write(folder / "mixes.csv", ["Mix", "a", "b", "c"], mixes)
    data = {"file": "cubes.csv", "fill_down": "Mix", "join": {"file": "mixes.csv", "by": "Mix"}}
    return {"data": data, "response": "y", "predictors": ["a", "b", "c"]}


def stack(folder, cells):
    """Two settings and eight ages across the columns."""
    values = np.random.default_rng(1).uniform(20, 50, (cells // 10, 10)).round(1)
    write(folder / "ages.csv", ["a", "b", *(f"{age} days" for age in AGES)], values.tolist())
    parts = {age: {"columns": f"{age} days"} for age in AGES}
    data = {"file": "ages.csv", "stack": {"by": "Age", "into": "y", "parts": parts}}
    return {"data": data, "response": "y", "predictors": ["a", "b", "Age"]}


def reading_time(folder, keys):
    study = study_from_keys("timed", keys).study
    paths = {name: folder / name for name in study.data_source.files}
    start = time.process_time()
    extract_files(paths, [(study.data_source, study_needs(study))])
    return time.process_time() - start


def register(folder):
    """Four ingredients and a label for each mix, tested at four ages."""
    random, count = np.random.default_rng(1), LARGE // 4
    mixes = random.uniform(100, 900, (count, 4)).round(1).tolist()
    rows = [
        (f"M{place}", *mix, age, round(random.uniform(20, 50), 1))
        for place, mix in enumerate(mixes)
        for age in (3, 7, 28, 90)
    ]
    write(
        folder / "register.csv",
        ["Mix", "Cement", "Water", "Sand", "Gravel", "Age", "Compressive strength"],
        rows,
    )
    pd.read_csv(folder / "register.csv").to_excel(folder / "register.xlsx", index=False)
    return [folder / "register.csv", folder / "register.xlsx"]


def init_time(table):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        options = ["--response", "Compressive strength", "--directory", folder]
        subprocess.run(
            [sys.executable, "-m", "adequa", "init", table, *options], check=True, capture_output=True
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    print("| Processor time (s) |", " | ".join(f"{cells:,} cells" for cells in CELLS), "|\n|---|--:|--:|--:|")
    for title, make in (("Fill down and join", join), ("Stack eight ages", stack)):
        times = []
        for cells in CELLS:
            with tempfile.TemporaryDirectory() as folder:
                keys = make(Path(folder), cells)
                times.append(np.median([reading_time(Path(folder), keys) for _ in range(REPEATS)]))
        print(f"| {title} |", " | ".join(f"{seconds:.2f}" for seconds in times), "|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        examples = [Path(__file__).parents[1] / "data" / workbook for workbook in WORKBOOKS]
        for table in examples + register(Path(folder)):
            print(f"init {table.name}: {np.median([init_time(table) for _ in range(REPEATS)]):.2f} s")


if __name__ == "__main__":
    main()
