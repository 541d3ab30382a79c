"""What the report says must be true, whole, and clear to a reader who has nothing else."""

import re

import numpy as np
import pandas as pd
import pytest
from tables import example, surface

import adequa
from adequa.formatting import raised
from adequa.report.formats.measure import one_line
from adequa.report.sections import build_document
from adequa.report.vocabulary import verdict_sentence
from reports import (
    block,
    document_of,
    example_document,
    example_keys,
    first_page,
    inputs_of,
    rows,
    value,
    words,
)

LINE = {"m": {"family": "linear"}}


def test_the_text_to_cite_for_a_lattice_says_what_was_done_and_found():
    keys, frame = example_keys("lattice"), example("lattice-simulated")
    frame.loc[frame.Set == "control", ["Cube 1", "Cube 2", "Cube 3"]] += 1
    del keys["data"], keys["detail"]
    cited = document_of(frame, **keys | {"models": {"m": keys["models"]["scheffe-quadratic"]}}).headlines
    assert not re.search(r"adjusted R²|SER|overall F", cited["Methods"] + cited["Results"])
    assert (
        "paired t test" in cited["Methods"] and "The paired t test found a bias, t(9) = " in cited["Results"]
    )
    assert "could not be shown to lie within" in cited["Results"]


def test_page_one_and_the_text_to_cite_say_what_was_left_out():
    frame = surface(n=90)
    frame.loc[30:, "a"] = np.nan
    document = document_of(frame, predictors=["a", "b"], models=LINE)
    assert "60 of the 90 rows were left out (no value for a)" in first_page(document)
    assert "leaving out 60 of 90 rows" in document.headlines["Methods"]
    assert "left out (" not in first_page(example_document("lattice"))
    assert "of the 1,030 rows were left out (" in first_page(example_document("strength-laws"))  # by `where`


def test_a_result_measured_once_for_each_mix_loses_nothing_in_the_rows_of_other_ages():
    mixes = surface(n=12).assign(mix=list("ABCDEFGHIJKL"))
    frame = pd.concat([mixes.assign(age=7), mixes.assign(age=28, y=np.nan)], ignore_index=True)
    keys = {"id": "mix", "predictors": ["a", "b"], "models": LINE}
    assert "left out (" not in first_page(document_of(frame, **keys))
    frame.loc[0, "y"] = np.nan
    assert "2 of the 24 rows were left out (no value for y)" in first_page(document_of(frame, **keys))
    frame.loc[12:14, "y"] = mixes.y[:3].to_numpy()  # some mixes have two results, so the others lack one
    assert "10 of the 24 rows were left out" in first_page(document_of(frame, group="mix", **keys))


def test_a_mix_typed_in_its_first_row_alone_loses_nothing_in_the_others():
    mixes = surface(n=12).assign(mix=list("ABCDEFGHIJKL"), age=7)
    frame = pd.concat([mixes, pd.DataFrame({"age": [28] * 12})], ignore_index=True)
    keys = {"predictors": ["a", "b"], "models": LINE}
    assert "left out (" not in first_page(document_of(frame, id="mix", **keys))
    frame.loc[12, "a"] = 5.0
    assert "1 of the 24 rows was left out" in first_page(document_of(frame, id="mix", **keys))


def test_a_row_that_lacks_several_values_counts_once():
    frame = surface(n=30)
    frame.loc[:3, "a"] = frame.loc[2:5, "b"] = frame.loc[5:6, "y"] = np.nan
    document = document_of(frame, predictors=["a", "b"], models=LINE)
    assert "7 of the 30 rows were left out (4: no value for a; 4: no value for b; 2:" in first_page(document)
    assert "leaving out 7 of 30 rows" in document.headlines["Methods"]


def test_page_one_says_so_where_each_specimen_counts_as_an_observation():
    frame = surface(n=12).assign(second=lambda own: own.y + own.c / 50).rename(columns={"y": "first"})
    keys = {"specimens": ["first", "second"], "predictors": ["a", "b"], "models": LINE}
    assert "too generous" in first_page(document_of(frame, replicates="independent", **keys))
    assert "too generous" not in first_page(document_of(frame, **keys))


def test_what_was_done_alike_for_several_responses_is_said_once():
    cited = words(example_document("box-behnken")).rpartition("Text to cite")[2]
    own, _, shared = cited.partition("Methods for each of these.")
    assert cited.count("backward elimination") == shared.count("backward elimination") == 1
    assert "Cochran's test" in own.partition("Methods for Slump")[0]  # only strength has specimens
    assert (own.count("Methods for"), shared.count("Results for")) == (3, 3)


def test_a_caption_promises_bars_only_where_there_are_repeats():
    document = example_document("box-behnken")
    assert "Where a mix has repeats" in block(document, "slump---measured").caption
    assert ". Bars reach" in block(document, "strength---measured").caption


def test_the_valid_range_states_the_rule_that_flags_a_mix():
    lattice = words(example_document("lattice"))
    assert (
        "Blends of the corner mixes 0.45:1:1.25:2.5, 0.5:1:2.5:3, 0.5:1:1.75:4.5 and 0.7:1:2.5:4.5" in lattice
    )
    assert "are ratios to cement" in first_page(example_document("lattice"))
    frame = surface(n=30).round(2)
    frame["b"] = (100 + 6 * frame.a + frame.b / 10).round()  # so that two corners of the ranges are empty
    keys = {"response": "y", "predictors": ["a", "b"], "models": LINE}
    found = re.search(
        r"That rules out a = ([\d.]+), b = ([\d.]+), for", first_page(document_of(frame, **keys))
    )
    a, b = map(float, found.groups())
    assert frame.a.min() <= a <= frame.a.max() and frame.b.min() <= b <= frame.b.max()
    assert adequa.validate(frame, **keys).predict(pd.DataFrame({"a": [a], "b": [b]}), "m").extrapolated.all()
    assert "no more remote" not in first_page(document_of(frame, predictors=["a"], models=LINE))


def test_one_model_gets_one_verdict_and_the_record_of_each_form_is_told():
    inputs = inputs_of(None, example_keys("lattice") | {"primary": "ibearugbulem"})
    results, document = inputs.parts[""].results, build_document(inputs)
    assert [results.models[name].verdict for name in ("scheffe-linear", "ibearugbulem")] == [
        "forecast",
        "decision",
    ]
    verdicts = {row["Model"]: row["Verdict"] for row in rows(document, "comparison")}
    assert verdicts["scheffe-linear"] == verdicts["ibearugbulem"] == "fit for forecasts"
    assert "This is the model scheffe-linear in another form" in first_page(document)
    assert "not fit" not in first_page(document) + document.headlines["Results"] + verdict_sentence(results)
    assert "results.json records this form as not fit for forecasts" in words(document)


def test_a_form_with_an_idle_term_keeps_its_verdict_when_no_other_form_does_better():
    keys = example_keys("lattice")
    document = build_document(
        inputs_of(None, keys | {"models": {"m": keys["models"]["ibearugbulem"]}, "detail": []})
    )
    assert rows(document, "comparison")[0]["Verdict"] == "not fit for forecasts"


@pytest.mark.parametrize("name", ["lattice", "replacement", "box-behnken"])
def test_each_abbreviation_is_defined_once_and_close_to_its_first_use(name):
    text = words(example_document(name))
    for short in ("SER", "RMSE", "CoV", "SD", "VIF", "df", "RESET", "α", "R²"):
        if first := re.search(rf"\b{short}(?!\w)", text):
            meaning = r" is (?:the (?:share|standard|root|sig)|Ramsey)| stands for|, the \w+ \w+ \w+, is"
            defined = list(re.finditer(rf"(?<!djusted )\b{short}(?:{meaning})", text))
            assert len(defined) == 1 and defined[0].start() - first.start() < 2500, short
    assert text.count("printed because examiners ask") <= 1


def test_names_unfit_for_an_equation_get_symbols_and_units_are_raised():
    names = {"a": "A: w/b ratio", "b": "B: Metakaolin (kg/m3)", "y": "Strength (N/mm2)"}
    frame = surface().rename(columns=names)
    keys = {
        "response": names["y"],
        "predictors": [names["a"], names["b"]],
        "models": {"m": {"family": "quadratic"}},
    }
    document = document_of(frame, **keys)
    assert not re.search("ratio|Metakaolin|Strength", one_line(block(document, "m--equation").body))
    assert "x₁ is A: w/b ratio; x₂ is B: Metakaolin (kg/m³)" in first_page(document)
    assert "mm2" not in words(document) and document.numbers["m--equation"] == ("Equation", "1")
    assert [raised(own) for own in ("kg/m^3", "mix m2b", "Sum2", "x2")] == ["kg/m³", "mix m2b", "Sum2", "x2"]


def test_page_one_names_the_source_and_counts_mixes():
    assert all("Simulated" in first_page(example_document(name)) for name in ("lattice", "box-behnken"))
    assert "24 observations of 6 mixes" in first_page(example_document("replacement"))
    assert "tricalcium aluminate" in first_page(example_document("hald"))


def test_the_ranges_of_shares_hold_no_mix_beyond_them():
    document = example_document("lattice")
    low, high = map(float, re.search(r"water ([\d.]+) to ([\d.]+)%", first_page(document)).groups())
    tested = [100 * value(row["z₁"]) for row in rows(document, "osadebe--components")[:10]]
    assert min(tested) <= low < min(tested) + 0.01 and max(tested) - 0.01 < high <= max(tested)


@pytest.mark.parametrize(("batches", "are_means"), [(range(12), False), (np.arange(12) // 2, True)])
def test_single_results_are_not_called_means(batches, are_means):
    frame = pd.DataFrame({"mix": batches, "x": np.arange(12) // 2, "y": np.arange(12.0)})
    document = document_of(frame, response="y", predictors=["x"], group="mix", models=LINE)
    assert ("means of batches" in document.headlines["Methods"]) == are_means
