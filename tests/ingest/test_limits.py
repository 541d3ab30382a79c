import zipfile

import pytest
from lab_files import needs, read, text_file, values, workbook

from adequa.errors import InputError
from adequa.ingest.cells import grid


def test_too_many_rows(tmp_path):
    with pytest.raises(InputError, match="5,000,000 rows"):
        read(text_file(tmp_path, "x,y\n" + "1,2\n" * grid.MOST_ROWS))


def test_too_many_columns(tmp_path):
    with pytest.raises(InputError, match="16,384 columns"):
        read(text_file(tmp_path, "x,y" + ",z" * grid.MOST_COLUMNS + "\n1,2\n"))


def test_two_thousand_columns(tmp_path):
    lines = [",".join(f"{prefix}{column}" for column in range(2000)) for prefix in ("c", "1", "2")]
    extract = read(text_file(tmp_path, "\n".join(lines)), needs("c1999", ["c0"]))
    assert (values(extract, "c1999"), extract.letters["c1999"]) == ([11999, 21999], "BXX")


def test_too_large_a_file(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(grid.MOST_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 1 GiB"):
        read(tmp_path / "t.csv")


def test_a_workbook_that_unpacks_to_too_much(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MOST_BYTES", 1 << 20)
    path = workbook(tmp_path, [["x", "y"], [1, 2]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", " " * (2 << 20))
    with pytest.raises(InputError, match="once unpacked"):
        read(path)


@pytest.mark.parametrize("cell", ["XFD1048576", "CL1048576", "E1000000"])
def test_a_stray_cell_far_away_is_named(tmp_path, cell):
    path = workbook(tmp_path, [["x", "y"], [1, 2]], change=lambda book: book.active.__setitem__(cell, 1))
    with pytest.raises(InputError, match=f"reaches cell {cell}. Delete stray cells"):
        read(path)
