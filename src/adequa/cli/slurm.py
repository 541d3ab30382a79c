"""Snakemake's options for a Slurm cluster."""

import re
import sys
from importlib.util import find_spec
from pathlib import Path

from adequa.errors import InputError
from adequa.pipeline import layout


def slurm_options(project: Path, names: list[str]) -> list[str]:
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("--slurm needs a plugin: pip install snakemake-executor-plugin-slurm", key="--slurm")
    # Snakemake puts these into a shell command, the first unquoted and the rest in double quotes.
    faults = [
        f"{path}: a Slurm job cannot start from this path. Install adequa where no folder's name has a "
        "space or a quote."
        for path in (sys.executable, str(layout.SNAKEFILE))
        if not re.fullmatch(r"[\w@+=:,./-]+", path)
    ]
    faults += [
        f'{name}: a Slurm job cannot carry a name with $, ` or " in it. Rename it.'
        for name in (str(project.resolve()), *names)
        if set(name) & set('$`"')
    ]
    if faults:
        raise InputError(*faults, key="--slurm")
    return ["--profile", str(layout.PROFILES / "slurm")]
