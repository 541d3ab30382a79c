"""Each kind of study's own tables, and every prediction again from the digits as printed."""

import math
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.outliers_influence import variance_inflation_factor
from tables import example, surface

from adequa.report.document import Code, Formula, Paragraph, spans
from adequa.report.formats.measure import one_line
from reports import (
    block,
    document_of,
    example_document,
    example_keys,
    inputs_of,
    right_side,
    rows,
    value,
    words,
)

PLAIN = str.maketrans("₁₂₃₄₅", "12345")


def test_the_anova_by_term_and_the_vifs_are_those_of_statsmodels_in_coded_units():
    frame = surface(5)  # no design, so that the terms overlap
    keys = {
        "response": "y",
        "predictors": ["a", "b"],
        "factors": ["kind"],
        "models": {"m": {"family": "quadratic"}},
    }
    found = inputs_of(frame, keys).parts[""].details["m"].coded
    for name in "ab":
        frame[name.upper()] = 2 * (frame[name] - frame[name].min()) / np.ptp(frame[name]) - 1
    fit = smf.ols("y ~ A * B + I(A**2) + I(B**2) + kind", frame).fit()
    wanted = anova_lm(fit, typ=3).rename({"A:B": "A*B", "I(A ** 2)": "A^2", "I(B ** 2)": "B^2"})
    assert len(found.terms) == 6
    for own in found.terms.values():
        assert [own.ss, own.df, own.f, own.p] == pytest.approx(wanted.loc[own.name].tolist(), rel=1e-7)
    for ours, theirs in {"A": "A", "A*B": "A:B", "B^2": "I(B ** 2)"}.items():
        vif = variance_inflation_factor(fit.model.exog, fit.model.exog_names.index(theirs))
        own = found.coefficients[ours]
        assert [own.estimate, own.se, own.vif] == pytest.approx([fit.params[theirs], fit.bse[theirs], vif])


def test_a_box_behnken_design_has_its_tables_and_figures_and_no_inflated_vif():
    document = example_document("box-behnken")
    for name in ("strength", "slump", "absorption"):
        label = f"{name}---reduced--"
        assert all(
            block(document, label + own) for own in ("coded-equation", "pareto", "contours", "surface")
        )
        terms = rows(document, label + "coefficients-table")[1:]
        assert max(value(row["VIF"]) for row in terms) < 1.1
        f = {row["Source"]: row["F"] for row in rows(document, label + "anova")}
        assert rows(document, label + "anova")[-1]["df"] == "16"  # 17 runs, however many cubes each has
        assert [value(f[row["Term"]]) for row in terms] == pytest.approx(
            [value(row["t"]) ** 2 for row in terms], rel=0.011
        )


def after(document, label):
    return document.blocks[document.blocks.index(block(document, label)) + 1 :]


def excel(document, label, *cells):
    """The line to paste, as a spreadsheet would work it out."""
    line = next(
        span.text
        for own in after(document, label)
        if isinstance(own, Paragraph)
        for span in spans(own.text)
        if isinstance(span, Code)
    )
    line = re.sub(r"SUM\(A2:[A-Z]2\)", "total", line[1:]).replace("^", "**")
    names = {f"{letter}2": own for letter, own in zip("ABCDE", cells, strict=False)}
    return eval(line, {"LN": math.log, "EXP": math.exp, "total": sum(cells)}, names)


@pytest.mark.parametrize("name", ["strength", "slump", "absorption"])
def test_both_equations_of_a_surface_and_the_excel_line_give_the_printed_predictions(name):
    document, label = example_document("box-behnken"), f"{name}---reduced--"
    runs = example("box-behnken-simulated").set_index("Run").iloc[:, :3]
    ser = value(
        next(row for row in rows(document, label + "measures") if row["Measure"] == "SER")["Value"].split()[0]
    )
    codings = [own for own in after(document, label + "coded-equation") if isinstance(own, Formula)][:3]
    for row in rows(document, label + "residuals")[:-1]:
        x = dict(zip(("x1", "x2", "x3"), runs.loc[row["Label"]], strict=True))
        coded = {letter: right_side(own, x) for letter, own in zip("ABC", codings, strict=True)}
        found = [
            right_side(block(document, label + "equation"), x),
            right_side(block(document, label + "coded-equation"), coded),
            excel(document, label + "equation", *x.values()),
        ]
        assert found == pytest.approx([value(row["Predicted ŷ"])] * 3, abs=0.02 * ser)


@pytest.mark.parametrize("model", ["osadebe", "scheffe-quadratic"])
def test_a_mixtures_equation_on_its_printed_shares_gives_the_printed_predictions(model):
    document = example_document("lattice")
    predicted = {row["Label"]: row["Mean"] for row in rows(document, "results")}  # it passes through these
    predicted |= {
        row["Label"].split()[0]: row["Predicted ŷ"] for row in rows(document, f"{model}--control-rows")
    }
    real = {
        row["Label"]: [value(row[own]) for own in ("water", "cement", "sand", "granite")]
        for row in rows(document, "results")
    }
    printed = rows(document, f"{model}--components")
    assert len(printed) == 20
    for row in printed:
        shares = {title.translate(PLAIN): value(text) for title, text in row.items() if title[0] in "zX"}
        cells = real[row["Label"]] if model == "osadebe" else shares.values()
        found = [
            right_side(block(document, f"{model}--equation"), shares),
            excel(document, f"{model}--equation", *cells),
        ]
        assert found == pytest.approx([value(predicted[row["Label"]])] * 2, abs=0.007)


@pytest.mark.parametrize("seed", range(4))
def test_shares_that_span_little_are_printed_with_the_decimals_that_they_need(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        [0.5, 2, 4] + random.uniform(-1, 1, (12, 3)).round(2) * (0.1, 0.3)[seed % 2], columns=list("abc")
    )
    frame["y"] = random.normal(80, 10, 12)
    document = document_of(frame, predictors=list("abc"), models={"m": {"family": "osadebe"}})
    predicted = {row["Row"]: value(row["Predicted ŷ"]) for row in rows(document, "m--residuals")[:-1]}
    for row in rows(document, "m--components"):
        shares = {title.translate(PLAIN): value(text) for title, text in row.items() if title[0] == "z"}
        assert right_side(block(document, "m--equation"), shares) == pytest.approx(
            predicted[row["Row"]], abs=0.3
        )


def test_a_transformed_model_is_shown_in_the_responses_unit_worst_first():
    frame = surface(n=20)
    document = document_of(
        frame, predictors=["a", "b"], models={"m": {"family": "linear", "transform": "log"}}
    )
    printed = rows(document, "m--residuals")[:-1]
    misses = [abs(value(row["Difference"])) for row in printed]
    assert misses == sorted(misses, reverse=True)
    for row in printed:
        a, b, y = next(
            own for own in frame[["a", "b", "y"]].to_numpy() if abs(own[0] - value(row["a"])) < 1e-5
        )
        assert value(row["Measured"]) == pytest.approx(y, abs=0.06)
        found = [
            math.exp(right_side(block(document, "m--equation"), {"a": a, "b": b})),
            excel(document, "m--equation", a, b),
        ]
        assert found == pytest.approx([value(row["Predicted"])] * 2, abs=0.1)


def test_a_lattice_has_its_own_workings_and_no_empty_ones():
    document = example_document("lattice")
    label, text = "scheffe-quadratic--", words(document)
    assert [row["Corner 2 (X₂ = 1)"] for row in rows(document, label + "vertices")] == [
        "0.5",
        "1",
        "2.5",
        "3",
    ]
    betas = [one_line(own.body) for own in after(document, label + "scheffe")[:10]]
    for line in betas[4:]:  # an examiner's calculator must give each to its last digit
        between, first, second, result = map(value, re.findall(r"[×=] (−?[\d.]+)(?! ×)(?![\d.])", line))
        assert 4 * between - 2 * first - 2 * second == pytest.approx(result, abs=5.1e-5)
    for corners in ((1,), (2, 4)):  # the equation's own coefficients, as its value at the lattice's points
        x = {f"X{at}": (at in corners) / len(corners) for at in range(1, 5)}
        assert right_side(block(document, label + "equation"), x) == pytest.approx(
            {1: 38.5033, 2: 23.58}[len(corners)], abs=1e-3
        )
    assert not any(block(document, label + own) for own in ("residuals", "anova", "diagnostics", "worked"))
    assert (
        "untestable" not in text.partition("How a model is judged")[2].rpartition("How a model is judged")[0]
    )
    controls = block(document, label + "control-rows")
    misses = [abs(value(row["d = y − ŷ"])) for row in rows(document, controls.label)[:-2]]
    assert controls.marked == {0} and misses[0] == max(misses)
    *fisher, _, total = rows(document, label + "fisher")
    assert sum(value(row["(y − mean)²"]) for row in fisher) == pytest.approx(
        value(total["(y − mean)²"]), abs=0.01
    )


def test_models_with_the_same_corners_share_their_tables():
    document = example_document("lattice-sheets")
    assert [own for own in document.numbers if own.endswith(("--vertices", "--components"))] == [
        "scheffe-linear--vertices",
        "scheffe-linear--components",
    ]
    assert block(document, "scheffe-quadratic--scheffe")


def test_mixes_off_the_lattice_get_no_lattice_formulas():
    keys = example_keys("lattice")
    frame = example("lattice-simulated").replace("0.475:1:1.5:3.5", "0.48:1:1.6:3.5")
    del keys["data"]
    assert block(document_of(frame, **keys), "scheffe-quadratic--scheffe") is None
