import subprocess
import sys

from lab_files import needs, text_file, values, workbook

from adequa.ingest.extract import extract_each, read_with_cells
from adequa.study.columns import Needs
from adequa.study.schema import DataSource


def test_each_response_has_only_its_own_faults(tmp_path):
    path = text_file(tmp_path, "x,y,z\n1,2,broken\n3,4,5\n")
    first, second = extract_each(path, DataSource("t.csv"), [needs("y"), needs("z")])
    assert (values(first), first.faults) == ([2, 4], [])
    assert (values(second, "z"), [fault.row for fault in second.faults]) == ([None, 5], [2])


def test_all_cells_are_echoed(tmp_path):
    path = workbook(
        tmp_path, [["New mixes"], ["Mix", "x", "Note"], ["007", 0.45, "a, b"], [], ["M2", 1, None]]
    )
    extract, names, rows = read_with_cells(path, DataSource("t.xlsx"), Needs({"x": "predictors"}))
    assert (names, list(rows)) == (["Mix", "x", "Note"], [["007", "0.45", "a, b"], ["M2", "1", ""]])
    assert values(extract, "x") == [0.45, 1]


def test_a_single_cell(tmp_path):
    path = text_file(tmp_path, "w/c ratio\n0,45\n")
    extract, names, rows = read_with_cells(path, DataSource("t.csv"), Needs({"w/c ratio": "predictors"}))
    assert (names, list(rows), values(extract, "w/c ratio")) == (["w/c ratio"], [["0,45"]], [0.45])


def test_the_reader_loads_no_heavy_library():
    code = (
        "import sys, adequa.ingest.extract; print({'pandas', 'scipy', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
