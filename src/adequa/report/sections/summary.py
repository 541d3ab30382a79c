"""Page 1: all that a reader needs who reads no further."""

from collections.abc import Iterator
from typing import Literal

from adequa.errors import counted
from adequa.expressions.syntax import substituted
from adequa.formatting import p_clause, percent, short
from adequa.records.results import Model
from adequa.records.table import GroupKind
from adequa.report.document import (
    Banner,
    Beside,
    Block,
    Bullets,
    Facts,
    Formula,
    Paragraph,
    Strong,
    Text,
    spans,
)
from adequa.report.figures.agreement import measured_against_predicted
from adequa.report.sections.checklist import checklist
from adequa.report.sections.choosing import on_page_one
from adequa.report.sections.model.equation import is_long, legend
from adequa.report.sections.model.significance import origin
from adequa.report.sections.model.verdict import same_model
from adequa.report.sections.plan import plan_fact
from adequa.report.sections.table_shapes import with_keys
from adequa.report.sections.valid_range import valid_range
from adequa.report.typeset import equation
from adequa.report.view import ModelView, View
from adequa.report.vocabulary import VERDICTS, described, in_words

TONES: dict[str, Literal["good", "limited", "bad"]] = {"forecast": "good", "decision": "limited"}
CHARACTERS_A_LINE, EQUATION_CHARACTERS_A_LINE = 90, 90
LINES_ABOVE_LARGE_PLOT, LINES_ABOVE_SMALL_PLOT = 11, 26
LINES_LESS_ON_LETTER = 3
NOTES_SHOWN = ("total", "mixture", "uneven", "control_gap", "few_groups")
MOST_REASONS = 4
MOST_REASON_CHARACTERS = 520


def summary(view: View) -> Iterator[Block]:
    results = view.results
    if results.selection.lead is None:
        yield Banner(
            "bad", "No model could be fitted", "None of the candidates can be estimated from these data."
        )
        yield Bullets(
            [(Strong(f"{name}: "), model.reasons[0].text) for name, model in results.models.items()]
        )
        yield from map(Paragraph, [*left_out(view), *filter(None, [view.part.study.source])])
        return
    lead = view.model(results.selection.lead)
    banner, points, facts = _banner(lead), [*_reasons(lead), *_cautions(lead)], list(_facts(lead))
    texts = [view.part.study.title or "", view.response, banner.text, *points, *(text for _, text in facts)]
    lines = sum(map(_lines, texts)) + LINES_LESS_ON_LETTER * (view.part.study.paper == "Letter")
    printed = (
        substituted(lead.model.formula.printed, lead.symbols)
        if lead.model.formula and not lead.model.spec.column
        else ""
    )
    fits = lines + len(printed) / EQUATION_CHARACTERS_A_LINE <= LINES_ABOVE_SMALL_PLOT
    if printed and not fits:
        too_long = "It is too long for this page: see "
        facts[0] = "Equation", (too_long, lead.ref("form"), ".")  # in place of its symbols
    yield banner
    if points:
        yield Bullets(points)
    if printed and fits:
        yield Formula(equation(lead))
    yield Facts(facts)
    if lines + _lines(printed) <= LINES_ABOVE_LARGE_PLOT:
        yield from (checklist(lead), measured_against_predicted(lead))
    else:
        yield Beside(checklist(lead), measured_against_predicted(lead, (80, 66)))


def _lines(text: Text) -> int:
    """Roughly: this only chooses a layout that keeps the answer on one page."""
    characters = sum(
        len(span if isinstance(span, str) else getattr(span, "text", "Section 3.1")) for span in spans(text)
    )
    return 1 + characters // CHARACTERS_A_LINE


def typical_error(model: Model, groups: GroupKind) -> tuple[float | None, str]:
    if model.cv_rmse is not None:
        return (
            model.cv_rmse,
            f"the RMSE on {groups.plural if model.batch else 'observations'} left out of the fit",
        )
    if model.control and model.control.rmse is not None:
        return (
            model.control.rmse,
            f"the RMSE on {counted(model.control.n, 'control result')}",
        )
    return model.ser_response, "the SER within the fit; on new mixes it is likely to be larger"


def _banner(lead: ModelView) -> Banner:
    name, model, results = lead.name, lead.model, lead.view.results
    subject = f"{name} ({described(model.spec)})"
    meaning = {
        "forecast": "is fit for forecasts within the range of the data"
        + (
            ". It passed the tests of significance and the checklist, and no deciding check found a fault "
            "that matters."
            if not model.reasons
            else "."
        ),
        "decision": ("is the best available, and" if name == results.recommended else "is")
        + " not fit for forecasts. It may guide decisions, such as which way a predictor acts.",
        "inadequate": "is inadequate: use it neither for forecasts nor for decisions.",
        "untestable": "is untestable: these data can neither support nor refute it.",
    }[lead.verdict]
    tone = TONES.get(lead.verdict, "bad")
    if name == results.recommended:
        return Banner(tone, f"Recommended model: {name}", f"This model, {described(model.spec)}, {meaning}")
    if results.recommended:
        other = results.models[results.recommended]
        same = ", the same model in another form" * (lead.standing == results.recommended)
        return Banner(
            tone,
            f"Primary model: {name}",
            f"The model declared beforehand, {described(model.spec)}, {meaning} The recommended model is "
            f"{results.recommended}{same or f', which is {VERDICTS[other.verdict]}'}.",
        )
    if lead.verdict in ("forecast", "decision"):
        meaning = (
            f"is significant on its own, but not once the {results.selection.models_tried} models tried "
            "are allowed for."
        )
    role = "primary model" if name == lead.view.part.study.primary else "best failure"
    return Banner("bad", "No model qualifies", f"The {role}, {subject}, {meaning}")


def _reasons(lead: ModelView) -> Iterator[Text]:
    reasons, length = lead.model.reasons, 0
    if lead.standing != lead.name:
        yield f"{same_model(lead)} The weaknesses of this form alone are in ", lead.ref("verdict"), "."
        return
    for index, reason in enumerate(reasons):
        length += len(reason.text)
        if index and (index >= MOST_REASONS or length > MOST_REASON_CHARACTERS) and index < len(reasons) - 1:
            yield f"{len(reasons) - index} further reasons are in ", lead.ref("verdict"), "."
            return
        yield lead.sentence(reason.text)


def left_out(view: View) -> Iterator[Text]:
    """How many rows of data no model saw, and why."""
    if counts := view.rows_left_out:
        total, largest = view.total_left_out, sorted(counts.items(), key=lambda each: -each[1])
        reasons = [
            f"{count:,}: {reason}" if counts[reason] < total else reason for reason, count in largest[:3]
        ]
        yield (
            Strong(
                f"{total:,} of the {view.part.dataset.rows_read:,} rows {'was' if total == 1 else 'were'} "
                "left out"
            ),
            f" ({in_words('; '.join(reasons))}{'; and more' * bool(largest[3:])}). See ",
            view.ref("data"),
            ".",
        )


def _cautions(lead: ModelView) -> Iterator[Text]:
    model, view = lead.model, lead.view
    results, primary = view.results, view.part.study.primary
    yield from left_out(view)
    if primary and primary != lead.name:
        yield (
            Strong(f"The primary model, {primary}, cannot be estimated. "),
            results.models[primary].reasons[0].text,
        )
    if view.part.study.specimens and not view.part.dataset.sampling.averages:
        yield (
            Strong("Each specimen counts as an observation, as the study declares. "),
            "If a row's specimens came from one batch, the tests and intervals are too generous.",
        )
    if model.alpha and model.alpha > 0.05:
        yield (
            Strong(f"α = {short(model.alpha, 3)} is more lenient than the usual 0.05: "),
            f"a model that explains nothing passes the F test {percent(model.alpha)} of the time.",
        )
    if view.part.study.exclude and (restored := results.models[lead.standing].verdict_with_excluded):
        outcome = "still" if restored == lead.verdict else "instead"
        yield f"With the excluded rows put back, the model is {outcome} {VERDICTS[restored]}."
    if results.replicates.strays:
        yield "At least one measured value strays from its repeats (", view.ref("measurements"), ")."
    told = [reason.text for reason in model.reasons]
    yield from (note.text for note in model.notes if note.code in NOTES_SHOWN and note.text not in told)
    if any(check.agrees is False for check in model.claims.values()):
        yield Strong("Printed figures: "), model.claims_findings[0]
    if results.recommended is None and results.selection.advice:
        yield Strong("Next: "), *spans(with_keys(results.selection.advice[0]))


def _facts(lead: ModelView) -> Iterator[tuple[Text, Text]]:
    model, view = lead.model, lead.view
    if model.spec.column:
        yield "Predictions", f"The column {model.spec.column}, computed elsewhere."
    else:
        symbols = legend(lead)
        yield "Symbols", ("See ", lead.ref("form"), ".") if is_long(symbols) else symbols
    ranges = valid_range(lead)
    yield (
        "Valid range",
        ("See ", lead.ref("form"), ".") if is_long(ranges) and not model.spec.column else ranges,
    )
    error, kind = typical_error(model, view.observations.group_kind)
    if error is not None:
        control = model.control
        also = (
            f"; {view.amount(control.rmse)} on the control mixes"
            if control and control.rmse and model.cv_rmse
            else ""
        )
        yield "Typical error", (Strong(f"±{view.amount(error)}"), f" ({kind}){also}.")
    yield from on_page_one(view)
    if model.unseen:
        yield "Not ruled out", lead.sentence(model.unseen.text)
    overall = model.tests["overall_f"]
    outcome = "" if overall.p is None else f" The F test gives {p_clause(overall.p, model.alpha)}."
    yield "Significance level", (Strong(f"α = {short(model.alpha, 3)}"), f", {origin(lead)}.{outcome}")
    yield from plan_fact(view)
    if view.part.study.source and not view.prefix:  # else the overview has it
        yield "Source of data", view.part.study.source
