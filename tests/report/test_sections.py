import re

import pytest
from tables import AWKWARD

from adequa.report import maths
from adequa.report.document import Formula, Ref, Table, spans
from adequa.report.formats.measure import items_of, one_line, plain
from adequa.report.sections import build_document
from reports import words

EXAMPLES = ["hald", "chapter-5", "factorial", "lattice", "strength-laws", "concrete", "replacement"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*EXAMPLES, *AWKWARD, "nothing fits"])
def test_any_result_makes_a_whole_document(subject_of, name):
    document = build_document(subject_of(name))
    labels = [block.label for block in document.flat_blocks if getattr(block, "label", "")]
    assert len(labels) == len(set(labels))
    for block in document.flat_blocks:
        assert all(
            span.label in labels for span in spans(getattr(block, "text", "")) if isinstance(span, Ref)
        )
        if isinstance(block, Table):
            assert {len(row) for row in block.rows} == {len(block.columns)}
    assert not re.search(r"(?i)\b(?:the chapter|lecture)\b", words(document).replace("Chapter 5", ""))
    assert not re.search(r"\b(None|nan|inf)\b|p = 0\.000\b|the full report", words(document))


def test_the_chapters_example_is_not_flattered(subject_of):
    text = words(build_document(subject_of("chapter-5")))
    first_page = text.partition("Contents")[0]
    for phrase in (
        "No model qualifies",
        "F = 20.72 is not significant",
        "13% of the time",
        "5 do not follow",
    ):
        assert phrase in first_page
    assert "after the fact" in text


def test_the_text_to_cite_and_its_references(subject_of):
    document = build_document(subject_of("hald"))
    assert "F(2, 10) = 230, p < 0.001" in plain(document.headlines["Results"], document)
    assert "(Ramsey 1969)" in document.headlines["Methods"]
    assert "Ramsey, J. B. (1969)" in words(document)
    assert "Scheffé, H." not in words(document)


def test_page_one_says_which_rows_the_model_holds_for(subject_of):
    first_page = words(build_document(subject_of("strength-laws", primary="abrams"))).partition("Contents")[0]
    assert "wc = water / cement from 0.2669 to 0.9; only where age = 28" in first_page


def test_the_text_to_cite_does_not_quote_a_saturated_r2(subject_of):
    assert "R² = 1.000" not in build_document(subject_of("lattice")).headlines["Results"]


def calculator(node):
    """The formula as Python, or None if it holds a symbol."""
    match node:
        case maths.Atom("number" | "operator" | "sign", text) if text != "…":
            return text.replace("−", "-").replace("×", "*").replace(",", "")
        case maths.Row():
            parts = [calculator(item) for item in items_of(node)]
            return None if None in parts else re.sub(r"\)\(", ")*(", "".join(parts))
    pattern, inner = {
        maths.Fraction: ("(({})/({}))", ("above", "below")),
        maths.Root: ("(({})**0.5)", ("body",)),
        maths.Brackets: ("({})", ("body",)),
        maths.Scripts: ("{}**({})", ("base", "sup")),
    }.get(type(node), ("", ()))
    parts = [calculator(getattr(node, field)) for field in inner]
    return pattern.format(*parts) if parts and None not in parts else None


@pytest.mark.parametrize("name", [*EXAMPLES, "44 terms", "tiny units"])
def test_an_examiner_with_a_calculator_gets_each_result(subject_of, name):
    checked = 0
    for block in build_document(subject_of(name)).blocks:
        if not isinstance(block, Formula):
            continue
        sides = [[]]
        for item in items_of(block.body):
            if isinstance(item, maths.Atom) and (item.kind == "relation" or item.text.startswith(":")):
                sides.append([])
            else:
                sides[-1] += [item] if item != maths.Atom("sign", "\u2009") else []
        numeric = [text for side in sides if side and (text := calculator(maths.Row(tuple(side))))]
        if len(numeric) > 1 and not re.fullmatch(r"[\d.]+", numeric[0]):
            assert eval(numeric[0]) == pytest.approx(eval(numeric[1]), rel=1e-3, abs=1e-9), one_line(
                block.body
            )
            checked += 1
    assert checked >= 3


def test_a_long_table_is_capped_but_keeps_its_flagged_row(built):
    report = built("strength-laws")
    document = build_document(report.inputs)
    table = next(block for block in document.blocks if getattr(block, "label", "") == "abrams--residuals")
    assert [table.rows[index][0] for index in table.marked] == ["385"]
    assert "Only 20 of 80 rows" in plain(table.note, document)
    assert (
        len((report.folder / "tables/abrams--residuals.csv").read_text(encoding="utf-8").splitlines()) == 81
    )
