"""What to try next. Each step is one that can be followed with this design and this model."""

from collections.abc import Iterator

from adequa.families.transforms import TRANSFORMS
from adequa.records.findings import Finding
from adequa.records.results import Model

# Each step, and the findings or the reasons that call for it.
STEPS = {
    "advice.saturated": ("no_scatter.saturated",),
    "advice.exact": ("no_scatter.exact",),
    "advice.more_groups": ("few_groups",),
    "advice.controls": ("controls_alone", "control"),
    "advice.by_factor": ("factor_slopes",),
    "advice.shape": ("reset", "lack_of_fit"),
    "advice.outlier": ("outlier",),
    "advice.range": ("r2.narrow",),
    "advice.influence": ("f", "unpruned_f", "ser", "reproducibility"),
    "advice.fewer_terms": ("r2_cv", "r2_gap", "clustered"),
}


def advice(lead: Model | None, n: int, study: str) -> list[Finding]:
    """`lead` is not yet worded, and `n` counts the separate mixes."""
    if lead is None:
        return [Finding("advice.nothing_fitted")]
    steps = [Finding("advice.weights", **note.text.values) for note in lead.notes if note.code == "uneven"]
    if lead.verdict == "forecast" and lead.qualifies:
        return steps
    if lead.verdict in ("forecast", "decision") and not lead.qualifies:
        steps.append(
            Finding(
                "advice.confirm" if not lead.about_zero or lead.tests["tracking"].reject else "advice.shape"
            )
        )
    significance = lead.significance
    if significance and significance.n_for_power and significance.n_for_power > n:
        steps.append(Finding("advice.power", r2=significance.power_r2, needed=significance.n_for_power, n=n))
    causes = {code for reason in lead.reasons for code in (reason.code, reason.text.code)}
    causes |= {note.code for note in lead.notes if note.code == "few_groups"}
    steps += _for_this_model(lead, causes)
    steps += [Finding(step) for step, own in STEPS.items() if causes & set(own)]
    can_gain = not lead.spec.column and "no_scatter.exact" not in causes
    return steps + [Finding("advice.more", study=study.partition("/")[0])] * can_gain


def _for_this_model(lead: Model, causes: set[str]) -> Iterator[Finding]:
    if "curvature" in causes:
        names = next(reason.text for reason in lead.reasons if reason.code == "curvature").values["names"]
        yield Finding("advice.axial" if len(names) > 1 else "advice.square", names=names)
    if causes & {"curvature", "reset", "lack_of_fit", "outlier", "ser"} and (better := _better_scale(lead)):
        yield better
    if causes & {"no_significant_term", "terms"} and "few_groups" not in causes:
        can_prune = lead.spec.definition.is_linear and not lead.spec.chooses_terms
        yield Finding("advice.prune" if can_prune else "advice.fewer_terms")
    if "r2" in causes and not causes & {"r2.narrow", *STEPS["advice.influence"]}:
        yield Finding("advice.influence")


def _better_scale(lead: Model) -> Finding | None:
    """Where Box and Cox's interval rules out the model's own scale, and allows another."""
    if lead.box_cox is None:
        return None
    best = lead.box_cox.power
    powers: dict[str | None, float] = {None: 1} | {name: own.power for name, own in TRANSFORMS.items()}
    nearest = min(powers, key=lambda name: abs(powers[name] - best))
    if nearest == lead.spec.transform or lead.box_cox.allows(lead.spec.scale.power):
        return None
    return Finding("advice.transform", name=nearest) if nearest else Finding("advice.no_transform")
