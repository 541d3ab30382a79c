"""Seeded tables, and a short way to validate one, for the tests of the statistics and the report."""

from pathlib import Path

import numpy as np
import pandas as pd

import adequa

ROOT = Path(__file__).resolve().parents[1]


def example(name):
    return pd.read_csv(ROOT / "data" / f"{name}.csv")


def surface(seed=0, n=40, noise=1.0):
    """y depends on a, b, a·b and a², and on the factor kind; c is idle."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"a": random.uniform(2, 9, n), "b": random.uniform(100, 160, n), "c": random.uniform(0.3, 0.7, n)}
    )
    frame["kind"] = np.resize(["OPC", "PPC", "SRC"], n)
    signal = 20 + 3 * frame.a + 0.2 * frame.b + 0.03 * frame.a * frame.b - 0.4 * frame.a**2
    return frame.assign(y=signal + 2.5 * (frame.kind == "PPC") + random.normal(0, noise, n))


def blends(seed=0, n=30, q=3):
    random = np.random.default_rng(seed)
    x = random.dirichlet(np.ones(q), n)
    y = x @ np.linspace(20, 40, q) + 25 * x[:, 0] * x[:, 1] + random.normal(0, 0.4, n)
    return pd.DataFrame(x, columns=list("abcde"[:q])).assign(y=y)


def cured(mixes=12, ages=(3, 7, 28, 90), seed=0, batch_sd=2.0):
    """Each mix at each age. y depends on w and on log(age); z is idle."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"mix": range(mixes), "w": random.uniform(0.4, 0.6, mixes), "z": random.uniform(0, 1, mixes)}
    )
    frame = frame.merge(pd.DataFrame({"age": ages}), how="cross")
    errors = random.normal(0, batch_sd, mixes)[frame.mix] + random.normal(0, 1, len(frame))
    return frame.assign(y=70 - 90 * frame.w + 6 * np.log(frame.age) + errors)


def results(frame, **keys):
    keys.setdefault("response", "y")
    return adequa.validate(frame, **keys).results


def model(frame, spec=None, **keys):
    """The results of a study's only candidate."""
    return results(frame, models={"m": spec or {"family": "linear"}}, **keys).models["m"]


def codes(found):
    return [reason.code for reason in found.reasons]


AWKWARD = {
    "n = p": ([1, 2], [3, 5.5]),
    "n = p + 1": ([1, 2, 4], [3, 5.5, 7]),
    "n = p + 2": ([1, 2, 4, 5], [3, 5.5, 7, 9.9]),
    "leverage 1": ([2] * 7 + [9], [5, 5.4, 4.7, 5.2, 5.1, 4.6, 5.3, 20]),
    "exact": ([1, 2, 3, 4, 5, 6], [0.3, 0.5, 0.7, 0.9, 1.1, 1.3]),
    "exact but for one": ([1, 2, 3, 4, 5, 6], [3, 5, 7, 19, 11, 13]),
    "exact parabola": ([1, 2, 3, 4, 5, 6, 7], [1, 4, 9, 16, 25, 36, 49]),
    "no slope at all": ([1, 2, 3, 4], [4, 6, 6, 4]),
    "identical repeats": ([1, 1, 2, 2, 3, 3], [4, 4, 7, 7, 8, 8]),
    "changes sign": ([1, 2, 3, 4, 5, 6, 7], [-3.1, -1.8, 0, 0.2, 0.9, 2.2, 2.9]),
    "tiny units": ([1e-9, 2e-9, 3e-9, 5e-9, 8e-9], [3e-12, 5.2e-12, 6.9e-12, 11e-12, 17.3e-12]),
}


def awkward_study(name):
    """One predictor and one of every kind of model. Some have control rows, the others extra trials."""
    x, y = AWKWARD[name]
    frame = pd.DataFrame({"x": x, "y": y, "role": "trial"})
    keys = {"response": "y", "predictors": ["x"], "replicates": "independent", "criteria": {"margin": 1}}
    if name == "exact" or name.startswith(("n = p +", "identical")):
        frame = pd.concat([frame, frame[:3].assign(role="control")], ignore_index=True)
        keys["control"] = "role == 'control'"
    elif name != "n = p":
        keys |= {"extra_trials": [y[0], 1.1 * y[0]], "alpha": {"rule": "minimise"}}
    keys["models"] = {
        "line": {"family": "linear", "claims": {"r2": "0.9", "f": "12", "ser": "0.1", "p": "<0.05"}},
        "pruned": {"family": "quadratic", "prune": True},
        "origin": {"family": "linear", "intercept": False, "prune": True},
        "log": {"family": "linear", "transform": "log"},
        "inverse": {"family": "linear", "transform": "inverse"},
        "mixture": {"family": "scheffe", "order": "linear", "predictors": ["x", "rest"]},
        "given": {"family": "predictions", "column": "guess", "k": 1},
        **{law: {"family": law} for law in ("abrams", "bolomey", "feret", "aci209", "fib")},
    }
    return frame.assign(rest=frame.x.mean(), guess=2 * frame.x + 1), keys
