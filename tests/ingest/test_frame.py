from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from lab_files import left_out, needs, read, said, text_file, values

from adequa.errors import InputError
from adequa.ingest.extract import extract_frame
from adequa.study.data_source import DataSource


def from_frame(frame, wanted=None, **rules):
    return extract_frame(pd.DataFrame(frame), DataSource(**rules), wanted or needs())


@pytest.mark.parametrize("dtype", [None, str])
def test_a_frame_gives_what_its_file_gives(tmp_path, dtype):
    content = "Mix,Lot,Ratio,x (mm),y\nM1,7,1:2,1,2.5\n,,,,\nM2,,1:3,2,n/a\nM3,10,1:4,3,<1\nMean,,,2,2.5\n"
    path = text_file(tmp_path, content)
    wanted = needs("y", ["x (mm)"], ["Mix", "Lot"], {"Ratio": ["a", "b"]})
    frame = from_frame(pd.read_csv(path, dtype=dtype), wanted, below_limit="half")
    file = read(path, wanted, below_limit="half")
    assert values(frame) == [2.5, None, 0.5]
    assert frame.columns.labels["Lot"].texts() == file.columns.labels["Lot"].texts() == ["7", "", "10"]
    assert all(values(frame, name) == values(file, name) for name in file.columns.numbers)
    assert (frame.rows.tolist(), left_out(frame)) == (file.rows.tolist(), left_out(file)) == ([2, 4, 5], [6])
    assert (frame.units, frame.letters) == (file.units, file.letters)


def test_floats_are_not_copied_or_changed():
    frame = pd.DataFrame({"x": [1.0, 2.0], "y": [np.nan, np.inf]})
    extract = extract_frame(frame, DataSource(blank_is_zero=["y"]), needs())
    assert np.shares_memory(extract.columns.numbers["x"], frame["x"].to_numpy())
    assert values(extract) == [0, None]
    assert "the data frame, cell B3 (row 3, column 'y'): 'inf'" in said(extract)
    assert np.isnan(frame["y"][0]) and np.isinf(frame["y"][1])


@pytest.mark.parametrize(
    "column",
    [
        pd.array([1, None, 0], "Int64"),
        pd.array([1, None, 0], "Float32"),
        pd.array([True, None, False], "boolean"),
        pd.array(["1", None, "0"], "string"),
        pd.Categorical([1, None, 0]),
        [Decimal(1), None, "0"],
    ],
)
def test_kinds_of_column(column):
    assert values(from_frame({"x": [1, 2, 3], "y": column})) == [1, None, 0]


def test_dates_are_no_numbers():
    extract = from_frame({"x": [1], "y": pd.to_datetime(["2026-05-30"])})
    assert values(extract) == [None] and "is a date" in said(extract)


def test_a_named_index_is_a_column_and_long_ids_stay_apart():
    frame = pd.DataFrame({"x": [1, 2], "y": [3, 4]}, pd.Index([10**17, 10**17 + 1], name="Mix"))
    assert from_frame(frame, needs(labels=["Mix"])).columns.labels["Mix"].levels == [
        str(10**17),
        str(10**17 + 1),
    ]


def test_two_levels_of_names_are_joined():
    frame = {("x", ""): [1], ("28 days", "A"): [30]}
    assert values(from_frame(frame, needs("28 days A")), "28 days A") == [30]


@pytest.mark.parametrize("frame", [{}, {"x": [], "y": []}, {"x": [None], "y": [None]}])
def test_no_rows(frame):
    with pytest.raises(InputError, match="the data frame: there are no rows"):
        from_frame(frame)
