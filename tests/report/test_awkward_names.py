"""A column's name is text, never an expression: in every family, kind of goal and format."""

import numpy as np
import pandas
import pytest

from adequa.expressions.syntax import quoted
from adequa.families import FAMILIES
from adequa.report.render import render
from reports import inputs_of

SLAG, ASH, KAOLIN = "Slag %", "Fly ash (kg/m³)", "Kaolin, `K` & co's"
RATIO, KIND = "w/c + 0", 'Type "of" {cement}'
STRENGTH, GIVEN = "f'c <28> $", "ANN: f^2"
PARTS = [SLAG, ASH, KAOLIN]
LAW = {"predictors": [RATIO]}
MODELS = {
    "linear": {"predictors": [SLAG, ASH, RATIO], "log": [RATIO], "by_factor": True},
    "interactions": {"predictors": [SLAG, ASH, RATIO], "weights": f"1 / {quoted(RATIO)}"},
    "quadratic": {"predictors": [SLAG, ASH, RATIO], "prune": True, "transform": "log"},
    "polynomial": LAW | {"degree": 2},
    "terms": {"terms": [f"{quoted(SLAG)} * {quoted(RATIO)}", quoted(SLAG), f"log({quoted(RATIO)})"]},
    "scheffe": {"predictors": PARTS, "order": "cubic", "process": [RATIO]},
    "osadebe": {"predictors": PARTS, "process": [RATIO]},
    "nonlinear": {
        "expression": f"a * {quoted(RATIO)} ^ b + c * {quoted(SLAG)}",
        "start": {"a": 30, "b": -1, "c": 0},
    },
    "predictions": {"column": GIVEN, "k": 2},
}
LATTICE = MODELS["scheffe"] | {"family": "scheffe", "vertices": (100 * np.eye(3)).tolist()}


def table(family):
    """On which this family is recommended, so that the goals and the worked prediction are reached."""
    random = np.random.default_rng(3)
    shares = (100 * random.dirichlet([1, 1, 1], 90)).round(1)
    ratio = random.choice([0.4, 0.45, 0.5, 0.55, 0.6], 90)
    curves = {
        "feret": 150 * ratio**2,
        "aci209": ratio / (0.01 + 0.005 * ratio),
        "fib": 300 * np.exp(0.32 * (1 - np.sqrt(28 / ratio))),
        "abrams": 100 / 7**ratio,
        "bolomey": 18 / ratio,
        "nonlinear": 18 / ratio,
    }
    truth = curves.get(family, 68 - 60 * ratio)
    return pandas.DataFrame(
        {
            **dict(zip(PARTS, shares.T, strict=True)),
            RATIO: ratio,
            KIND: np.tile(["it's A", "B|1"], 45),
            STRENGTH: truth + random.normal(0, 0.3, 90),
            GIVEN: truth.round(2),
        }
    )


def goals(setting):
    result = quoted(STRENGTH)
    return {
        "the best <mix>": {"maximise": result},
        "cheap & 35": {"minimise": f"2 / {quoted(setting)}", "subject_to": [f"{result} >= 35"]},
        "near 38 %": {"target": {STRENGTH: 38}, "at": {KIND: "it's A"}},
        "wish_1": {"desirability": {STRENGTH: {"maximise": [30, 50]}}},
    }


@pytest.mark.parametrize("family", [*FAMILIES, "lattice"])
def test_every_family_goal_and_format_takes_awkward_names(tmp_path, family):
    spec = LATTICE if family == "lattice" else {"family": family} | MODELS.get(family, LAW)
    formats = ["html", "docx", "latex", "xlsx"]
    if family in ("scheffe", "linear"):  # these are slow, and set the same document as the others
        formats += ["pdf", "figures"]
    keys = {
        "response": STRENGTH,
        "predictors": [*PARTS, RATIO],
        "factors": [KIND],
        "models": {"mine": spec},
        "goals": goals(RATIO),
        "formats": formats,
    }
    inputs = inputs_of(table(family), keys)
    render(inputs, tmp_path)
    results = inputs.parts[""].results
    assert results.recommended == "mine"
    assert all(answer.weighed for answer in results.goals.values()) == (family != "predictions")
    assert "f&#39;c &lt;28&gt; $" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert {"report.docx", "workings.xlsx", "latex"} <= {path.name for path in tmp_path.iterdir()}
