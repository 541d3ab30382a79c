"""What to try next when no model is fit for forecasts."""

from adequa.formatting import short
from adequa.records.results import Model

BY_REASON = {
    (
        "no_f",
    ): "Test more mixes than the model has coefficients, or mark three or more further mixes as `control`.",
    (
        "controls_alone",
        "control",
    ): "Test control mixes that span the fitted range, with the same materials and curing.",
    (
        "curvature",
        "reset",
        "lack_of_fit",
    ): "Try another shape: listed `terms` such as a logarithm or a ratio, "
    "a `transform` of the response, or a strength law.",
    (
        "outlier",
    ): "Check the flagged rows against the lab record. Use `exclude` only for a cause found there.",
    (
        "no_significant_term",
        "terms",
    ): "Drop the terms that are not significant (`prune: true`), or predictors that overlap.",
    (
        "f",
        "unpruned_f",
        "r2",
        "ser",
        "reproducibility",
    ): "Look for an influence that was not recorded, such as "
    "curing, moisture or the batch of cement, and add it as a predictor or factor.",
    ("r2_cv", "r2_gap", "clustered"): "Test more mixes, or use fewer terms.",
}


def advice(lead: Model | None, n: int) -> list[str]:
    if lead is None:
        return ["No candidate could be fitted. Each one's reason names what to change."]
    if lead.verdict == "forecast" and lead.qualifies:
        return []
    codes = {reason.code for reason in lead.reasons}
    steps = [text for causes, text in BY_REASON.items() if codes & set(causes)]
    significance = lead.significance
    if significance and significance.n_for_power and significance.n_for_power > n:
        steps.insert(
            0,
            f"Test more mixes: finding a true R² of {short(significance.power_r2)} four times in five takes "
            f"{significance.n_for_power:,} observations, and there are {n:,}.",
        )
    if lead.verdict in ("forecast", "decision") and not lead.qualifies:
        steps.insert(0, "Confirm this model on new data, declaring it as `primary` before they are measured.")
    return steps
