"""How the verdict is reached, where this differs from the source texts, and the references."""

from collections.abc import Iterator

from adequa.report.document import Block, Bullets, Heading, Paragraph, References, Strong
from adequa.report.references import cited_in
from adequa.report.sections.citing import methods_paragraph
from adequa.report.sections.goals import works_cited
from adequa.report.view import View


def methods(views: list[View]) -> Iterator[Block]:
    yield Heading(1, "Methods and references", "methods")
    yield Paragraph(
        "The report applies two texts: “the chapter” (Ibearugbulem n.d.) and “the lecture”, an "
        "unattributed lecture on checking a model's adequacy by regression analysis. A verdict starts as "
        "the lecture's class, and further evidence can only lower it.",
        "lead-in",
    )
    yield Bullets(
        [
            (
                Strong("Forecast: "),
                "F and all terms are significant, the chapter's checklist is met, no deciding check "
                "finds a fault that matters, and the cross-validated R² is within 0.2 of the adjusted one.",
            ),
            (Strong("Decision: "), "F is significant, but one of the other conditions fails."),
            (
                Strong("Inadequate: "),
                "F is not significant, or no term is, or the model predicts left-out or control "
                "observations no better than the mean.",
            ),
            (
                Strong("Untestable: "),
                "there is no F. A model with as many coefficients as observations is instead "
                "judged by its control mixes, if it has three or more.",
            ),
        ]
    )
    yield Paragraph(
        "Where the texts' printed formulas are in error, the report follows what they mean.", "lead-in"
    )
    yield Bullets(
        [
            "The chapter's formula for its RSS, the sum of squared deviations from the mean, gives the "
            "total sum of squares. The regression sum of squares is that total less the residual one.",
            "The lecture's eq. 2.16 has a stray factor 1/(N − 2), and its sum for the extra trials lacks "
            "the square. In its eq. 2.21, c comes from the inverse of the information matrix and stands "
            "under a root.",
            "The lecture's k counts the intercept; here, as in the chapter, it does not.",
        ]
    )
    yield Paragraph((Strong("References"),), "lead-in")
    yield References(
        cited_in(" ".join(["Ibearugbulem n.d.", works_cited(views[0]), *map(methods_paragraph, views)]))
    )
