import pytest

from adequa import InputError
from adequa.study.load import load_study

BASE = "data: data/t.csv\nresponse: y\npredictors: [a, b]\n"


@pytest.fixture
def load(tmp_path):
    def load(text, config=None, encoding="utf-8"):
        (tmp_path / "config").mkdir(exist_ok=True)
        if config:
            (tmp_path / "config/config.yaml").write_text(config)
        (tmp_path / "s.yaml").write_bytes(text.encode(encoding))
        return load_study(tmp_path / "s.yaml", tmp_path)

    return load


def test_names_that_yaml_would_take_for_numbers_or_truth_stay_names(load):
    study = load("data: t.csv\nresponse: no\npredictors: [on, 28, 1.10, 1_0, 010]\nid: 1:30\n").study
    assert (study.response, study.predictors, study.id) == ("no", ["on", "28", "1.10", "1_0", "010"], "1:30")


def test_a_claim_keeps_its_printed_digits(load):
    study = load(BASE + "alpha: 1e-2\nmodels: {m: {family: linear, claims: {r2: 0.90}}}").study
    assert (study.alpha, study.models["m"].claims) == (0.01, {"r2": "0.90"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("title", ["Würfel, kg/m³", "φ"])
def test_a_file_saved_by_notepad_reads_the_same(load, encoding, title):
    text = (BASE + f"title: {title}\n").replace("\n", "\r\n")
    assert load(text, encoding=encoding).study.title == title


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_study_file_is_utf_8(load, encoding):
    with pytest.raises(InputError, match="not UTF-8"):
        load(BASE + "title: Würfel\n", encoding=encoding)


def test_no_break_spaces_from_a_web_page_are_spaces(load):
    assert load(BASE.replace(" ", "\u00a0")).study == load(BASE).study


def test_a_study_overrules_the_defaults_and_a_response_overrules_the_study(load):
    file = load(
        BASE + "criteria: {ser: 2}\nresponses: {one: {}, two: {response: z, criteria: {ser: 9}}}",
        config="alpha: 0.01\ncriteria: {r2: 0.8, ser: 1}",
    )
    one, two = file.parts["one"], file.parts["two"]
    assert (one.alpha, one.response, one.criteria.r2, one.criteria.ser) == (0.01, "y", 0.8, 2)
    assert (two.response, two.criteria.r2, two.criteria.ser) == ("z", 0.8, 9)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("alpah: 0.01", ["line 4", "alpah", "'alpha'"]),
        ("alpha: 5", ["line 4", "0.05 for 5%"]),
        ("alpha: 5%", ["0.05 for 5%"]),
        ("alpha: 0,05", ["not a number"]),
        ("alpha: 0.1\nalpha: 0.2", ["line 5", "twice"]),
        ("alpha: {rule: minimize}", ["'minimise'"]),
        ("title: [unclosed\nid: x", ["broken YAML", "line"]),
        ("\ttitle: x", ["line 4", "spaces"]),
        ("extra_trials: [83,9, 84,3]", ["decimal"]),
        ("extra_trials: [3, 3]", ["different values"]),
        ("exclude: [{row: 3}]", ["reason"]),
        ("exclude: [{id: N1, reason: x}]", ["`id` column"]),
        ("derived: {u: v + 1, v: u * 2}", ["defined by itself"]),
        ("derived: {u: y / 2}\nmodels: {m: {family: terms, terms: [u]}}", ["the response"]),
        ("models: {m: {family: quadratc}}", ["models.m.family", "'quadratic'"]),
        ("models: {m: {family: polynomial}}", ["degree"]),
        ("models: {m: {family: polynomial, degree: 999999999}}", ["2,000 terms"]),
        ("models: {m: {family: abrams}}", ["one predictor"]),
        ("models: {m: {family: osadebe, intercept: false}}", ["intercept"]),
        ("models: {m: {family: scheffe, order: linear, vertices: [[1, 0]]}}", ["2 vertices"]),
        ("models: {m: {family: nonlinear, expression: k * a, start: {K: 1}}}", ["'K'"]),
        ("primary: lineer", ["'linear'"]),
        ("responses: {../up: {}}", ["folder"]),
    ],
)
def test_a_fault_is_named_with_its_place_and_cure(load, more, words):
    with pytest.raises(InputError) as refusal:
        load(BASE + more)
    assert [word for word in ["s.yaml", *words] if word not in str(refusal.value)] == []


def test_all_faults_are_listed_at_once(load):
    with pytest.raises(InputError) as refusal:
        load(BASE + "alpah: 1\nfactor: [x]\npaper: A3")
    assert len(refusal.value.faults) == 3
