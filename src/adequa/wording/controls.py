"""What the tests on the control mixes found."""

SENTENCES = {
    "control.no_spread": "It needs at least two control observations, with values that differ.",
    "control.undefined": "The model is undefined for the control {rows}.",
    "joint_f.undefined": "A control value is undefined on the scale of the fit.",
    "joint_f.found": (
        "The control mixes miss their predictions by more than the fit leads one to expect: check whether "
        "they differ in materials or curing, or lie beyond the fitted mixes."
    ),
    "joint_f.clear": "The control mixes' errors cannot be told from those that the fit leads one to expect.",
    "equivalence.no_margin": "The study declares no acceptable bias (criteria.margin).",
    "equivalence.found": "The bias of {bias:number.3} is shown to lie within ±{margin:short}.",
    "equivalence.clear": "The bias of {bias:number.3} could not be shown to lie within ±{margin:short}.",
    "paired_t.found": "The predictions are biased.",
    "paired_t.clear": "No bias was detected, which does not show accuracy.",
    "variance_ratio.found": "Observed and predicted values differ in spread.",
    "variance_ratio.clear": "No difference in spread was detected, which does not show accuracy.",
    "tracking.no_spread": "It needs at least three observations, with values that differ.",
    "tracking.found": "Observed values rise with the predicted ones.",
    "tracking.clear": "Observed values were not shown to rise with the predicted ones.",
}
