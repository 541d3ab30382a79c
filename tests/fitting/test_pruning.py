"""Pruning and its cross-validation against a plain loop that refits with statsmodels at every step."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from tables import codes, example, model, surface

PARENTS = {"a*b": "ab", "a*c": "ac", "b*c": "bc", "a^2": "a", "b^2": "b", "c^2": "c"}


def design(frame, terms):
    a, b, c = frame.a - 5, frame.b - 130, frame.c - 0.5
    columns = {
        "a": a,
        "b": b,
        "c": c,
        "a*b": a * b,
        "a*c": a * c,
        "b*c": b * c,
        "a^2": a**2,
        "b^2": b**2,
        "c^2": c**2,
    }
    kinds = {f"kind[{level}]": 1.0 * (frame.kind == level) for level in ("PPC", "SRC") if "kind" in terms}
    return pd.DataFrame(
        {"intercept": 1.0 + 0 * a} | {name: columns[name] for name in terms if name != "kind"} | kinds
    )


def backwards(frame):
    terms, dropped = [*"abc", *PARENTS, "kind"], []
    while True:
        fit = sm.OLS(frame.y, design(frame, terms)).fit()
        held = "".join(PARENTS.get(name, "") for name in terms)
        p = {
            name: fit.compare_f_test(sm.OLS(frame.y, design(frame, set(terms) - {name})).fit())[1]
            for name in terms
            if name not in list(held)
        }
        worst = max(p, key=p.get)
        if p[worst] < 0.05:
            return fit, terms, dropped
        terms.remove(worst)
        dropped.append((worst, p[worst]))


def pruned(frame, **keys):
    return model(
        frame, {"family": "quadratic", "prune": True}, predictors=list("abc"), factors=["kind"], **keys
    )


@pytest.mark.parametrize(("seed", "noise"), [(0, 1), (1, 3), (2, 6)])
def test_the_steps(seed, noise):
    frame = surface(seed, 30, noise)
    fit, _, dropped = backwards(frame)
    found = pruned(frame)
    assert [(step.term, step.p) for step in found.pruning.steps] == [
        (term, pytest.approx(p)) for term, p in dropped
    ]
    assert found.ss_residual == pytest.approx(fit.ssr)


def test_pruning_is_repeated_in_each_fold_and_a_group_stays_together():
    frame = surface(4, 30, 3).assign(batch=np.repeat(list("pqrst"), 6))
    errors, kept = [], set()
    for _, fold in frame.groupby("batch"):
        fit, terms, _ = backwards(frame.drop(fold.index))
        errors += list(fold.y - fit.predict(design(fold, terms)))
        kept.add(tuple(terms))
    assert len(kept) > 1
    assert pruned(frame, group="batch").cv_rmse == pytest.approx(np.sqrt(np.mean(np.square(errors))))


def test_halds_cement_keeps_x1_and_x2():
    # The textbook result: Draper and Smith, Applied Regression Analysis.
    found = model(example("hald"), {"family": "linear", "prune": True}, predictors=["x1", "x2", "x3", "x4"])
    assert found.equation == "y = 52.58 + 1.468 * x1 + 0.6623 * x2"


def test_pruning_cannot_rescue_a_failed_f():
    random = np.random.default_rng(5)
    frame = pd.DataFrame(random.normal(size=(14, 9)), columns=list("abcdefghy"))
    frame["y"] += 0.6 * frame.a
    found = model(frame, {"family": "linear", "prune": True}, predictors=list("abcdefgh"))
    assert found.tests["overall_f"].reject
    assert (found.verdict, codes(found)[0]) == ("inadequate", "unpruned_f")
