import datetime

import pytest
from lab_files import needs, read, said, text_file, values, workbook


def parts(tmp_path, cells, names="abc"):
    path = workbook(tmp_path, [["x", "y", "ratio"], *([1, 2, cell] for cell in cells)])
    extract = read(path, needs(ratios={"ratio": list(names)}))
    return list(zip(*(values(extract, name) for name in names), strict=True)), extract


def test_ratios_as_typed(tmp_path):
    found, extract = parts(tmp_path, ["1:2:4", "1 : 1½ : 3", "1:2.375:5", "-"])
    assert found == [(1, 2, 4), (1, 1.5, 3), (1, 2.375, 5), (None, None, None)]
    assert (extract.letters["b"], extract.faults) == ("C", [])


def test_a_ratio_has_its_own_decimal_mark(tmp_path):
    path = text_file(tmp_path, "x;y;ratio\n0,5;2;1:1.5:3\n0,6;3;1:2.375:3\n")
    assert values(read(path, needs(ratios={"ratio": list("abc")})), "b") == [1.5, 2.375]


def test_grouped_digits_are_not_taken_for_decimals(tmp_path):
    found, extract = parts(tmp_path, ["350:700:1,050"])
    assert (found, len(extract.faults)) == ([(None, None, None)], 3)


def test_times_are_read_back(tmp_path):
    long = datetime.timedelta(hours=25, minutes=50, seconds=25)
    found, extract = parts(
        tmp_path, [datetime.time(1, 2, 4), datetime.time(1, 2, 3, 500_000), long, "1:03:06"]
    )
    assert found == [(1, 2, 4), (1, 2, 3.5), (25, 50, 25), (1, 3, 6)]
    assert "turned into a time" in said(extract)
    assert parts(tmp_path, [datetime.time(1, 3), datetime.time(0, 1, 2, 500_000)], "ab")[0] == [
        (1, 3),
        (1, 2.5),
    ]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("1:2", "has 2 parts, but `ratios` names 3"),
        ("1:2:x", "not a ratio"),
        ("1::4", "not a ratio"),
        (0.043, "has 1 part"),
        (datetime.time(1, 3), "two parts or with three"),
    ],
)
def test_a_bad_ratio_is_a_fault(tmp_path, cell, words):
    found, extract = parts(tmp_path, ["1:2:4", cell])
    assert found[1] == (None, None, None)
    assert "cell C3" in said(extract) and words in said(extract)
