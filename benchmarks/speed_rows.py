"""The rows of the speed benchmark. Each prepares its inputs and gives the runs to interleave."""

import dataclasses
import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
import speed_tables as tables
import yaml
from speed_tables import Table
from speed_timing import Sample, Unavailable, timed

Run = Callable[[], Sample]
ADEQUA = [sys.executable, "-m", "adequa"]
CONCRETE = Path(__file__).parents[1] / "data/concrete.csv"
MANY = 40
# As battery.py does, this leaves the imports and the reading of the table off the clock.
VALIDATE = """
import json, sys, time, pandas
from adequa import validate
frame, keys = pandas.read_csv(sys.argv[1]), json.loads(sys.argv[2])
start = time.perf_counter()
validate(frame, **keys)
print(time.perf_counter() - start)
"""
MIXED_MODEL = """
import sys, time, pandas
from statsmodels.formula.api import mixedlm
frame = pandas.read_csv(sys.argv[1])
start = time.perf_counter()
mixedlm("y ~ x1 + x2 + x3 + age", frame, groups=frame.mix).fit()
print(time.perf_counter() - start)
"""
TWO_AT_A_TIME = """
import json, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(2) as pool:
    list(pool.map(subprocess.check_call, json.loads(sys.argv[1])))
"""
PEERS = {
    "battery.py": ("battery.py", "import statsmodels"),
    "notebook": ("notebook/run.py", "import statsmodels, nbconvert, ipykernel, weasyprint"),
    "R Markdown": (
        "rmarkdown/run.R",
        "library(rmarkdown); library(car); library(lmtest); library(performance)",
    ),
}


@dataclass(frozen=True)
class Project:
    folder: Path
    table: Path
    keys: dict[str, object]

    def run(self) -> Sample:
        return timed([*ADEQUA, "run", "--directory", self.folder, "--cores", "2"])

    def cold(self) -> Sample:
        for made in ("results", "reports", ".snakemake"):
            shutil.rmtree(self.folder / made, ignore_errors=True)
        sample = self.run()
        size = (self.folder / "reports/s0/report.html").stat().st_size / 2**20
        return dataclasses.replace(sample, note=f"HTML {size:.2f} MiB")


class Bench:
    def __init__(self, scratch: Path, peers: Path | None, peer_python: str) -> None:
        self.scratch, self.peers, self.peer_python = scratch, peers, peer_python
        self.projects = 0
        self.found: set[str] = set()

    def project(self, table: Table, studies: int = 1, suffix: str = "csv", **more: object) -> Project:
        self.projects += 1
        folder = self.scratch / str(self.projects)
        path = folder / f"data/table.{suffix}"
        path.parent.mkdir(parents=True)
        (table[0].to_csv if suffix == "csv" else table[0].to_excel)(path, index=False)
        (folder / "config/studies").mkdir(parents=True)
        text = yaml.safe_dump({"data": f"data/{path.name}", **table[1], **more}, sort_keys=False)
        for number in range(studies):
            (folder / f"config/studies/s{number}.yaml").write_text(text, encoding="utf-8")
        return Project(folder, path, table[1])

    def small(self) -> Table:
        """The baselines' own small table, or without them a simulated one of its size."""
        if not (self.peers and (self.peers / "small.csv").exists()):
            return tables.surface(30, 3)
        frame = pd.read_csv(self.peers / "small.csv")
        return tables.as_the_baselines(frame, frame.columns[-1])

    def concrete(self) -> Table:
        frame = pd.read_csv(CONCRETE)
        return tables.as_the_baselines(frame, frame.columns[-1])

    def peer_command(self, name: str, project: Project, out: str = "peer") -> list[str]:
        script, check = PEERS[name]
        if not (self.peers and (self.peers / script).exists()):
            raise Unavailable("no such baseline under --peers")
        program, flag = ("Rscript", "-e") if script.endswith(".R") else (self.peer_python, "-c")
        if name not in self.found:
            if (
                not shutil.which(program)
                or subprocess.run([program, flag, check], capture_output=True).returncode
            ):
                raise Unavailable(f"needs `{check}`")
            self.found.add(name)
        command = [program, str(self.peers / script), str(project.table), str(project.keys["response"])]
        return command if name == "battery.py" else [*command, str(project.folder / out)]

    def peer(self, name: str, project: Project) -> Run:
        return lambda: timed([*self.peer_command(name, project)], own_clock=name == "battery.py")


@dataclass(frozen=True)
class Row:
    work: str
    prepare: Callable[[Bench], dict[str, Run]]
    long: bool = False


def _validate(project: Project) -> Run:
    command = [sys.executable, "-c", VALIDATE, project.table, json.dumps(project.keys)]
    return partial(timed, command, own_clock=True)


def _statistics(table: Callable[[Bench], Table], bench: Bench) -> dict[str, Run]:
    project = bench.project(table(bench))
    return {"adequa": _validate(project), "battery.py": bench.peer("battery.py", project)}


def _batch_effect(bench: Bench) -> dict[str, Run]:
    project = bench.project(tables.batches(1500))
    command = [bench.peer_python, "-c", MIXED_MODEL, project.table]
    return {"adequa": _validate(project), "MixedLM, the fit alone": partial(timed, command, own_clock=True)}


def _defaults(table: Callable[[], Table], bench: Bench) -> dict[str, Run]:
    return {"adequa": _validate(bench.project(table()))}


def _cold(table: Callable[[Bench], Table], peers: tuple[str, ...], bench: Bench) -> dict[str, Run]:
    project = bench.project(table(bench))
    return {"adequa": project.cold, **{name: bench.peer(name, project) for name in peers}}


def _unchanged(table: Callable[[Bench], Table], bench: Bench) -> dict[str, Run]:
    project = bench.project(table(bench))
    project.run()
    return {"adequa": project.run, "R Markdown": bench.peer("R Markdown", project)}


def _many(bench: Bench) -> dict[str, Run]:
    project = bench.project(bench.small(), studies=MANY)

    def notebooks() -> Sample:
        commands = [bench.peer_command("notebook", project, f"peer{number}") for number in range(MANY)]
        return timed([sys.executable, "-c", TWO_AT_A_TIME, json.dumps(commands)])

    return {"adequa": project.cold, "notebook, two at a time": notebooks}


def _tenfold(rows: int, run: Callable[[Bench, int], Run], bench: Bench) -> dict[str, Run]:
    return {f"{size:,} rows": run(bench, size) for size in (rows, 10 * rows)}


def _analysis(table: Callable[[int], Table]) -> Callable[[Bench, int], Run]:
    return lambda bench, rows: _validate(bench.project(table(rows)))


def _workbook(bench: Bench, rows: int) -> Run:
    return bench.project(tables.surface(rows), suffix="xlsx").cold


def _verify(bench: Bench, rows: int) -> Run:
    project = bench.project(tables.surface(rows))
    project.run()
    return partial(timed, [*ADEQUA, "verify", project.folder / "reports/s0"])


def _predict(bench: Bench, rows: int) -> Run:
    project = bench.project(tables.surface(1000))
    project.run()
    new = bench.project(tables.surface(rows, seed=5)).table
    return partial(timed, [*ADEQUA, "predict", "s0", new, "--directory", project.folder])


def _exports(rows: int, bench: Bench) -> dict[str, Run]:
    extras = ([], ["pdf"], ["docx"], ["latex"], ["xlsx"], ["figures"], ["bundle"])
    table = tables.surface(rows)
    return {" + ".join(["html", *own]): bench.project(table, formats=["html", *own]).cold for own in extras}


def _surface(rows: int) -> Callable[[Bench], Table]:
    return lambda _: tables.surface(rows)


REPORTERS = ("notebook", "R Markdown")
ROWS = {
    "validate-30": Row("`adequa.validate`, 30 × 3", partial(_statistics, Bench.small)),
    "validate-1030": Row("`adequa.validate`, 1,030 × 8", partial(_statistics, Bench.concrete)),
    "validate-100k": Row("`adequa.validate`, 100,000 × 8", partial(_statistics, _surface(100_000))),
    "validate-1m": Row("`adequa.validate`, 1,000,000 × 8", partial(_statistics, _surface(10**6)), long=True),
    "batch": Row("`adequa.validate`, 6,000 rows in 1,500 groups", _batch_effect),
    "wide": Row("Default candidates, 2,000 × 40", partial(_defaults, tables.many_predictors), long=True),
    "levels": Row(
        "Default candidates, a factor of 600 levels", partial(_defaults, tables.many_levels), long=True
    ),
    "cold-30": Row("Cold run to HTML and PDF, 30 × 3", partial(_cold, Bench.small, REPORTERS)),
    "cold-1030": Row("Cold run to HTML and PDF, 1,030 × 8", partial(_cold, Bench.concrete, REPORTERS)),
    "unchanged-30": Row("Run with nothing changed, 30 × 3", partial(_unchanged, Bench.small)),
    "unchanged-1030": Row("Run with nothing changed, 1,030 × 8", partial(_unchanged, Bench.concrete)),
    "many": Row(f"{MANY} small studies on two cores", _many, long=True),
    "million": Row(
        "1,000,000 × 8 from CSV to PDF", partial(_cold, _surface(10**6), ("battery.py",)), long=True
    ),
    "extra-pruning": Row("Pruning 44 terms in each fold", partial(_tenfold, 1000, _analysis(tables.pruning))),
    "extra-curves": Row("Three curves", partial(_tenfold, 10_000, _analysis(tables.curves))),
    "extra-mixtures": Row("Three mixture models", partial(_tenfold, 10_000, _analysis(tables.mixtures))),
    "extra-workbook": Row("Cold run from a workbook", partial(_tenfold, 10_000, _workbook), long=True),
    "extra-verify": Row("`adequa verify`", partial(_tenfold, 10_000, _verify), long=True),
    "extra-predict": Row("`adequa predict`", partial(_tenfold, 10_000, _predict)),
    "extra-exports-1k": Row("Cold run to each format, 1,000 × 8", partial(_exports, 1000), long=True),
    "extra-exports-10k": Row("Cold run to each format, 10,000 × 8", partial(_exports, 10_000), long=True),
    "extra-help": Row("`adequa --help`", lambda _: {"adequa": partial(timed, [*ADEQUA, "--help"])}),
}
