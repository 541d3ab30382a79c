"""The formulas are those of EN 12390-3, -5 and -6, worked here by hand."""

import math

import pandas
import pytest

import adequa
from adequa.errors import InputError
from reports import document_of, rows, words

FRAME = pandas.DataFrame({"x": [1, 2, 3, 4, 5], "P": [450.0, 500, 560, 590, 660], "A": [100.0] * 5})
KEYS = {"response": "P", "predictors": ["x"], "models": {"line": {"family": "linear"}}}


def lowest(frame=FRAME, **keys):
    return adequa.validate(frame, **KEYS | keys).to_dict()["response"]


@pytest.mark.parametrize(
    ("load", "units", "strength"),
    [
        ({"cube": 150}, {}, 20),
        ({"cube": 150}, {"P": "N"}, 0.02),
        ({"cube": 150}, {"P": "KN"}, 20),
        ({"cube": 100}, {"P": "kg"}, 450 * 9.80665 / 1e4),
        ({"cylinder": 150}, {}, 450e3 / (math.pi * 75**2)),
        ({"split": "150x300"}, {}, 20 / math.pi),
        ({"beam": [100, 150, 450]}, {}, 90),
        ({"centre": "40 x 40 x 100"}, {"P": "N"}, 1.5 * 450 * 100 / 40**3),
        ({"area": "A"}, {"A": "cm2"}, 45),
    ],
)
def test_each_shape_gives_its_strength_in_megapascals(load, units, strength):
    found = lowest(load=load, units=units)
    assert (found["min"], found["unit"]) == (pytest.approx(strength), "MPa")


def test_a_strength_is_not_reported_under_the_heading_of_its_loads():
    found = lowest(FRAME.rename(columns={"P": "Load (kN)"}), response="Load (kN)", load={"split": "150x300"})
    assert found["name"] == "Split tensile strength"


@pytest.mark.parametrize(
    ("keys", "frame", "message"),
    [
        ({"load": {"cylinder": 15}}, FRAME, "in mm, from 20"),
        ({"load": {"cube": 150}}, FRAME.assign(P=1000 * FRAME.P), "more than 1,000 MPa"),
        ({"load": {"cube": 150, "cylinder": 150}}, FRAME, "exactly one"),
        ({"load": {"beam": "100x400"}}, FRAME, "width, depth and span"),
        (
            {"load": {"cube": 150}, "response": "f (MPa)"},
            FRAME.rename(columns={"P": "f (MPa)"}),
            "unit of force",
        ),
        ({"load": {"area": "A"}}, FRAME.assign(A=[22500, 22500, 0.0225, 22500, 22500]), "cell C4"),
    ],
)
def test_what_is_refused(keys, frame, message):
    with pytest.raises(InputError, match=message):
        lowest(frame, **keys)


def test_the_report_shows_the_loads_and_the_formula():
    frame = FRAME.assign(Q=FRAME["P"] + 9)
    document = document_of(frame, **KEYS | {"response": "f", "specimens": ["P", "Q"], "load": {"cube": 150}})
    assert "a = 150 mm their side" in words(document) and "450 kN, gives 20.00 MPa" in words(document)
    assert "Strengths were worked out from the failure loads of cubes." in words(document)
    assert list(rows(document, "loads")[0].values()) == ["2", "450", "459", "20.20"]
