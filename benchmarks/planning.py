"""Times `adequa design`, and gives each exact mean prediction variance: python benchmarks/planning.py"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import psutil
import yaml

# Predictors, runs, and what R's AlgDesign reached in 20 starts.
SIZES = [
    (2, 9, 0.4313),
    (3, 14, 0.4201),
    (4, 20, 0.4018),
    (5, 26, 0.4336),
    (6, 32, None),
    (6, 40, None),
    (8, 49, None),
]


def exact_mean_variance(runs):
    """Of the full quadratic over the cube from −1 to 1, where the mean of xⁿ is 1/(n + 1) or 0."""
    runs = np.array(runs)
    powers = np.array([own for own in itertools.product(range(3), repeat=runs.shape[1]) if sum(own) <= 2])
    terms, both = np.prod(runs[:, None] ** powers, axis=2), powers[:, None] + powers
    return np.trace(np.linalg.solve(terms.T @ terms, np.prod((both % 2 == 0) / (both + 1), axis=2)))


def main():
    print("| Predictors | Runs | Mean variance | AlgDesign | CPU seconds |\n|---|---|---|---|---|")
    for k, runs, reference in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "adequa", "design", "cube", "--response=y", f"--runs={runs}"]
            command += [f"--vary=x{index}=-1:1" for index in range(k)]
            before = sum(psutil.Process().cpu_times()[2:4])
            subprocess.run([*command, "--repeats=0"], cwd=folder, check=True, capture_output=True)
            seconds = sum(psutil.Process().cpu_times()[2:4]) - before
            plan = yaml.safe_load(Path(folder, "config/studies/cube.yaml").read_text(encoding="utf-8"))[
                "plan"
            ]
        variance = exact_mean_variance(
            [own for mix, own in plan["mixes"].items() if mix not in plan["controls"]]
        )
        print(f"| {k} | {runs} | {variance:.4f} | {reference or ''} | {seconds:.1f} |")


if __name__ == "__main__":
    main()
