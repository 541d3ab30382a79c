"""models.zip: the fitted models of a study, which predict without its rows."""

from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

from msgspec import Struct

from adequa.errors import InputError
from adequa.pipeline import layout
from adequa.pipeline.build import build
from adequa.pipeline.hashes import analysis_hash, code_hash
from adequa.pipeline.studies import ProjectStudy
from adequa.prediction.model import FittedModels
from adequa.records import storage


class StoredModels(Struct, frozen=True):
    """With the hashes of what they were made from."""

    analysis_hash: str
    code_hash: str
    parts: dict[str, FittedModels]


def current_models(study: ProjectStudy) -> dict[str, FittedModels]:
    """Those of the study and its tables as they are now, built first if need be. Call it in the project."""
    name = study.file.name
    path = layout.RESULTS / name / layout.MODELS
    with suppress(OSError, ValueError, KeyError, BadZipFile):
        stored = storage.load(path, StoredModels)
        if (stored.analysis_hash, stored.code_hash) == (analysis_hash(study), code_hash("validate")):
            return stored.parts
    path.unlink(missing_ok=True)  # so that Snakemake makes a damaged one again too
    outcome = build(Path(), [name], until="validate").outcomes[name]
    if outcome.failure:
        raise InputError(*outcome.failure.faults)
    if not outcome.ready:
        raise InputError(f"{name} could not be fitted. See {layout.SNAKEMAKE_LOG}.")
    return storage.load(path, StoredModels).parts
