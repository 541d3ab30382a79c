"""The stages after reading, in memory: what the Python call and `verify` run."""

from dataclasses import dataclass
from functools import cache, cached_property

from threadpoolctl import ThreadpoolController

from adequa.fitting.candidates import Progress, fit_candidates
from adequa.fitting.records import Fits
from adequa.ingest.filtering import filtered
from adequa.ingest.tidy import tidy
from adequa.prediction.model import FittedModels
from adequa.records.results import Results
from adequa.records.table import Dataset, Extract
from adequa.study.schema import Study
from adequa.validation.fitted_models import fitted_models
from adequa.validation.study import validate_fits
from adequa.wording import worded


@dataclass(frozen=True)
class Outcome:
    """What each stage made of one response."""

    study: Study
    extract: Extract
    dataset: Dataset
    fits: Fits
    results: Results

    @cached_property
    def models(self) -> FittedModels:
        with _thread_pools().limit(limits=1):
            return fitted_models(self.dataset, self.fits, self.results, self.study)


def analyse(name: str, extract: Extract, study: Study, progress: Progress = lambda _: None) -> Outcome:
    """The first three stages, in memory."""
    # One thread gives the pipeline's numbers to the last digit. On blocks this small, more only wait for
    # each other: many times longer, on a busy machine.
    with _thread_pools().limit(limits=1):
        extract = filtered(extract, study)
        dataset = tidy(extract, study)
        fits = fit_candidates(dataset, study, lambda model: progress(f"fitting {model}"))
        return Outcome(
            study,
            extract,
            dataset,
            fits,
            worded(validate_fits(name, dataset, fits, study, lambda model: progress(f"validating {model}"))),
        )


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
