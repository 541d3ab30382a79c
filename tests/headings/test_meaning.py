import csv
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adequa.headings.marks import count_from_the_start, frame_of
from adequa.headings.meaning import meaning_of
from adequa.headings.words import LONGEST_PHRASE, Kind, tokens_of


@pytest.mark.parametrize(
    ("kind", "headings"),
    [
        (
            Kind.AGE,
            "age|CuringAge|age_days|Curing period|Days|Time (d)|Exposure days|Idade|Âge (jours)|养护龄期",
        ),
        (
            Kind.ADDITION,
            "% RHA|Fly ash content (kg/m3)|Ceniza volante|Teor de sílica ativa|Fumée de silice|rca_pct",
        ),
        (Kind.INGREDIENT, "w/c|Water/cement ratio|Relación a/c|Agregado miúdo|Sable 0/4|Cement kg/m3"),
        (Kind.CONDITION, "Curing temperature (°C)|NaOH molarity|Tipo de cemento|Number of cycles"),
        (Kind.RESULT, "Slump (mm)|Water absorption (%)|Dry density|ucs_kpa|Módulo de rotura|Affaissement"),
        (Kind.READING, "Rebound number|UPV (m/s)|Load (kN)|Moisture content|Air voids (%)"),
        (Kind.LABEL, "Mix ID|Sr.No|S/N|RunOrder|Nº de mezcla"),
        (Kind.SPECIMEN, "Cube no|Corpo de prova|Éprouvette"),
        (Kind.SOURCE, "Reference|paper_id|Date of casting|Fecha de vaciado"),
        (Kind.STATISTIC, "Average strength|SD|Écart-type"),
    ],
)
def test_a_name_is_understood_whole(kind, headings):
    assert {heading: meaning_of(heading).kind for heading in headings.split("|")} == dict.fromkeys(
        headings.split("|"), kind
    )


@pytest.mark.parametrize(
    "heading",
    [
        "First day curing temperature",
        "Cement strength",
        "Water at 28 days",
        "Number of passes",
        "CaO",
        "CS (%)",
        "Min T (C)",
        "Water absorption of NA",
    ],
)
def test_or_not_at_all(heading):
    assert meaning_of(heading).kind is None


@pytest.mark.parametrize(
    "heading",
    [
        "Compressive strength at 28 days B (MPa)",
        "28th day fcu Cube B [MPa]",
        "Resistencia a la compresión 28 días B, MPa",
        "Resistência à compressão aos 28 dias CP B (MPa)",
        "Résistance en compression à 28 j B (MPa)",
        "UCS_28d_B_MPa",
    ],
)
def test_quantity_unit_age_and_mark_in_four_languages(heading):
    meaning = meaning_of(heading)
    assert meaning.quantity == {"compressive", "strength"}
    assert (meaning.unit, meaning.age, meaning.marks) == ("MPa", (28, "days"), ("b",))


@pytest.mark.parametrize("marks", ["1 2 3", "B A C", "А Б В Г Д", "α β", "I II III IV", "01 02"])
def test_one_grammar_knows_every_series_of_marks(marks):
    assert count_from_the_start(marks.split())
    assert len({frame_of(f"Cube {mark}") for mark in marks.split()}) == 1


@pytest.mark.parametrize("marks", ["7 14 28", "2 3 4", "A C", "1", "1% 2%"])
def test_other_numbers_are_no_marks(marks):
    assert not count_from_the_start(marks.split())


def test_every_spelling_in_the_table_can_be_found():
    header, *rows = csv.reader(files("adequa.headings").joinpath("words.csv").read_text("utf-8").splitlines())
    assert {len(row) for row in rows} == {len(header)}
    spellings = [spelling for row in rows for cell in row[2:] for spelling in cell.split(";") if cell]
    assert [each for each in spellings if not 0 < len(tokens_of(each)) <= LONGEST_PHRASE] == []


@given(st.text(max_size=40))
def test_any_text_can_be_read_and_one_unknown_word_makes_it_no_ingredient(text):
    meaning = meaning_of(text)
    assert meaning.kind is None or meaning.phrases
    assert not meaning_of(f"{text} zzyzx").is_setting or meaning_of(f"{text} zzyzx").kind is Kind.AGE
