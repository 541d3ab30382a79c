import pytest
from lab_files import needs, read, said, text_file, values

from adequa.errors import InputError


@pytest.mark.parametrize(
    "content",
    [
        "x;y\r1,5;2,5\r3,5;4,5\r",
        "sep=;\nx;y\n1,5;2,5\n3,5;4,5",
        '"x","y"\n"1,5","2,5"\n"3,5","4,5"\n',
        "x | y\n1.5 | 2.5\n3.5 | 4.5\n",
        "Test of 3 May\n  x   y\n1.5   2.5\n3.5   4.5\n",
        "x y\n1.5 2.5\n3.5 4.5\n",
        "Mix name   x     y\nM 1        1.5   2.5\nM 2        3.5   4.5\n",
        "Cubes, cured, crushed\nSand, kg;x;y\n1,5;1,5;2,5\n1,5;3,5;4,5\n",
        'x,note,y\n1.5,"two\nlines; ""quoted""",2.5\n3.5,6" cube,4.5\n',
        '"x" "y"\n"1" 1.5 2.5\n"2" 3.5 4.5\n',
        "x,y\n1.5,2.5,\n3.5,4.5,\n",
        "x,y,note\n1.5,2.5,fine\n3.5,4.5\n",
    ],
)
def test_separators_quotes_and_line_ends(tmp_path, content):
    extract = read(text_file(tmp_path, content))
    assert (values(extract, "x"), values(extract), extract.faults) == ([1.5, 3.5], [2.5, 4.5], [])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("Größe (kg/m³)", each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        ("Résistance à 20 °C", "cp1252"),
        ("Прочность", "cp1251"),
        ("抗压强度 ³ − ✅", "utf-8"),
    ],
)
def test_encodings(tmp_path, name, encoding):
    path = text_file(tmp_path, f"{name};x\n1,5;-2\n2,5;3\n".encode(encoding))
    assert values(read(path, needs(name)), name) == [1.5, 2.5]


def test_a_degree_sign_alone_does_not_make_a_file_cyrillic(tmp_path):
    path = text_file(tmp_path, "x;Curing (°C);y\n1;20;1,5\n2;60;2,5\n".encode("cp1252"))
    assert "read as CP1252" in said(read(path))


def test_another_code_page_is_declared(tmp_path):
    path = text_file(tmp_path, "Wytrzymałość;x\n1,5;2\n".encode("cp1250"))
    with pytest.raises(InputError, match=r"data\.encoding"):
        read(path, needs("Wytrzymałość"))
    assert values(read(path, needs("Wytrzymałość"), encoding="cp1250"), "Wytrzymałość") == [1.5]
    for wrong in ("utf-8", "klingon", "hex"):
        with pytest.raises(InputError, match=f"cannot be read as '{wrong}'"):
            read(path, encoding=wrong)


def test_a_declared_separator(tmp_path):
    assert values(read(text_file(tmp_path, "x~y\n1~2\n"), separator="~")) == [2]
    assert values(read(text_file(tmp_path, "x\ty\n1\t2\n"), separator="tab")) == [2]
    with pytest.raises(InputError, match="Did you mean 'semicolon'"):
        read(text_file(tmp_path, "x;y\n1;2\n"), separator="semicolom")


@pytest.mark.parametrize(
    "content",
    [
        "x,y\n950.5,47\n1,020.0,46\n960.5,45\n",
        "x,y,note\n950.5,47,\n1,020.0,46,\n960.5,45,\n",
        "x,y,z\n950.5,47,1\n46,2\n960.5,45,3\n",
        "w x y\n1 950.5 47\n2 46\n3 960.5 45\n",
    ],
)
def test_cells_that_may_have_slipped_are_never_read(tmp_path, content):
    extract = read(text_file(tmp_path, content))
    assert (values(extract, "x"), values(extract)) == ([950.5, None, 960.5], [47, None, 45])
    assert "row 3" in said(extract) and "wrong columns" in said(extract)


@pytest.mark.parametrize("notes", [("OPC", '"', '"'), ("OPC", '"cracked', "OPC")])
def test_a_stray_quote_swallows_no_row(tmp_path, notes):
    content = "x,note,y\n" + "".join(f"{x},{note},{x + 10}\n" for x, note in enumerate(notes))
    with pytest.raises(InputError, match="cell B3: a quotation mark"):
        read(text_file(tmp_path, content))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "it is empty"),
        (b"\n \n", "it is empty"),
        (b"x,y\n", "no rows of data"),
        (b"1,2\n3,4\n", "no row of column names"),
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (b"<html><table><tr><td>x", "a web page"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (bytes(range(255)), "t.csv"),
    ],
)
def test_files_without_a_table(tmp_path, content, words):
    with pytest.raises(InputError, match=words):
        read(text_file(tmp_path, content))


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    text_file(tmp_path, "x,y\n1,2\n", "cubes.csv")
    with pytest.raises(InputError, match=r"cube\.csv: there is no such file. Did you mean 'cubes\.csv'"):
        read(tmp_path / "cube.csv")
