"""The measurements and the comparison with the plain mix, against pandas, statsmodels and a quadrature."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import special, stats
from statsmodels.stats.anova import anova_lm

from adequa import InputError
from reports import block, document_of, example_document, inputs_of, rows, value, words

CUBES = ["c1", "c2", "c3"]
KEYS = {"response": "y", "specimens": CUBES, "predictors": ["ash", "age"], "baseline": "ash == 0"}


def replacement(seed=0, gaps=False):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"ash": [0, 5, 10, 20, 30]}).merge(pd.DataFrame({"age": [7, 28, 56]}), how="cross")
    mean = 12 + 6 * np.log(frame.age) - 0.1 * frame.ash + random.normal(0, 0.4, len(frame))
    frame[CUBES] = np.round(mean.to_numpy()[:, None] + random.normal(0, 1, (len(frame), 3)), 1)
    if gaps:
        frame.loc[[0, 4, 11], "c3"] = np.nan
    return frame.sample(frac=1, random_state=seed)


def experiment_of(frame, **keys):
    part = inputs_of(frame, KEYS | {"models": {"m": {"family": "linear", "log": ["age"]}}} | keys).parts[""]
    found = part.details["m"].experiment
    return found, found.comparison, pd.DataFrame(found.settings.numbers)


def test_the_specimens_stand_by_mix_and_age_with_their_scatter():
    frame = replacement(gaps=True)
    printed = rows(document_of(frame, **KEYS, models={"m": {"family": "linear"}}), "results")
    assert [row["age"] for row in printed] == ["7", "28", "56"] * 5
    for row in printed:
        cubes = (
            frame[(frame.ash == value(row["ash"])) & (frame.age == value(row["age"]))][CUBES].iloc[0].dropna()
        )
        assert [value(row[f"Specimen {at + 1}"]) for at in range(len(cubes))] == cubes.tolist()
        assert [value(row["Mean"]), value(row["SD"])] == pytest.approx(
            [cubes.mean(), cubes.std()], abs=0.0051
        )
        assert value(row["CoV (%)"]) == pytest.approx(100 * cubes.std() / cubes.mean(), abs=0.051)


@pytest.mark.parametrize("gaps", [False, True])
def test_the_two_way_anova_is_that_of_statsmodels(gaps):
    frame = replacement(1, gaps)
    long = frame.melt(["ash", "age"], CUBES).dropna()
    wanted = anova_lm(smf.ols("value ~ C(ash) * C(age)", long).fit(), typ=2)
    *lines, error, total = experiment_of(frame)[1].anova
    found = [[own.ss, own.df, own.f, own.p] for own in lines]
    assert np.array(found) == pytest.approx(wanted.to_numpy()[:3], rel=1e-8)
    assert [error.ss, error.df] == pytest.approx(wanted.to_numpy()[3, :2])
    assert total.df == len(long) - 1


def dunnett_p(t, sizes, plain_size):
    """Dunnett's (1955) double integral by Gauss's rules, which shares nothing with SciPy's random points."""
    df, loads = sum(sizes) + plain_size - len(sizes) - 1, np.sqrt(sizes / (sizes + plain_size))
    z, z_weights = special.roots_hermitenorm(60)
    u, u_weights = special.roots_legendre(200)
    s = np.sqrt(stats.chi2.ppf((u + 1) / 2, df) / df)[:, None, None]
    centre, spread = loads * z[:, None], np.sqrt(1 - loads**2)
    within = special.ndtr((abs(t) * s + centre) / spread) - special.ndtr((-abs(t) * s + centre) / spread)
    return 1 - u_weights / 2 @ within.prod(2) @ z_weights / np.sqrt(2 * np.pi)


@pytest.mark.parametrize("gaps", [False, True])
def test_dunnetts_t_is_that_of_statsmodels_and_its_p_that_of_the_integral(gaps):
    frame = replacement(2, gaps)
    _, compared, cells = experiment_of(frame)
    for age, long in frame.melt(["ash", "age"], CUBES).dropna().groupby("age"):
        t, sizes = smf.ols("value ~ C(ash)", long).fit().tvalues[1:], long.groupby("ash").size().to_numpy()
        own = cells[(cells.age == age) & (cells.ash > 0)].sort_values("ash").index
        assert compared.dunnett_t[own] == pytest.approx(t.to_numpy())
        assert compared.dunnett_p[own] == pytest.approx(
            [dunnett_p(x, sizes[1:], sizes[0]) for x in t], abs=1e-3
        )
    assert np.array_equal(experiment_of(frame)[1].dunnett_p, compared.dunnett_p, equal_nan=True)


def test_dunnetts_p_is_that_of_multcomp():
    """R 4.2, multcomp 1.4-22: summary(glht(aov(value ~ ash), mcp(ash = "Dunnett"))) on the 28-day cubes."""
    _, compared, cells = experiment_of(replacement(2, gaps=True))
    own = cells[(cells.age == 28) & (cells.ash > 0)].sort_values("ash").index
    assert compared.dunnett_p[own] == pytest.approx([0.43065, 0.81878, 0.74012, 0.09045], abs=1e-3)


def test_the_models_difference_has_the_interval_of_statsmodels():
    frame = replacement(3)
    models = {"m": {"family": "interactions", "batch_effect": False}}
    _, compared, cells = experiment_of(frame, models=models, intervals="classical")
    fit = smf.ols("y ~ ash * age", frame.assign(y=frame[CUBES].mean(axis=1))).fit()
    others = cells[cells.ash > 0]
    wanted = fit.t_test(
        np.column_stack([0 * others.ash, others.ash, 0 * others.ash, others.ash * others.age])
    )
    assert compared.model_difference[others.index] == pytest.approx(wanted.effect)
    found = np.column_stack([compared.model_low, compared.model_high])[others.index]
    assert found == pytest.approx(wanted.conf_int())


def test_each_mix_is_compared_with_the_plain_one_of_its_own_conditions():
    frame = pd.concat([replacement(4).assign(wc=0.4), replacement(5).assign(wc=0.6)], ignore_index=True)
    frame = frame[~((frame.ash == 0) & (frame.age == 56) & (frame.wc == 0.6))]
    found, compared, cells = experiment_of(frame, predictors=["ash", "wc", "age"])
    cells["mean"] = found.cells.mean
    plain = cells.merge(cells[cells.ash == 0], on=["wc", "age"], how="left")["mean_y"]
    assert plain.isna().sum() == 4
    assert compared.percent == pytest.approx((100 * cells["mean"] / plain).to_numpy(), nan_ok=True)


def test_the_customary_tests_are_labelled_and_the_figures_are_there():
    document = example_document("replacement")
    assert "cannot show that two mixes do" in words(document)
    assert "customary" in block(document, "customary-anova").caption
    assert set(rows(document, "percentages")[0].values()) == {"0", "100.0"}
    labels = list(document.numbers)
    assert labels.index("measured") < labels.index("by-age") < labels.index("candidates")


@pytest.mark.parametrize(
    ("condition", "says"), [("ash == 3", "no row"), ("ash >= 0", "every row"), ("c1 > 30", "its result")]
)
def test_a_baseline_that_picks_no_plain_mix_is_refused(condition, says):
    with pytest.raises(InputError, match=says):
        experiment_of(replacement(), baseline=condition)
