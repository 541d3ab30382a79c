import numpy as np
import pytest
import statsmodels.formula.api as smf
import yaml
from tables import ROOT, example, model, surface


def test_five_of_the_chapters_figures_do_not_follow_from_its_table():
    study = yaml.safe_load((ROOT / "config/studies/chapter-5.yaml").read_text(encoding="utf-8"))
    found = model(example("chapter-5"), study["models"]["book"], response=study["response"], alpha=0.13)
    wrong = {key for key, check in found.claims.items() if not check.agrees}
    assert wrong == {"ss_regression", "ss_total", "r2", "r2_adjusted", "f"}
    # By hand: 0.67² + 0.67² + 1.17² + 1.67² + 0.50².
    assert found.claims["ss_residual"].recomputed == pytest.approx(5.3056)
    findings = " ".join(found.claims_findings)
    assert "the regression sum of squares taken as 535.54" in findings
    assert "is reversed" in findings


@pytest.mark.parametrize("seed", range(15))
def test_true_figures_agree_with_a_rounded_table_and_false_ones_do_not(seed):
    frame = surface(seed, n=12)
    fit = smf.ols("y ~ a + b", frame).fit()
    true = {"r2": fit.rsquared, "r2_adjusted": fit.rsquared_adj, "f": fit.fvalue, "ser": np.sqrt(fit.scale)}
    true |= {"ss_total": fit.centered_tss, "ss_regression": fit.ess, "ss_residual": fit.ssr}

    def agreeing(factor):
        claims = {key: f"{value * factor:.4f}" for key, value in true.items()}
        found = model(frame.round(2), {"family": "linear", "claims": claims}, predictors=["a", "b"])
        return {check.agrees for check in found.claims.values()}

    assert (agreeing(1), agreeing(1.1)) == ({True}, {False})
