"""The analysis from Python. It runs the same code as the pipeline, on a data frame."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from adequa.analysis import Outcome, analyse, choices_of
from adequa.errors import InputError, listing, suggestion
from adequa.forecasting import forecasts
from adequa.ingest.extract import extract_frame
from adequa.ingest.new_rows import NewRows, scales_of
from adequa.mix_choices import MixChoices
from adequa.records.goals import Answer, Optimum
from adequa.records.results import CombinedResults, Results, results_file
from adequa.records.storage import to_json
from adequa.study.columns import study_needs
from adequa.study.load import study_from_keys
from adequa.study.schema import StudyFile

if TYPE_CHECKING:
    import pandas

QUIET_SECONDS = 3  # a longer validation names each step on standard error


def validate(frame: "pandas.DataFrame", *, name: str = "study", **study_keys: Any) -> "Analysis":
    """Fits and validates the candidates of a study. The keywords are those of a study file, without `data`.

    >>> validate(frame, response="Strength", predictors=["w/c", "Age"]).recommended  # doctest: +SKIP

    Raises `InputError` for a fault in the keywords or the frame. Rows are numbered as in a spreadsheet
    with one header row: the frame's first row is row 2.
    """
    file, started = study_from_keys(name, study_keys), time.monotonic()

    def progress(step: str) -> None:
        if time.monotonic() - started > QUIET_SECONDS:
            print(f"{name}: {step}", file=sys.stderr)

    outcomes = {
        part: analyse(
            f"{name}/{part}" if part else name,
            extract_frame(frame, study.data_source, study_needs(study)),
            study,
            progress,
        )
        for part, study in file.parts.items()
    }
    choices = cache(lambda: choices_of(file, outcomes))  # the optimum is only sought once it is wanted
    if file.study.goals:
        _ = choices().goals  # a fault in one is told now
    return Analysis(file, outcomes, choices)


@dataclass(frozen=True, repr=False)
class Analysis:
    """What `validate` found. With `responses`, `analysis["slump"]` is the analysis of one of them."""

    _file: StudyFile
    _outcomes: dict[str, Outcome]
    _choices: Callable[[], MixChoices]
    _part: str = ""  # of one response that was picked

    @property
    def results(self) -> Results | CombinedResults:
        """As typed records: `results.models["linear"].r2`."""
        parts = self._choices().results
        return parts[self._part] if self._part else results_file(self._file.name, parts, self.goals)

    @property
    def goals(self) -> dict[str, Answer]:
        """The answer to each of the study's `goals`: `goals["cheapest"].setting`."""
        return self._choices().goals

    @property
    def optimum(self) -> Optimum | None:
        """The highest and the lowest prediction of the recommended model, which need no goal."""
        self._single()
        return self._choices().results[self._part].optimum

    @property
    def recommended(self) -> str | None:
        return self._single().results.recommended

    def to_dict(self) -> dict[str, Any]:
        """What results.json holds."""
        return msgspec.json.decode(to_json(self.results))

    def predict(self, frame: "pandas.DataFrame", model: str | None = None) -> "pandas.DataFrame":
        """The frame, then `predicted`, `low`, `high` and `extrapolated`, by the recommended model.

        With `responses` there are four such columns for each, as in `slump predicted`.
        """
        import pandas

        parts = {
            part: (own.models, NewRows.of_frame(frame, own.study, scales_of(own.extract, own.study)))
            for part, own in self._outcomes.items()
        }
        found, rows = (
            forecasts(parts, model),
            next(iter(parts.values()))[1].table.kept,
        )  # empty rows are skipped
        columns = dict(found.amounts)
        for part, own in found.parts.items():
            columns.update(zip(found.titles(part), msgspec.structs.astuple(own.predictions), strict=True))
        if taken := [title for title in columns if title in map(str, frame.columns)]:
            raise InputError(f"the data frame already has {listing(taken)}. Rename or drop that first.")
        table = pandas.DataFrame(columns, index=rows).reindex(range(len(frame)))
        for *_, flag in map(found.titles, found.parts):
            table[flag] = table[flag].eq(True)
        return pandas.concat([frame, table.set_axis(frame.index)], axis=1)

    def __getitem__(self, response: str) -> "Analysis":
        if response not in self._outcomes:
            raise KeyError(
                f"there is no response '{response}'. {suggestion(response, filter(None, self._outcomes))}"
            )
        return Analysis(self._file, {"": self._outcomes[response]}, self._choices, response or self._part)

    def __repr__(self) -> str:
        lines = []
        for outcome in self._outcomes.values():
            results = outcome.results
            lines.append(f"{results.response.name}, n = {results.n}: recommended model {results.recommended}")
            lines += [
                f"  {name}: {model.verdict}" + (f", R² = {model.r2:.4f}" if model.r2 is not None else "")
                for name, model in results.models.items()
            ]
        lines += (
            [f"goal {name}: {own.status}" for name, own in self.goals.items()]
            if self._file.study.goals
            else []
        )
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from adequa.report.inputs import AnalysedResponse
        from adequa.report.notebook import notebook_html
        from adequa.validation.details.model import model_details

        parts = {
            part: AnalysedResponse(
                o.study, o.extract, o.dataset, o.results, model_details(o.dataset, o.fits, o.results, o.study)
            )
            for part, o in self._outcomes.items()
        }
        return notebook_html(parts, self._file.declared_keys)

    def _single(self) -> Outcome:
        if "" not in self._outcomes:
            raise InputError(
                f"this study has several responses. Pick one, as in analysis[{next(iter(self._outcomes))!r}]."
            )
        return self._outcomes[""]
