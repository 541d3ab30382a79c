"""Times the reading of tables of nine number columns, each in a process of its own (Linux and macOS)."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from adequa.ingest.extract import extract_file
from adequa.study.columns import Needs
from adequa.study.data_source import DataSource

NAMES = [f"x{column}" for column in range(9)]
TABLES = [("csv", 100_000), ("csv", 1_000_000), ("csv", 2_000_000), ("xlsx", 10_000), ("xlsx", 100_000)]
REPEATS = 3


def write(path, rows):
    values = np.random.default_rng(1).uniform(0, 500, (rows, len(NAMES))).round(2)
    if path.suffix == ".csv":
        np.savetxt(path, values, "%.2f", ",", header=",".join(NAMES), comments="")
        return
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([NAMES, *values.tolist()]):
            sheet.write_row(index, 0, row)


def read(path):
    start = time.process_time()
    extract_file(path, DataSource(path.name), Needs(dict.fromkeys(NAMES, "predictors")))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(time.process_time() - start, peak / 2 ** (20 if sys.platform == "darwin" else 10))


def in_own_process(*arguments):
    return subprocess.check_output([sys.executable, __file__, *map(str, arguments)], text=True)


def main():
    print("| File | Rows | Processor time (s) | Peak memory (MiB) |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for kind, rows in TABLES:
            path = Path(folder) / f"table.{kind}"
            in_own_process(path, rows)
            runs = [in_own_process(path).split() for _ in range(REPEATS)]
            seconds, memory = np.median(np.array(runs, float), axis=0)
            print(f"| {kind} | {rows:,} | {seconds:.2f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [path, rows]:
            write(Path(path), int(rows))
        case [path]:
            read(Path(path))
        case _:
            main()
