import subprocess
import sys

from lab_files import needs, text_file, values

from adequa.ingest.extract import extract_files
from adequa.study.data_source import DataSource


def test_each_response_has_only_its_own_faults(tmp_path):
    path = text_file(tmp_path, "x,y,z\n1,2,broken\n3,4,5\n")
    first, second = extract_files({"t.csv": path}, [(DataSource("t.csv"), needs(name)) for name in "yz"])
    assert (values(first), first.faults) == ([2, 4], [])
    assert (values(second, "z"), [fault.row for fault in second.faults]) == ([None, 5], [2])


def test_the_reader_loads_no_heavy_library():
    heavy = {"pandas", "scipy", "python_calamine", "clevercsv"}
    code = f"import sys, adequa.ingest.extract; print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
