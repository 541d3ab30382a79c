"""What to try next when no model is fit for forecasts."""

from adequa.records.findings import Finding
from adequa.records.results import Model

# Each step, and the reasons that call for it.
STEPS = {
    "advice.saturated": ("no_f",),
    "advice.controls": ("controls_alone", "control"),
    "advice.shape": ("curvature", "reset", "lack_of_fit"),
    "advice.outlier": ("outlier",),
    "advice.prune": ("no_significant_term", "terms"),
    "advice.influence": ("f", "unpruned_f", "r2", "ser", "reproducibility"),
    "advice.fewer_terms": ("r2_cv", "r2_gap", "clustered"),
}


def advice(lead: Model | None, n: int) -> list[Finding]:
    if lead is None:
        return [Finding("advice.nothing_fitted")]
    if lead.verdict == "forecast" and lead.qualifies:
        return []
    codes = {reason.code for reason in lead.reasons}
    steps = [Finding(step) for step, causes in STEPS.items() if codes & set(causes)]
    significance = lead.significance
    if significance and significance.n_for_power and significance.n_for_power > n:
        steps.insert(
            0, Finding("advice.power", r2=significance.power_r2, needed=significance.n_for_power, n=n)
        )
    if lead.verdict in ("forecast", "decision") and not lead.qualifies:
        steps.insert(0, Finding("advice.confirm"))
    return steps
