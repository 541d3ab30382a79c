"""The headline numbers, which LaTeX offers as macros."""

import re

from adequa.formatting import degrees, number, p_value, share, short
from adequa.report.document import Text
from adequa.report.sections.citing import methods_paragraph, results_paragraph
from adequa.report.view import View
from adequa.report.vocabulary import f_clause, verdict_word

DIGIT_WORDS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")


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
        "Verdict": verdict_word(view.model(results.selection.lead).verdict),
        "RSquared": share(model.r2, 3),
        "RSquaredAdjusted": share(model.r2_adjusted, 3),
        "RSquaredCV": share(model.r2_cv, 3),
        "SER": number(model.ser_response, 3),
        "CVError": number(model.cv_rmse, 3),
        "ControlError": number(model.control.rmse if model.control else None, 3),
        "F": number(overall.statistic, 3),
        "FCritical": number(overall.critical, 3),
        "DFModel": str(overall.df[0] if overall.df else model.df_model),
        "DFResidual": degrees(overall.df[1]) if overall.df else str(model.df_residual),
        "P": p_value(overall.p, overall.level),
        "Alpha": short(model.alpha, 3),
        "FTest": f_clause(overall) if overall.p is not None else "no F test",
        "Methods": methods_paragraph(view),
        "Results": results_paragraph(view),
    }
