"""Every test, on every awkward fit, gives the one record: a result with a sentence, or a reason."""

import json

import numpy as np
import pytest
from msgspec.structs import asdict
from tables import AWKWARD, awkward_study

import adequa
from adequa.records import results
from adequa.validation.checks import CHECKS


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_the_contract(name):
    frame, keys = awkward_study(name)
    analysis = adequa.validate(frame, **keys)
    json.dumps(analysis.to_dict(), allow_nan=False)
    fitted = [model for model in analysis.results.models.values() if model.verdict != "not_estimable"]
    assert fitted
    for model in fitted:
        assert set(CHECKS) < set(model.tests)
        assert model.verdict == "forecast" or model.reasons
        control = asdict(model.control) if model.control else {}
        for key, test in (model.tests | model.factor_tests | control).items():
            if not isinstance(test, results.Test):
                continue
            if test.statistic is None:
                assert test.reason and test.p is None and test.reject is None, key
                continue
            assert np.isfinite(test.statistic) and test.reason is None, key
            assert test.finding or key not in CHECKS, key
            if test.p is not None:
                assert 0 <= test.p <= 1 and min(test.df, default=1) >= 1, key
                assert test.reject == (test.p < test.level) or key == "robust_errors", key


@pytest.mark.parametrize("name", ["n = p", "exact"])
def test_without_scatter_nothing_is_tested(name):
    frame, keys = awkward_study(name)
    model = adequa.validate(frame, **keys | {"control": None}).results.models["line"]
    assert model.adequacy == "untestable"
    assert (
        {test.statistic for test in model.tests.values()}
        == {each.t for each in model.coefficients.values()}
        == {None}
    )


def test_a_leverage_of_one_is_named():
    frame, keys = awkward_study("leverage 1")
    model = adequa.validate(frame, **keys).results.models["line"]
    assert (model.press, model.cv_rmse, model.tests["outlier"].statistic) == (None, None, None)
    assert "row 9" in model.tests["outlier"].reason
