"""Paragraphs for a thesis or a paper, and the headline numbers that LaTeX offers as macros."""

import re
from collections.abc import Iterator

from adequa import __version__
from adequa.errors import counted, listing
from adequa.formatting import number, p_clause, p_value, share, short
from adequa.records.results import Model
from adequa.report.document import Block, Paragraph, Strong, Text
from adequa.report.view import View
from adequa.report.vocabulary import VERDICTS, described, f_clause, verdict_word
from adequa.study.schema import AlphaRule

CITED_CHECKS = {
    "lack_of_fit": "lack of fit",
    "reproducibility": "reproducibility",
    "curvature": "curvature",
    "reset": "misspecification (Ramsey 1969)",
    "outlier": "outliers",
    "shapiro_wilk": "normality (Shapiro and Wilk 1965)",
    "breusch_pagan": "constant variance (Koenker 1981)",
}
DIGIT_WORDS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")


def text_to_cite(view: View) -> Iterator[Block]:
    if view.results.selection.lead:
        yield view.heading(1, "Text to cite", "citing")
        yield Paragraph((Strong("Methods. "), methods_paragraph(view)), "quote")
        yield Paragraph((Strong("Results. "), results_paragraph(view)), "quote")


def methods_paragraph(view: View) -> str:
    results, study, dataset = view.results, view.part.study, view.part.dataset
    if results.selection.lead is None:
        return ""
    lead, models = results.models[results.selection.lead], results.models.values()
    what = "means of batches" if dataset.averaged and dataset.specimens else "observations"
    fitted = "fitted by least squares to" if any(not m.spec.column for m in models) else "compared with"
    checks = [words for name, words in CITED_CHECKS.items() if lead.tests[name].statistic is not None]
    excluded = [group for group in dataset.left_out if group.reason.startswith("excluded: ")]
    rule = (
        ", derived from the costs of both kinds of error (Mudge et al. 2012)"
        if isinstance(study.alpha, AlphaRule)
        else ""
    )
    sentences = {
        f"In all, {counted(len(models), 'candidate model')} for {view.response} {'was' if len(models) == 1 else 'were'} {fitted} "
        f"{results.n:,} {what}, using adequa {__version__}.": True,
        f"This was after excluding {counted(sum(len(group.rows) for group in excluded), 'row')} of the table "
        f"({listing([group.reason.removeprefix('excluded: ') for group in excluded])}).": bool(excluded),
        "Mixtures were modelled by canonical polynomials (Scheffé 1958).": any(
            m.spec.family in ("scheffe", "osadebe") for m in models
        ),
        "The variances of replicates were compared by Cochran's test (Cochran 1941).": results.replicates.cochran.p
        is not None,
        "Models were assessed by R², adjusted R², the standard error of regression (SER) and the overall F test "
        f"(Ibearugbulem n.d.) at α = {short(lead.alpha, 3)}{rule}.": True,
        f"Terms were tested at α = {short(study.term_level, 3)}"
        + (f" against {len(study.extra_trials)} extra trials" if study.extra_trials else "")
        + (
            "; pruned models were reduced by backward elimination that kept the hierarchy of terms."
            if any(m.spec.prune for m in models)
            else "."
        ): bool(lead.terms),
        f"Residuals were checked for {listing(checks)}.": bool(checks),
        "Robust standard errors were computed as well (MacKinnon and White 1985).": lead.tests[
            "robust_errors"
        ].statistic
        is not None
        and not lead.tests["robust_errors"].df,
        f"Prediction error was estimated by {results.folds}-fold cross-validation (Stone 1974)"
        + (", keeping each group in one fold" if dataset.fitted.groups else "")
        + (", with pruning repeated in each fold." if lead.spec.prune else "."): lead.cv_rmse is not None,
        f"Predictions were tested on {counted(dataset.control.n if dataset.control else 0, 'control observation')}"
        + (
            ", with a test of equivalence (Schuirmann 1987)." if study.criteria.margin else "."
        ): dataset.control is not None,
        f"To allow for {results.selection.models_tried} different models, the level for recommending one"
        f"{' other than the primary model' if study.primary else ''} was divided by that number.": results.selection.models_tried
        > 1,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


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
        sentences += _model_sentences(view, f"The {role}", results.models[name])
    return " ".join(sentences)


def _model_sentences(view: View, opening: str, model: Model) -> list[str]:
    overall, control = model.tests["overall_f"], model.control
    figures = [f"R² = {share(model.r2, 3)}"]
    if overall.p is not None:
        figures += [
            f"adjusted R² = {share(model.r2_adjusted, 3)}",
            f"SER = {view.amount(model.ser_response)}",
            f_clause(overall),
        ]
    selected = " after selection" if model.pruning and model.pruning.steps else ""
    sentences = [f"{opening}, {described(model.spec)}, gave {', '.join(figures)}{selected}."]
    if model.cv_rmse is not None:
        sentences.append(
            f"Its cross-validated error was {view.amount(model.cv_rmse)} (R² = {share(model.r2_cv, 3)})."
        )
    if control and control.rmse is not None:
        tested = f", {f_clause(control.joint_f)}" if control.joint_f.p is not None else ""
        sentences.append(
            f"On the control mixes its root mean square error was {view.amount(control.rmse)}{tested}."
        )
    faults = [
        f"{words.partition(' (')[0]} ({p_clause(model.tests[name].p, model.tests[name].level)})"
        for name, words in CITED_CHECKS.items()
        if model.tests[name].reject
    ]
    if faults:
        sentences.append(f"It failed the check{'s' * (len(faults) > 1)} for {listing(faults)}.")
    if model.verdict in ("forecast", "decision") and not model.qualifies:
        return [*sentences, "It was not significant once the number of models tried was allowed for."]
    within = " within the range of the data" if model.verdict == "forecast" else ""
    return [*sentences, f"It was judged {VERDICTS[model.verdict]}{within}."]


def headlines(views: dict[str, View]) -> dict[str, Text]:
    found: dict[str, Text] = {}
    for index, (part, view) in enumerate(views.items()):
        prefix = _letters(part)
        if part and (not prefix or f"{prefix}Observations" in found):
            prefix += _letters(f"part {index + 1}")
        found |= {prefix + key: text for key, text in _headlines(view).items()}
    return found


def _letters(name: str) -> str:
    """A TeX macro's name may hold nothing but letters."""
    words = re.findall("[A-Za-z]+|[0-9]", name)
    return "".join(DIGIT_WORDS[int(each)] if each.isdigit() else each.capitalize() for each in words)


def _headlines(view: View) -> dict[str, Text]:
    results = view.results
    found: dict[str, Text] = {"Observations": f"{results.n:,}", "Recommended": results.recommended or "none"}
    if results.selection.lead is None:
        return found
    model = results.models[results.selection.lead]
    overall = model.tests["overall_f"]
    return found | {
        "Model": results.selection.lead,
        "Verdict": verdict_word(model.verdict),
        "RSquared": share(model.r2, 3),
        "RSquaredAdjusted": share(model.r2_adjusted, 3),
        "RSquaredCV": share(model.r2_cv, 3),
        "SER": number(model.ser_response, 3),
        "CVError": number(model.cv_rmse, 3),
        "ControlError": number(model.control.rmse if model.control else None, 3),
        "F": number(overall.statistic, 3),
        "FCritical": number(overall.critical, 3),
        "DFModel": str(model.df_model),
        "DFResidual": str(model.df_residual),
        "P": p_value(overall.p, overall.level),
        "Alpha": short(model.alpha, 3),
        "FTest": f_clause(overall) if overall.p is not None else "no F test",
        "Methods": methods_paragraph(view),
        "Results": results_paragraph(view),
    }
