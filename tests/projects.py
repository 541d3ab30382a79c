"""Small projects on disk, and the real commands run on them."""

import hashlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).parents[1]
ADEQUA = [sys.executable, "-m", "adequa"]
EVERY_FORMAT = ["html", "pdf", "docx", "latex", "xlsx", "figures", "bundle"]
STUDY = {
    "data": "data/cubes.csv",
    "id": "Mix",
    "response": "Strength",
    "predictors": ["Water", "Cement"],
    "models": {"plane": {"family": "linear"}},
}
STAGE_LINES = {"reading": "ingest", "fitting": "fit", "validating": "validate", "writing": "report"}
ALL_STAGES = list(STAGE_LINES.values())


def cubes(seed=1, rows=24):
    """A simulated table. No study uses `Technician`, so its words must reach no report."""
    draw = random.Random(seed)
    lines = ["Mix,Technician,Water,Cement,Strength,Slump"]
    for number in range(1, rows + 1):
        water, cement = draw.randint(150, 210), draw.randint(280, 420)
        strength, slump = 40 - 0.2 * water + 0.1 * cement + draw.gauss(0, 1), water / 2 + draw.gauss(0, 4)
        lines.append(f"M{number},confidential{number},{water},{cement},{strength:.2f},{slump:.1f}")
    return "\n".join(lines) + "\n"


def command(*arguments, cwd=None, env=None, **options):
    environment = {key: value for key, value in os.environ.items() if key != "SOURCE_DATE_EPOCH"}
    return subprocess.run(
        list(map(str, arguments)),
        cwd=cwd,
        env=environment | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **options,
    )


def hashes(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files
    }


def stages(done, study="cubes"):
    """The stages that `adequa run` said it started."""
    return [
        STAGE_LINES[word]
        for word in re.findall(rf"^\[\d+/\d+\] {re.escape(study)}: (\w+)", done.stdout, re.M)
    ]


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return command("git", *identity, *arguments, cwd=folder, check=True).stdout.strip()


@dataclass
class Project:
    folder: Path

    @classmethod
    def make(cls, folder, formats=("html",), **keys):
        project = cls(folder)
        project.write("data/cubes.csv", cubes())
        project.write("config/config.yaml", yaml.safe_dump({"formats": list(formats)}))
        project.study(**keys)
        return project

    def __truediv__(self, path):
        return self.folder / path

    @property
    def report(self):
        return self / "reports/cubes"

    def write(self, path, text):
        (self / path).parent.mkdir(parents=True, exist_ok=True)
        (self / path).write_text(text, encoding="utf-8")

    def read(self, path):
        return (self / path).read_text(encoding="utf-8")

    def json(self, name):
        return json.loads((self.report / name).read_bytes())

    def study(self, name="cubes", **keys):
        self.write(f"config/studies/{name}.yaml", yaml.safe_dump(STUDY | keys, sort_keys=False))

    def copy(self, folder):
        return Project(shutil.copytree(self.folder, folder))

    def run(self, *arguments, **options):
        return command(*ADEQUA, "run", "--directory", self.folder, *arguments, **options)

    def build(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def snakemake(self, *arguments, snakefile=CHECKOUT / "Snakefile"):
        return command(sys.executable, "-m", "snakemake", "-s", snakefile, *arguments, cwd=self.folder)
