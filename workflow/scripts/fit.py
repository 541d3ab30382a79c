"""tidy.zip -> fits.zip."""

from pathlib import Path

from adequa.fitting.candidates import fit_candidates
from adequa.pipeline.faults import for_part
from adequa.pipeline.state import Plan
from adequa.records import storage
from adequa.records.table import Tidy


def main(plan: Plan, folder: Path) -> None:
    tidied = storage.load(folder / "tidy.zip", dict[str, Tidy])
    fits = {}
    for part, study in plan.sources.file.parts.items():
        with for_part(part):
            fits[part] = fit_candidates(tidied[part].dataset, study)
    storage.save(fits, folder / "fits.zip")
