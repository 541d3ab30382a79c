"""The analysis from Python. It runs the same code as the pipeline, on a data frame."""

import sys
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec

from adequa.analysis import Outcome, analyse
from adequa.errors import InputError, listing, suggestion
from adequa.forecasting import PREDICTED_COLUMNS, forecast
from adequa.ingest.extract import extract_frame
from adequa.ingest.new_rows import NewRows, scales_of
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
    return Analysis(file, outcomes)


@dataclass(frozen=True, repr=False)
class Analysis:
    """What `validate` found. With `responses`, `analysis["slump"]` is the analysis of one of them."""

    _file: StudyFile
    _outcomes: dict[str, Outcome]

    @property
    def results(self) -> Results | CombinedResults:
        """As typed records: `results.models["linear"].r2`."""
        return results_file(self._file.name, {part: each.results for part, each in self._outcomes.items()})

    @property
    def recommended(self) -> str | None:
        return self._single().results.recommended

    def to_dict(self) -> dict[str, Any]:
        """What results.json holds."""
        return msgspec.json.decode(to_json(self.results))

    def predict(self, frame: "pandas.DataFrame", model: str | None = None) -> "pandas.DataFrame":
        """The frame, then `predicted`, `low`, `high` and `extrapolated`, by the recommended model."""
        import pandas

        outcome, headers = self._single(), [str(column) for column in frame.columns]
        if taken := [column for column in PREDICTED_COLUMNS if column in headers]:
            raise InputError(f"the data frame already has {listing(taken)}. Rename or drop that first.")
        new = NewRows.of_frame(frame, outcome.study, scales_of(outcome.extract, outcome.study))
        found = forecast(outcome.models.choose(model), new)
        rows = new.table.kept  # the reader skips empty rows
        table = pandas.DataFrame(msgspec.structs.asdict(found), index=rows).reindex(range(len(frame)))
        table["extrapolated"] = table["extrapolated"].eq(True)
        return pandas.concat([frame, table.set_axis(frame.index)], axis=1)

    def __getitem__(self, response: str) -> "Analysis":
        if response not in self._outcomes:
            raise KeyError(
                f"there is no response '{response}'. {suggestion(response, filter(None, self._outcomes))}"
            )
        return Analysis(self._file, {"": self._outcomes[response]})

    def __repr__(self) -> str:
        lines = []
        for outcome in self._outcomes.values():
            results = outcome.results
            lines.append(f"{results.response.name}, n = {results.n}: recommended model {results.recommended}")
            lines += [
                f"  {name}: {model.verdict}" + (f", R² = {model.r2:.4f}" if model.r2 is not None else "")
                for name, model in results.models.items()
            ]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from adequa.report.inputs import AnalysedResponse
        from adequa.report.notebook import notebook_html
        from adequa.validation.details import model_details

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
