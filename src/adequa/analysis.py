"""The stages after reading, in memory: what the Python call and `verify` run."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from adequa.fitting.candidates import Progress, fit_candidates
from adequa.fitting.records import Fits
from adequa.goals.responses import Modelled
from adequa.ingest.filtering import filtered
from adequa.ingest.tidy import tidy
from adequa.mix_choices import MixChoices
from adequa.prediction.model import FittedModels
from adequa.records.results import Results
from adequa.records.table import Dataset, Extract
from adequa.stats.threads import one_thread
from adequa.study.goal_rules import response_name
from adequa.study.schema import Study, StudyFile
from adequa.validation.fitted_models import fitted_models, recommended_model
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
        with one_thread():
            return fitted_models(self.dataset, self.fits, self.results, self.study)


def analyse(name: str, extract: Extract, study: Study, progress: Progress = lambda _: None) -> Outcome:
    """The first three stages, in memory."""
    with one_thread():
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


def choices_of(file: StudyFile, outcomes: Mapping[str, Outcome]) -> MixChoices:
    """What these parts' recommended models say about which mix to make."""
    responses = {}
    for part, own in outcomes.items():
        with one_thread():
            model = recommended_model(own.dataset, own.fits, own.results, own.study)
        name = response_name(part, own.study)
        responses[part] = Modelled(name, own.study, own.extract, own.dataset, own.results, model)
    return MixChoices(file, responses)
