"""A model's verdict, and the steps that led to it."""

from collections.abc import Iterator

from adequa.report.document import Block, Bullets, Paragraph, Strong, Text, spans
from adequa.report.view import ModelView
from adequa.report.vocabulary import VERDICTS, described

CLASSES = {
    "forecast": "The first finds that the model is significant, as is every term that must be",
    "decision": "The first finds the model significant, but not every one of its terms",
    "inadequate": (
        "The first finds that the model as a whole is not significant, or that none of its terms is"
    ),
    "untestable": "The first finds no way to test whether the model is significant",
}


def verdict(shown: ModelView) -> Iterator[Block]:
    """The section "The verdict"."""
    model, own = shown.model, VERDICTS[shown.model.verdict]
    yield shown.heading("The verdict", "verdict")
    steps = f"The model is {described(model.spec)}. " if model.spec.column else ""
    conclusion: Text = (Strong(f"The model is {own}"), ", for these reasons:" if model.reasons[1:] else ".")
    if shown.standing != shown.name:
        conclusion = (
            f"{same_model(shown)} Written in these terms it has weaknesses, for which results.json records "
            f"this form as {own}:"
        )
    elif not model.is_judged_by_controls:
        adequacy = model.adequacy or "untestable"
        outcome = "leaves it there" if model.reasons else "finds no fault that matters"
        steps += (
            f"The verdict is reached in two steps. {CLASSES[adequacy]}. That puts it in the adequacy class "
            f"“{adequacy}”. The second step weighs the further evidence, which can only lower that class, "
            f"and {outcome if model.verdict == adequacy else 'here does so'}. "
        )
    yield Paragraph((steps, *spans(conclusion)), "lead-in" if model.reasons else "body")
    if model.reasons:
        yield Bullets([shown.sentence(reason.text) for reason in model.reasons])


def same_model(shown: ModelView) -> str:
    """For a candidate whose verdict is that of another form of it."""
    return (
        f"This is the model {shown.standing} in another form, and gives the same fitted values. So it has "
        f"that model's verdict: it is {VERDICTS[shown.verdict]}."
    )
