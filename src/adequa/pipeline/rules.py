"""What the Snakefile's rules ask of the package."""

import atexit
import math
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from adequa.pipeline import layout
from adequa.pipeline.prepare import prepared_project, stored_plans
from adequa.pipeline.state import is_current

REFUSED = "results/.refused"
# What a stage needs: a base, and more for each MB of tables. A workbook unfolds to several times its size.
MEMORY_MB = {"ingest": (500, 20), "fit": (500, 30), "validate": (500, 30), "report": (1000, 30)}
MINUTES = {"ingest": (2, 0.05), "fit": (5, 0.2), "validate": (10, 0.5), "report": (5, 0.2)}
PACKED = (".xlsx", ".xlsm", ".xlsb", ".ods")
UNFOLDING = 4


class Studies:
    """The project's studies, as functions of a job's wildcards."""

    def __init__(self, in_charge: bool, dry_run: bool) -> None:
        self.names = list(layout.study_files())
        if in_charge:
            held = ExitStack()
            atexit.register(held.close)
            self.plans = held.enter_context(prepared_project(wait=not dry_run))
        else:  # a job on a cluster node
            self.plans = stored_plans()
        # A second core shortens one report, but with more to build it is better spent on another study.
        self.report_cores = 2 if sum(not is_current(name) for name in self.plans) == 1 else 1

    def targets(self, _: Any) -> list[str]:
        reports = [layout.stamp(name, "report").as_posix() for name in self.plans]
        return reports if len(self.plans) == len(self.names) else [*reports, REFUSED]

    def files(self, wildcards: Any) -> list[str]:
        """Less any with a brace in its path, which Snakemake would take for a wildcard."""
        plan = self.plans[wildcards.study]
        return [path for path in (plan.study_path, *plan.tables.values()) if not set(path) & set("{}")]

    def memory_mb(self, stage: str) -> Callable[[Any, int], int]:
        return self._scaled(*MEMORY_MB[stage])

    def minutes(self, stage: str) -> Callable[[Any, int], int]:
        return self._scaled(*MINUTES[stage])

    def _scaled(self, base: float, per_mb: float) -> Callable[[Any, int], int]:
        def amount(wildcards: Any, attempt: int) -> int:
            plan = self.plans[wildcards.study]
            packed = any(table.lower().endswith(PACKED) for table in plan.tables)
            megabytes = plan.table_bytes / 1e6 * (UNFOLDING if packed else 1)
            return math.ceil(attempt * (base + per_mb * megabytes))

        return amount


# Snakemake imports pandas to record a rule's `params`, unless they derive from its outputs as these do.


def stage_command(wildcards: Any, output: Any, threads: int) -> list[str]:
    """Runs the stage that writes the job's stamp. With -P, no file in the project can pose as a library."""
    return [sys.executable, "-P", "-m", "adequa.pipeline.job", output.stamp, str(threads)]


def refusal_command(wildcards: Any, output: Any) -> list[str]:
    return [sys.executable, str(layout.script("refuse"))]
