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


def backwards(frame, terms=(*"abc", *PARENTS, "kind")):
    terms, dropped = list(terms), []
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
        frame,
        {"family": "quadratic", "prune": True, "batch_effect": False},
        predictors=list("abc"),
        factors=["kind"],
        **keys,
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


def forwards(frame):
    terms = [*"abc", "kind"]
    while rest := [name for name in PARENTS if name not in terms]:
        p = {name: sm.OLS(frame.y, design(frame, [*terms, name])).fit().pvalues[name] for name in rest}
        if p[best := min(p, key=p.get)] >= 0.1 / len(rest):
            break
        terms.append(best)
    return terms


@pytest.mark.parametrize("seed", range(3))
def test_growing_and_its_cross_validation(seed):
    frame = surface(seed, 16, 0.8)
    found = model(frame, {"family": "quadratic", "grow": True}, predictors=list("abc"), factors=["kind"])
    assert [step.term for step in found.pruning.added] == forwards(frame)[4:] != []
    assert found.ss_residual == pytest.approx(backwards(frame, forwards(frame))[0].ssr)
    errors = []
    for row in frame.index:
        fit, terms, _ = backwards(rest := frame.drop(row), forwards(rest))
        errors.append((frame.y - fit.predict(design(frame, terms)))[row])
    assert found.cv_rmse == pytest.approx(np.sqrt(np.mean(np.square(errors))))
    assert found.pruning.unpruned_f.statistic == pytest.approx(
        sm.OLS(frame.y, design(frame, [*"abc", "kind"])).fit().fvalue
    )


def test_a_wide_model_is_pruned_as_by_refitting():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(260, 150))).add_prefix("x")
    terms, y = list(frame), frame.iloc[:, :80].sum(axis=1) + random.normal(size=260)
    found = model(frame.assign(y=y), {"family": "linear", "prune": True}, predictors=terms)
    while (p := sm.OLS(y, sm.add_constant(frame[terms])).fit().pvalues[1:]).max() >= 0.05:
        terms.remove(p.idxmax())
    assert found.terms == ["intercept", *terms]
