# The project's studies, and the rules' inputs, params and resources as functions of them.
import json
import math
import os
import re
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from adequa import pango
from adequa.audit.environment import library_versions
from adequa.errors import InputError
from adequa.pipeline import layout, warm_start
from adequa.pipeline.events import Event, emit
from adequa.pipeline.hashes import analysis_hash, code_hash, files_hash
from adequa.pipeline.index import write_index
from adequa.pipeline.job import hold_project
from adequa.pipeline.layout import study_files, study_path
from adequa.pipeline.replace import finish_swap, rescue_from_results
from adequa.pipeline.studies import read_study
from adequa.pipeline.waiting import awaited


def as_argument(value):
    """JSON in which cmd finds nothing to act on. Snakemake's quoting does not hide these signs from it."""
    text = json.dumps(value, default=str)
    return re.sub(r'\\["\\]|[&|<>^%!]', lambda sign: f"\\u{ord(sign[0][-1]):04x}", text)


STUDIES = []
for path in study_files(Path()):
    try:
        STUDIES.append(study_path(Path(), path.stem).stem)
    except InputError as error:
        logger.warning(f"Left out: {error}")

# There is no `configfile`: each study reads config/config.yaml as its defaults. So `config` holds just
# what --config, --configfile or a module's `config` gave, and that overrides every study.
OVERRIDES = as_argument(config)
# A planned study is no target until its lab sheet is filled in.
for name in list(STUDIES):
    if lacking := awaited(Path(), name, json.loads(OVERRIDES)):
        STUDIES.remove(name)
        logger.warning(f"{name}: waiting for results. {lacking}")

WITH_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method


wildcard_constraints:
    study="[^/]+",


@cache
def load(name):
    """None for a study with a fault. Its ingest job meets the fault again, and fails alone."""
    path = study_path(Path(), name)
    with suppress(Exception):
        return read_study(Path(), path, json.loads(OVERRIDES))


def from_study(function):
    return lambda wildcards: (study := load(wildcards.study)) and function(study)


def files_of(kind):
    """A study's settings, tables or styles, as inputs. Their hashes in `params` say when they changed."""

    def inputs(wildcards):
        study = load(wildcards.study)
        paths = getattr(study, kind).values() if study else []
        return [
            path if is_made_by_a_rule(path) else ancient(path)
            for path in paths
            if is_made_by_a_rule(path) or can_be_an_input(path)
        ]

    return inputs


def is_made_by_a_rule(path):
    return any(rule.is_producer(path) for rule in workflow.rules)


def can_be_an_input(path):
    """A missing file or a brace would stop every study, and a date in the future would fail its job."""
    present = os.path.isfile(path)
    return present and "{" not in path and os.path.getmtime(path) <= time.time()


def study_file(wildcards):
    return study_path(Path(), wildcards.study).as_posix()


def overrides(wildcards, output):
    """Not recorded, since a new title must not rerun the analysis. Its hash covers the keys that bear on it."""
    return OVERRIDES


def table_paths(wildcards):
    study = load(wildcards.study)
    return as_argument(study.tables if study else {})


def software(stage):
    """Snakemake does not see a change to an imported package."""
    return lambda wildcards: {"code": code_hash(stage), **library_versions()}


def script(stage):
    """In place of `script:`, which starts slower and cannot run a Python whose path has a space in it."""
    scripts = layout.SNAKEFILE.parent / "scripts"

    # Snakemake does not record what derives from `output`, so moving the installation reruns nothing.
    def command(wildcards, output):
        address = os.environ.get(warm_start.ADDRESS) if runs_here() and not WITH_CONDA else None
        start = ["-I", "-S", str(scripts / "hand_over.py"), address] if address else ["-P"]
        return [sys.executable, *start, str(scripts / f"{stage}.py")]

    return command


def runs_here():
    """False if the jobs go to a cluster, and on its nodes."""
    return workflow.is_main_process and workflow.local_exec


def scaled(base, per_mb):
    """A resource that grows with the study's tables, and with each attempt."""

    def amount(wildcards, attempt):
        study, megabytes = load(wildcards.study), 0
        for path in filter(os.path.isfile, study.tables.values() if study else []):
            zipped = path.lower().endswith((".xlsx", ".xlsm", ".xlsb", ".ods"))
            megabytes += os.path.getsize(path) / 1e6 * (4 if zipped else 1)
        return math.ceil(attempt * (base + per_mb * megabytes))

    return amount


def stages_to_run():
    return [job for job in workflow.dag.needrun_jobs() if job.wildcards.get("study")]


def report_threads(wildcards):
    """A second core shortens one report, but with more to build it is better spent on another study."""
    if not runs_here():
        return 1  # a node must ask for no more than was submitted
    return 2 if {job.wildcards.study for job in stages_to_run()} == {wildcards.study} else 1


def conda_environment(wildcards):
    """Named only on request, since Snakemake takes a brace in its full path for a wildcard."""
    return "../envs/adequa.yaml" if WITH_CONDA else None


def pango_from_conda(wildcards, output):
    return pango.from_conda() if WITH_CONDA else ""


def prepare_project():
    """Waits for any other run, then clears the way for the jobs."""
    hold_project()
    for name in STUDIES:
        finish_swap(layout.REPORTS / name)
        rescue_from_results(name)
    emit(Event("planned", total=len(stages_to_run())))
