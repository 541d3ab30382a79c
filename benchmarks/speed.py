"""Times adequa side by side with its baselines: interleaved runs, medians and peak memory.

python benchmarks/speed.py --peers FOLDER [--repeats 5] [ROW ...]        (--list names the rows)
"""

import argparse
import os
import platform
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from speed_rows import ROWS, Bench, Row
from speed_timing import Sample, Unavailable

HEADER = """\
| Row | Work | Run | Median (s) | Range (s) | Peak (MiB) | adequa is | Note |
|---|---|---|---:|---:|---:|---:|---|"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help="rows, or starts of their names (default: all)"
    )
    parser.add_argument("--peers", type=Path, help="the folder with battery.py, notebook/ and rmarkdown/")
    parser.add_argument(
        "--peer-python", default=sys.executable, help="a Python with the baselines' libraries"
    )
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--list", action="store_true", help="name the rows and stop")
    options = parser.parse_args()
    if options.list:
        print("\n".join(f"{name:20} {row.work}" for name, row in ROWS.items()))
        return 0
    if unknown := [asked for asked in options.rows if not any(name.startswith(asked) for name in ROWS)]:
        parser.error(f"no row starts with {', '.join(unknown)}; see --list")
    chosen = [name for name in ROWS if name in options.rows or _by_start(name, options.rows)]
    print(f"{_hardware()}; medians of {options.repeats} interleaved runs.\n\n{HEADER}", flush=True)
    with TemporaryDirectory(prefix="adequa-speed-") as scratch:
        bench = Bench(Path(scratch), options.peers and options.peers.resolve(), options.peer_python)
        for name in chosen:
            _measure(name, ROWS[name], bench, options.repeats)
    return 0


def _by_start(name: str, asked: list[str]) -> bool:
    return not asked or any(name.startswith(start) for start in asked if start not in ROWS)


def _measure(name: str, row: Row, bench: Bench, repeats: int) -> None:
    runs = row.prepare(bench)
    samples: dict[str, list[Sample]] = {label: [] for label in runs}
    skipped: dict[str, str] = {}
    # A short row starts with a round that is not counted: it fills the font and bytecode caches.
    for round_ in range(0 if row.long else -1, repeats):
        for label, run in runs.items():
            try:
                if label not in skipped and (sample := run()) and round_ >= 0:
                    samples[label].append(sample)
            except Unavailable as reason:
                skipped[label] = str(reason)
    ours = samples.get("adequa")
    for index, (label, own) in enumerate(samples.items()):
        start = f"| {name} | {row.work} |" if index == 0 else "| | |"
        if label in skipped:
            print(f"{start} {label} | | | | | skipped: {skipped[label]} |", flush=True)
            continue
        seconds = [sample.seconds for sample in own]
        ratio = f"{_median(own) / _median(ours):.2f}× as fast" if ours and own is not ours else ""
        print(
            f"{start} {label} | {_median(own):.3g} | {min(seconds):.3g}–{max(seconds):.3g} | "
            f"{max(sample.peak_mib for sample in own):,.0f} | {ratio} | {own[-1].note} |",
            flush=True,
        )


def _median(samples: list[Sample]) -> float:
    return statistics.median(sample.seconds for sample in samples)


def _hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    processor = models[0] if models else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


if __name__ == "__main__":
    sys.exit(main())
