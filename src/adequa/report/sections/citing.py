"""A methods paragraph and a results paragraph, for a thesis or a paper."""

from collections.abc import Iterator, Mapping

import numpy as np

from adequa import __version__
from adequa.errors import counted, listing
from adequa.formatting import number, p_clause, share, short
from adequa.records.results import Model
from adequa.report.document import Block, Heading, Paragraph, Strong
from adequa.report.view import View
from adequa.report.vocabulary import VERDICTS, described, f_clause, in_words
from adequa.study.schema import AlphaRule

CITED_CHECKS = {
    "lack_of_fit": "lack of fit",
    "reproducibility": "reproducibility",
    "curvature": "curvature",
    "reset": "misspecification (Ramsey 1969)",
    "factor_slopes": "equal slopes",
    "outlier": "outliers",
    "shapiro_wilk": "normality (Shapiro and Wilk 1965)",
    "breusch_pagan": "constant variance (Koenker 1981)",
}
# Each test on the control mixes: its name, and what it found where it rejects and where it does not.
CONTROL_TESTS = {
    "joint_f": (
        "a joint F test",
        "The misses were larger than the fit leads one to expect",
        "The misses were no larger than the fit leads one to expect",
    ),
    "paired_t": ("a paired t test", "The paired t test found a bias", "The paired t test detected no bias"),
    "variance_ratio": (
        "Fisher's test",
        "Fisher's test found that measured and predicted values differ in spread",
        "Fisher's test detected no difference in spread",
    ),
    "equivalence": (
        "a test of equivalence (Schuirmann 1987)",
        "The bias was shown to lie within the declared margin",
        "The bias could not be shown to lie within the declared margin",
    ),
}


def text_to_cite(views: Mapping[str, View]) -> Iterator[Block]:
    """`views` go by their titles. What was done alike for all of them is said once."""
    methods = {title: own for title, view in views.items() if (own := _methods(view))}
    if not methods:
        return
    yield Heading(1, "Text to cite", "citing")
    first, *others = methods.values()
    shared = [own for own in first[1:] if others and all(own in other for other in others)]
    subjects = {title: f" for {title}" * (len(views) > 1) for title in methods}
    for title, sentences in methods.items():
        text = " ".join(sentence for sentence in sentences if sentence not in shared)
        yield Paragraph((Strong(f"Methods{subjects[title]}. "), text), "quote")
    if shared:
        yield Paragraph((Strong("Methods for each of these. "), " ".join(shared)), "quote")
    for title, subject in subjects.items():
        yield Paragraph((Strong(f"Results{subject}. "), results_paragraph(views[title])), "quote")


def methods_paragraph(view: View) -> str:
    return " ".join(_methods(view))


def _methods(view: View) -> list[str]:
    if view.results.selection.lead is None:
        return []
    lead = view.results.models[view.results.selection.lead]
    return [*_fitting(view), *_testing(view, lead), *_predicting(view, lead)]


def _fitting(view: View) -> Iterator[str]:
    results, dataset, specs = view.results, view.part.dataset, [m.spec for m in view.results.models.values()]
    what = "means of batches" if dataset.holds_means else "observations"
    how = "compared with" if all(spec.column for spec in specs) else "fitted by least squares to"
    if loads := dataset.fitted.loads:
        yield f"Strengths were worked out from the failure loads of {loads.test.shape.specimens}."
    yield (
        f"In all, {counted(len(specs), 'candidate model')} for {view.response} "
        f"{'were' if specs[1:] else 'was'} {how} {results.n:,} {what}, using adequa {__version__}."
    )
    if counts := view.rows_left_out:
        reasons = "; ".join(reason.removeprefix("excluded: ") for reason in counts)
        yield (
            f"This was after leaving out {view.total_left_out:,} of {counted(dataset.rows_read, 'row')} "
            f"({in_words(reasons)})."
        )
    compared = view.experiment and view.experiment.comparison
    if compared and np.isfinite(compared.dunnett_p).any():
        yield (
            "Each mix was compared with the plain one by the model and, as is customary, by analysis of "
            "variance and Dunnett's test (Dunnett 1955) on the single results."
        )
    if any(spec.is_mixture for spec in specs):
        yield "Mixtures were modelled by canonical polynomials (Scheffé 1958)."
    if any(spec.family == "osadebe" for spec in specs):
        yield "Osadebe's model takes each ingredient as a share of the whole mix (Anya et al. 2015)."
    if any(spec.prune for spec in specs):
        yield "Pruned models were reduced by backward elimination that kept the hierarchy of terms."
    if any(spec.grow for spec in specs):
        yield "Grown models first gained products and squares by forward selection."
    lead = results.models[results.selection.lead or ""]
    if lead.spec.weights:
        yield f"Observations were weighted by {lead.spec.weights}."
    if lead.batch:
        yield (
            f"Each of the {results.groups:,} {dataset.fitted.group_kind.plural} had a random intercept, "
            "estimated by restricted maximum likelihood (Patterson and Thompson 1971), with approximate "
            "degrees of freedom (Satterthwaite 1946)."
        )
    if lead.box_cox:
        yield "The scale of the response was checked by profile likelihood (Box and Cox 1964)."
    if results.replicates.cochran.p is not None:
        yield "The variances of replicates were compared by Cochran's test (Cochran 1941)."


def _testing(view: View, lead: Model) -> Iterator[str]:
    study, tried = view.part.study, view.results.selection.models_tried
    rule = ", derived from the costs of both kinds of error (Mudge et al. 2012)"
    level = f"α = {short(lead.alpha, 3)}{rule * isinstance(study.alpha, AlphaRule)}"
    if lead.tests["overall_f"].p is not None:
        yield (
            "Models were assessed by R², adjusted R², the standard error of regression (SER) and the "
            f"overall F test (Ibearugbulem n.d.) at {level}."
        )
    elif lead.is_judged_by_controls:
        yield (
            "A model with as many coefficients as observations has no F test. It was judged by whether the "
            f"control results rose with its predictions, at {level}, and by a 90% upper bound on its error "
            "there."
        )
    else:
        yield "The data allowed no F test of the model reported."
    if tried > 1:
        which = "one other than the primary model" if study.primary else "one"
        yield (
            f"To allow for {tried} different models, the level for recommending {which} was divided by "
            f"{tried}."
        )
    if any(each.p_coded is not None for each in lead.coefficients.values()):
        against = f" against {len(study.extra_trials)} extra trials" if study.extra_trials else ""
        yield f"Terms were tested at α = {short(study.term_level, 3)}{against}."
    if checks := [words for name, words in CITED_CHECKS.items() if lead.tests[name].statistic is not None]:
        yield f"Residuals were checked for {listing(checks)}."
    if lead.tests["robust_errors"].statistic is not None and not view.observations.groups:
        yield "Robust standard errors were computed as well (MacKinnon and White 1985)."


def _predicting(view: View, lead: Model) -> Iterator[str]:
    if lead.cv_rmse is not None:
        details = ", keeping each group in one fold" * bool(view.observations.groups)
        details += ", with the terms chosen again in each fold" * lead.spec.chooses_terms
        yield (
            f"Prediction error was estimated by {view.results.folds}-fold cross-validation (Stone "
            f"1974){details}."
        )
    if lead.control:
        names = [
            words
            for name, (words, _, _) in CONTROL_TESTS.items()
            if getattr(lead.control, name).p is not None
        ]
        tests = f", by {listing(names)}" if names else ""
        yield (
            f"Predictions were compared with {counted(lead.control.n, 'control result')} kept out of the "
            f"fit{tests}."
        )


def results_paragraph(view: View) -> str:
    results = view.results
    sentences = [] if results.recommended else ["No candidate model qualified."]
    for name in dict.fromkeys(filter(None, [results.selection.lead, results.recommended])):
        role = (
            "recommended model"
            if name == results.recommended
            else "primary model"
            if name == view.part.study.primary
            else "best candidate"
        )
        sentences += _model_sentences(view, f"The {role}", name)
    return " ".join([*sentences, *_against_the_plain_mix(view)])


def _against_the_plain_mix(view: View) -> Iterator[str]:
    compared, lead = view.experiment and view.experiment.comparison, view.results.selection.lead or ""
    if compared and view.model(lead).verdict in ("forecast", "decision"):
        higher, lower = int(np.sum(compared.model_low > 0)), int(np.sum(compared.model_high < 0))
        if count := int(np.isfinite(compared.model_low).sum()):
            yield (
                f"Of {counted(count, 'comparison')} with the plain mix, the model showed {higher} to be "
                f"higher and {lower} to be lower, each with "
                f"{short(100 * (1 - view.results.levels.diagnostic_alpha), 5)}% confidence."
            )


def _model_sentences(view: View, opening: str, name: str) -> list[str]:
    model, standing = view.results.models[name], view.results.models[view.standing[name]]
    overall, control = model.tests["overall_f"], model.control
    figures = [f"R² = {share(model.r2, 3)}"]
    if overall.p is not None:
        figures += [
            f"adjusted R² = {share(model.r2_adjusted, 3)}",
            f"SER = {view.amount(model.ser_response)}",
            f_clause(overall),
        ]
    selected = " after selection" if model.chose_terms else ""
    sentences = [f"{opening}, {described(model.spec)}, gave {', '.join(figures)}{selected}."]
    if not model.df_residual:  # an R² of 1 by construction is nothing to quote
        sentences = [
            f"{opening}, {described(model.spec)}, had as many coefficients as there were observations."
        ]
    if model.cv_rmse is not None:
        sentences.append(
            f"Its cross-validated error was {view.amount(model.cv_rmse)} (R² = {share(model.r2_cv, 3)})."
        )
    if control and control.rmse is not None:
        sentences.append(
            f"On the control mixes its root mean square error was {view.amount(control.rmse)} (R² = "
            f"{share(control.r2, 3)}), and measured less predicted averaged {view.amount(control.bias)}."
        )
        for key, (_, found, clear) in CONTROL_TESTS.items():
            if (test := getattr(control, key)).p is not None:
                t = f"t({test.df[0]}) = {number(test.statistic, 3)}, {p_clause(test.p, test.level)}"
                sentences.append(
                    f"{found if test.reject else clear}, {f_clause(test) if test.df[1:] else t}."
                )
    faults = [
        f"{words.partition(' (')[0]} ({p_clause(model.tests[key].p, model.tests[key].level)})"
        for key, words in CITED_CHECKS.items()
        if model.tests[key].reject and model.tests[key].matters is not False
    ]
    if faults:
        sentences.append(f"It failed the check{'s' * (len(faults) > 1)} for {listing(faults)}.")
    if standing.verdict in ("forecast", "decision") and not standing.qualifies:
        return [*sentences, "It was not significant once the number of models tried was allowed for."]
    form = ", as the same model in another form" * (standing is not model)
    within = " within the range of the data" if standing.verdict == "forecast" else ""
    return [*sentences, f"It was judged {VERDICTS[standing.verdict]}{within}{form}."]
