"""The significance level as a decision: where it comes from, and what it costs in each kind of error."""

from adequa.records.results import Rung, Significance, Test
from adequa.stats import power
from adequa.stats.distributions import f_critical, f_tail
from adequa.study.schema import AlphaRule, Study
from adequa.validation.fit_under_test import FitUnderTest

LADDER = (0.05, 0.01, 0.001)


def declared_r2(study: Study) -> float:
    """The R² that power refers to. It is never the observed one, which would only restate p."""
    return study.alpha.r2 if isinstance(study.alpha, AlphaRule) else study.criteria.r2


def chosen_alpha(unpruned: FitUnderTest) -> float:
    rule = unpruned.study.alpha
    if not isinstance(rule, AlphaRule):
        return rule
    if not (unpruned.df_residual and unpruned.df_model):
        return 0.05
    solve = power.cheapest_alpha if rule.rule == "minimise" else power.balanced_alpha
    return solve(lambda alpha: beta(unpruned, alpha), rule.prior_odds / rule.cost_ratio, rule.min, rule.max)


def beta(tested: FitUnderTest, alpha: float) -> float:
    return power.beta(alpha, declared_r2(tested.study), tested.n, tested.df_model, tested.df_residual)


def significance(tested: FitUnderTest, alpha: float, overall: Test) -> Significance:
    if overall.p is None:
        return Significance({str(level): Rung() for level in LADDER})
    df1, df2, limit, r2 = (
        tested.df_model,
        tested.df_residual,
        tested.study.criteria.r2,
        declared_r2(tested.study),
    )
    return Significance(
        ladder={
            str(level): Rung(f_critical(level, df1, df2), overall.p < level, beta(tested, level))
            for level in LADDER
        },
        confidence_reached=1 - overall.p,
        detectable_r2=power.detectable_r2(alpha, tested.n, df1, df2),
        power=1 - beta(tested, alpha),
        beta=beta(tested, alpha),
        power_r2=r2,
        n_for_power=power.observations_for_power(alpha, r2, df1, tested.fit.p),
        noise_passes_r2=f_tail(limit / (1 - limit) * df2 / df1, df1, df2),
    )
