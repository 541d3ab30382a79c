"""The significance level as a decision: where it comes from, and what it costs in each kind of error."""

from adequa.records.results import Rung, Significance, Test
from adequa.stats import power
from adequa.stats.distributions import f_critical, f_tail
from adequa.study.schema import AlphaRule, Study
from adequa.validation.checks.overall import overall_f
from adequa.validation.fit_under_test import FitUnderTest

LADDER = (0.05, 0.01, 0.001)


def declared_r2(study: Study) -> float:
    """The R² that power refers to. It is never the observed one, which would only restate p."""
    return study.alpha.r2 if isinstance(study.alpha, AlphaRule) else study.criteria.r2


def separate_runs(tested: FitUnderTest) -> int:
    """What power rests on. With a batch effect it is the groups, since an effect may lie between them."""
    return len(tested.errors.sizes) if tested.fit.batch else tested.n


def chosen_alpha(start: FitUnderTest) -> float:
    """The level of a model, and of those pruned or grown from it."""
    rule = start.study.alpha
    if not isinstance(rule, AlphaRule):
        return rule
    if not (start.df_residual and start.df_model):
        return 0.05
    df = overall_f(start, 0.05).df or [start.df_model, start.df_residual]
    solve = power.cheapest_alpha if rule.rule == "minimise" else power.balanced_alpha
    return solve(lambda alpha: beta(start, df, alpha), rule.prior_odds / rule.cost_ratio, rule.min, rule.max)


def beta(tested: FitUnderTest, df: list[float], alpha: float) -> float:
    """The chance that the overall F, on these degrees of freedom, misses the declared R²."""
    return power.beta(alpha, declared_r2(tested.study), separate_runs(tested), int(df[0]), df[1])


def significance(tested: FitUnderTest, alpha: float, overall: Test) -> Significance:
    if overall.p is None:
        return Significance({str(level): Rung() for level in LADDER})
    df1, df2, limit, r2 = (
        int(overall.df[0]),
        overall.df[1],
        tested.study.criteria.r2,
        declared_r2(tested.study),
    )
    miss, runs = beta(tested, overall.df, alpha), separate_runs(tested)

    def df2_for(other: int) -> float:
        """A further mix adds one degree of freedom between mixes, and its share of any within them."""
        return df2 + (other - runs) * max(1, df2 / runs) if tested.fit.batch else other - tested.fit.p

    return Significance(
        ladder={
            str(level): Rung(f_critical(level, df1, df2), overall.p < level, beta(tested, overall.df, level))
            for level in LADDER
        },
        confidence_reached=1 - overall.p,
        detectable_r2=power.detectable_r2(alpha, runs, df1, df2),
        power=1 - miss,
        beta=miss,
        power_r2=r2,
        n_for_power=power.observations_for_power(alpha, r2, df1, df2_for),
        noise_passes_r2=f_tail(
            limit / (1 - limit) * tested.df_residual / tested.df_model, tested.df_model, tested.df_residual
        ),
    )
