"""Fits every candidate of a study to the same observations."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from adequa.errors import InputError
from adequa.fitting.defaults import default_candidates
from adequa.fitting.fitter import Fitter
from adequa.fitting.records import Failure, Fits
from adequa.records.table import Dataset
from adequa.study.schema import Study

Progress = Callable[[str], None]  # told the name of each candidate as its turn comes


def fit_candidates(dataset: Dataset, study: Study, progress: Progress = lambda _: None) -> Fits:
    fitter = Fitter(study, dataset.fitted, dataset.control)
    specs, not_tried = (
        (study.models, dict[str, Failure]()) if study.models else default_candidates(fitter, dataset)
    )
    candidates = {}
    for name, spec in specs.items():
        progress(name)
        try:
            candidates[name] = fitter.fit(spec)
        except InputError as error:
            raise error.under(f"models.{name}") from None
    restored = None
    if dataset.with_excluded:
        with suppress(InputError):  # an excluded row may be one that no model can take
            restored = fit_candidates(dataset.with_excluded, replace(study, models=specs), progress)
    return Fits(candidates, not_tried, restored)
