"""How a verdict is reached, and the references."""

from collections.abc import Iterator

from adequa.report.document import Block, Bullets, Heading, Paragraph, References, Strong
from adequa.report.references import cited_in
from adequa.report.sections.citing import methods_paragraph
from adequa.report.sections.goals import works_cited
from adequa.report.view import View


def methods(views: list[View]) -> Iterator[Block]:
    yield Heading(1, "How a model is judged", "methods")
    yield Paragraph("Each model gets one of four verdicts.", "lead-in")
    yield Bullets(
        [
            (
                Strong("Fit for forecasts (“forecast”). "),
                "The model is significant, and so is each term that is tested and that no higher term "
                "contains. It meets the checklist of Ibearugbulem (n.d.) on R², adjusted R², the SER and "
                "F. No deciding check finds a fault that matters, and the cross-validated R² is within 0.2 "
                "of the adjusted one.",
            ),
            (
                Strong("Not fit for forecasts (“decision”). "),
                "The model is significant, but another of those conditions fails. It can still guide "
                "decisions.",
            ),
            (
                Strong("Inadequate. "),
                "The model is not significant, or none of its terms is, or it predicts new mixes no better "
                "than the mean of the results does.",
            ),
            (
                Strong("Untestable. "),
                "The data allow no test. A model with as many coefficients as observations escapes this if "
                "it has three or more control mixes, which then judge it alone.",
            ),
        ]
    )
    yield Heading(1, "References", "references")
    yield References(
        cited_in(" ".join(["Ibearugbulem n.d.", works_cited(views[0]), *map(methods_paragraph, views)]))
    )
