from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
import yaml
from tables import ROOT, awkward_study, blends, example, surface

from adequa.analysis import analyse, choices_of
from adequa.ingest.extract import extract_file, extract_frame
from adequa.report.document import HouseStyle
from adequa.report.inputs import AnalysedResponse, Provenance, ReportInputs
from adequa.report.render import render
from adequa.study.columns import study_needs
from adequa.study.load import study_from_keys
from adequa.validation.details import model_details

LONG = {
    "a": "Содержание микрокремнезёма в вяжущем по массе цемента (%)",
    "b": "Coarse_aggregate_content_saturated_surface_dry_measured_kg_m3",
    "c": r"Λόγος νερού προς τσιμέντο $x_1$ & <script>1</script> {{7*7}}",
    "kind": "Type of cement as delivered by the supplier to the laboratory",
    "y": "Characteristic compressive cube strength after 28 days (N/mm²)",
}


def study(name):
    """An example, an awkward fit, or one of three hard cases: its frame (or None) and its keys."""
    if name == "long names":
        frame = surface(n=24).assign(mix=["=1+1", *"BCDEFGHIJKLMNOPQRSTUVWX"], check=[1] * 5 + [0] * 19)
        return frame.rename(columns=LONG), {
            "title": "<img src=x> Прочность",
            "id": "mix",
            "response": LONG["y"],
            "predictors": [LONG[key] for key in "abc"],
            "factors": [LONG["kind"]],
            "control": "check == 1",
            "paper": "Letter",
            "models": {"surface": {"family": "quadratic"}},
        }
    if name == "44 terms":
        *predictors, response = frame = example("concrete")
        return frame, {
            "response": response,
            "predictors": predictors,
            "models": {"full": {"family": "quadratic"}},
        }
    if name == "ternary":
        return blends(), {"response": "y", "predictors": list("abc"), "models": {"m": {"family": "osadebe"}}}
    if name == "nothing fits":
        return surface(n=3), {"response": "y", "predictors": list("abc")}
    if (path := ROOT / f"config/studies/{name}.yaml").exists():
        return None, yaml.safe_load(path.read_text(encoding="utf-8"))
    frame, keys = awkward_study(name)
    return frame, keys | {"detail": list(keys["models"])}


def make_subject(name, style=None, **more):
    frame, keys = study(name)
    file = study_from_keys("case", keys | more)
    source, needs = file.study.data_source, study_needs(file.study)
    extract = (
        extract_file(ROOT / source.file, source, needs)
        if frame is None
        else extract_frame(frame, source, needs)
    )
    found = analyse("case", extract, file.study)
    shown = model_details(found.dataset, found.fits, found.results, file.study)
    choices = choices_of(file, {"": found})
    part = AnalysedResponse(
        file.study, extract, found.dataset, choices.results[""], shown, choices.guides[""]
    )
    provenance = Provenance(
        "0123456789ab", {}, {}, None, None, 1e-6, file.declared_keys, {"results.json": b"{}"}
    )
    return ReportInputs(
        "case", file.study, {"": part}, style or HouseStyle(paper=file.study.paper), provenance
    )


@dataclass(frozen=True)
class Built:
    inputs: ReportInputs
    folder: Path


@pytest.fixture(scope="session")
def subject_of():
    return make_subject


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    @cache
    def build(name):
        inputs, folder = make_subject(name), tmp_path_factory.mktemp("report")
        assert render(inputs, folder) == []
        return Built(inputs, folder)

    return build
