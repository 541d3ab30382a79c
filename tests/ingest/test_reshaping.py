import pandas as pd
import pytest
from lab_files import extracted, said, text_file, values, workbook

import adequa
from adequa.audit.extracts import decode_extract, encode_extract
from adequa.errors import InputError
from adequa.ingest.tidy import tidy

CUBES = [["Mix", "y"], ["M1", 30], [None, 31], ["m 2", 25], ['"', 26], ["M3", 20], [None, 22]]
MIXES = [["Mixes"], ["Point", "x"], ["M3", 0.6], ["M1", 0.4], ["M2", 0.5], ["M4", 0.7]]
JOIN = {"sheet": "Cubes", "fill_down": "Mix", "join": {"sheet": "Mixes", "by": "Mix", "called": "Point"}}
AGES = [["x", "7 d", "28 d"], [1, 20, 30], [2, 18, None], [3, 16, 26]]
STACK = {"by": "Age (days)", "into": "y", "parts": {7: {"columns": "7 d"}, 28: {"columns": "28 d"}}}


def reshaped(paths, data, predictors="x", **keys):
    file = paths[0] if isinstance(paths, list) else paths
    keys = {"response": "y", "predictors": predictors, "replicates": "independent"} | keys
    return extracted(paths, data={"file": file.name, **data}, **keys)


def test_joined_and_filled_values_keep_their_own_cells(tmp_path):
    extract, _ = reshaped(workbook(tmp_path, CUBES, Mixes=MIXES), JOIN, id="Mix")
    assert values(extract, "x") == [0.4, 0.4, 0.5, 0.5, 0.6, 0.6]
    for each in (extract, decode_extract(encode_extract(extract))):
        assert [each.cell(name, 5) for name in ("y", "Mix", "x")] == [
            ("t.xlsx", "Cubes", "B", 7), ("t.xlsx", "Cubes", "A", 6), ("t.xlsx", "Mixes", "B", 3)
        ]  # fmt: skip
    (unused,) = extract.left_out
    assert (unused.rows.tolist(), unused.part, "M4" in unused.reason) == ([6], "Mixes", True)


@pytest.mark.parametrize(
    ("mixes", "words"),
    [
        (MIXES[:4], r"'Cubes', cell A4 .*'m 2' is not in column 'Point' of t.xlsx, sheet 'Mixes'"),
        ([*MIXES, ["M2", 0.55]], r"'m 2' names the rows 5 and 7 of t.xlsx, sheet 'Mixes'"),
        ([*MIXES[:4], ["M2", "O.5"]], r"sheet 'Mixes', cell B5 .*'O.5' is not a number"),
    ],
)
def test_an_unmatched_or_doubled_label_and_a_bad_joined_cell_are_named(tmp_path, mixes, words):
    path = workbook(tmp_path, CUBES, Mixes=mixes)
    with pytest.raises(InputError, match=words) as caught:
        tidy(*reshaped(path, JOIN))
    assert caught.value.key in ("data.join", "data.words")
    assert tidy(*reshaped(path, JOIN, id="Mix", exclude=[{"id": "m 2", "reason": "unknown"}])).fitted.n == 4


def test_joined_files_keep_their_own_decimal_marks(tmp_path):
    cubes = text_file(tmp_path, "Mix,y\nA,30.5\nB,1.250\n", "cubes.csv")
    mixes = text_file(tmp_path, "Mix;x\nB;1.250\nA;0,5\n", "mixes.csv")
    extract, study = reshaped([cubes, mixes], {"join": {"file": "mixes.csv", "by": "Mix"}})
    assert (values(extract), values(extract, "x")) == ([30.5, 1.25], [0.5, 1250])
    assert study.data_source.files == ["cubes.csv", "mixes.csv"]


def test_a_joined_result_counts_once(tmp_path):
    extract, _ = reshaped(workbook(tmp_path, CUBES, Mixes=MIXES), JOIN, predictors="y", response="x")
    assert values(extract, "x") == [0.4, None, 0.5, None, 0.6, None]


def test_a_blank_on_a_blocks_first_row_takes_nothing_from_the_mix_above(tmp_path):
    path = text_file(tmp_path, "Mix,x,y\nA,5,30\n,,31\nB,,25\n,,26\n")
    assert values(reshaped(path, {"fill_down": ["Mix", "x"]})[0], "x") == [5, 5, None, None]
    assert values(reshaped(path, {"fill_down": ["Mix", "x"], "blank_is_zero": "x"})[0], "x") == [5, 5, 0, 0]


def test_a_value_in_the_middle_of_each_block_fills_that_block(tmp_path):
    path = text_file(tmp_path, "Mix,x,y\n,,29\nA,5,30\n,,31\n,,24\nB,,25\n,,26\n,,19\nC,7,20\n,,21\n")
    extract, _ = reshaped(path, {"fill_down": ["Mix", "x"]})
    assert values(extract, "x") == [5, 5, 5, None, None, None, 7, 7, 7]
    assert "from the middle of their block" in said(extract)


def test_blocks_of_several_sizes_are_filled_from_above(tmp_path):
    path = text_file(tmp_path, "x,y\n,29\n5,30\n,31\n,24\n6,25\n,26\n,19\n")
    assert values(reshaped(path, {"fill_down": "x"})[0], "x") == [None, 5, 5, 5, 6, 6, 6]


def test_stacked_rows_are_named_with_their_part(tmp_path):
    path, predictors = workbook(tmp_path, AGES), ["x", "Age (days)"]
    extract, study = reshaped(path, {"stack": STACK}, predictors)
    assert values(extract, "Age (days)") == [7, 7, 7, 28, 28, 28]
    assert (extract.cell("y", 5), extract.cell("Age (days)", 5)) == (("t.xlsx", "Cubes", "C", 4), None)
    dataset = tidy(extract, study)
    assert (dataset.fitted.label(4), dataset.units["Age (days)"]) == ("row 4 of '28 days'", "days")
    assert [(own.rows.tolist(), own.part) for own in dataset.left_out] == [([3], "28 days")]
    with pytest.raises(InputError, match="Add `part`"):
        tidy(*reshaped(path, {"stack": STACK}, predictors, exclude=[{"row": 2, "reason": "cracked"}]))
    one = [{"row": 2, "part": "7 days", "reason": "cracked"}]
    assert tidy(*reshaped(path, {"stack": STACK}, predictors, exclude=one)).fitted.response.tolist() == [
        18,
        16,
        30,
        26,
    ]


def test_a_bad_cell_in_one_part_stops_only_that_part(tmp_path):
    path = workbook(tmp_path, [*AGES, [4, "l4", 24]])
    with pytest.raises(InputError, match=r"cell B5 \(row 5, column '7 d'\)"):
        tidy(*reshaped(path, {"stack": STACK}))
    assert tidy(*reshaped(path, {"stack": STACK}, where="`Age (days)` == 28")).fitted.n == 3


def test_sheets_stack_only_in_one_unit(tmp_path):
    stack = {"by": "Age", "parts": {7: {"sheet": "Cubes"}, 28: {"sheet": "Late"}}}
    early, late = [["x", "y"], [None, "MPa"], [1, 20]], [["y", "x"], ["N/mm2"], [30, 1]]
    extract, _ = reshaped(workbook(tmp_path, early, Late=late), {"stack": stack})
    assert (values(extract), extract.cell("y", 1)) == ([20, 30], ("t.xlsx", "Late", "A", 3))
    with pytest.raises(InputError, match=r"in MPa .* but in psi"):
        reshaped(workbook(tmp_path, early, Late=[late[0], ["psi"], late[2]]), {"stack": stack})


def test_rows_in_no_part_are_listed(tmp_path):
    path = text_file(tmp_path, "x,y\nWet cured\n1,20\nAir cured\n1,17\nOven cured\n1,15\n")
    stack = {"by": "Cure", "parts": {"wet": {"under": "Wet cured"}, "air": {"under": "air cured"}}}
    extract, _ = reshaped(path, {"stack": stack}, factors="Cure")
    assert (values(extract), extract.columns.labels["Cure"].texts()) == ([20, 17], ["wet", "air"])
    assert (extract.left_out[-1].reason, extract.left_out[-1].rows.tolist()) == (
        "in no part of the stack",
        [7],
    )


def test_a_word_has_its_value_in_its_own_column_only(tmp_path):
    path = text_file(tmp_path, "x,y\ncontrol,20\n–,-\n5,22\n")
    extract, _ = reshaped(path, {"words": {"x": {"Control": 0, "-": 1}}})
    assert (values(extract, "x"), values(extract)) == ([0, 1, 5], [20, None, 22])
    assert "'control' was read as 0" in said(extract)


@pytest.mark.parametrize(
    ("data", "key"),
    [
        ({"fill_down": "y"}, "data.fill_down"),
        ({"fill_down": "Mx"}, "data.fill_down"),
        ({"join": {"by": "x"}}, "data.join"),
        ({"join": {"by": "x", "sheet": "Nowhere"}}, "data.join"),
        ({"words": {"z": {"none": 0}}, "stack": STACK}, "data.words"),
        ({"stack": STACK | {"parts": {7: {"columns": "7 d"}}}}, "data.stack.parts"),
        (
            {"stack": STACK | {"parts": {7: {"columns": "7 d"}, 28: {"columns": "7 D"}}}},
            "data.stack.parts.28",
        ),
        ({"stack": STACK | {"parts": {7: {"columns": "7 d"}, 28: {"columns": "9 d"}}}}, "data.stack"),
    ],
)
def test_a_wrong_key_is_named(tmp_path, data, key):
    with pytest.raises(InputError) as caught:
        reshaped(workbook(tmp_path, AGES), data)
    assert caught.value.key == key


def test_a_data_frame_is_stacked_too():
    frame = pd.DataFrame(AGES[1:], columns=AGES[0])
    keys = {"response": "y", "predictors": ["x", "Age (days)"], "models": {"plane": {"family": "linear"}}}
    assert adequa.validate(frame, data={"stack": STACK}, **keys).results.n == 5
