import pytest
from lab_files import left_out, needs, read, said, text_file, values

from adequa.errors import InputError

TABLE = "Mix,x,y\nM1,1,10\nM2,2,14\nM3,3,11\nM4,6,17\n"


@pytest.mark.parametrize(
    "foot",
    [
        "Mean,3,13",
        "Average:,3.5,99",
        "TOTAL,12,52",
        "Mean,3,13\nSD,9,9\nMax,6,17\nn,4,4",
        "Std. dev.,2.16,3.16",
        "Min,1,10\nMax,6,17",
        ",Mean,13",
        ",3,13",
        "Átlag,3,13",
        "Promedio,3,13\nDesv. estándar,2.16,3.16\nMáximo,6,17",
        "最小,1,10\n平均,3,13",
        "Razem,12,52",
        "Tested by A. N. Other",
        "28 days in water at 20 °C",
        "Operator:,17",
        ",,#DIV/0!",
        "Checked,by the supervisor",
    ],
)
def test_what_stands_under_a_table_is_left_out_and_listed(tmp_path, foot):
    extract = read(text_file(tmp_path, TABLE + foot))
    assert (values(extract), extract.faults) == ([10, 14, 11, 17], [])
    assert left_out(extract) == list(range(6, 7 + foot.count("\n")))


@pytest.mark.parametrize(
    "row",
    [
        "SD,4,12",
        "SD-10,4,12",
        "Max,6,12",
        "N,4,12",
        "Total replacement,4,12",
        "Source A,4,12",
        "M5,3,13",
        "Centre,3,15",
    ],
)
def test_a_mix_with_such_a_name_is_data(tmp_path, row):
    extract = read(text_file(tmp_path, TABLE + row))
    assert (len(values(extract)), left_out(extract)) == (5, [])


def test_a_mean_that_skips_untested_specimens(tmp_path):
    extract = read(text_file(tmp_path, "Probe,x,y\nW1,1,10\nW2,2,14\nW3,6,0\nMittel,3,12\n"))
    assert (values(extract), left_out(extract)) == ([10, 14, 0], [5])


def test_a_third_cube_that_is_the_mean_of_two_is_data(tmp_path):
    rows = "".join(
        f"{x},{cube},{10 * x + step}\n"
        for x in range(4)
        for cube, step in zip("ABC", (-1, 1, 0), strict=True)
    )
    assert len(values(read(text_file(tmp_path, "x,Cube,y\n" + rows)))) == 12


def test_a_centre_point_is_not_a_mean(tmp_path):
    assert len(values(read(text_file(tmp_path, "x,y\n-1,10\n1,14\n-1,10\n1,14\n0,12\n")))) == 5


@pytest.mark.parametrize(
    "label",
    ["{mix},Mean", "{mix} average,", "Average,", "{mix},Ave", "{mix},Ortalama", "Srednia {mix},", ","],
)
@pytest.mark.parametrize("cubes", ["12", "AB"])
def test_the_mean_of_each_batch(tmp_path, label, cubes):
    lines = ["Mix,Cube,x,y"]
    for x in range(1, 4):
        lines += [f"M{x},{cubes[0]},{x},{10 * x}", f"M{x},{cubes[1]},{x},{10 * x + 3}"]
        lines.append(f"{label.format(mix=f'M{x}')},{x},{10 * x + 1.5}")
    extract = read(text_file(tmp_path, "\n".join(lines)))
    assert (values(extract), left_out(extract)) == ([10, 13, 20, 23, 30, 33], [4, 7, 10])


def test_average_as_a_level_is_data_and_is_mentioned(tmp_path):
    rows = zip(["Poor", "Good", "Average"] * 2, [1, 3, 2] * 2, [10, 20, 17, 11, 21, 14], strict=True)
    extract = read(text_file(tmp_path, "Finish,x,y\n" + "".join(f"{a},{x},{y}\n" for a, x, y in rows)))
    assert len(values(extract)) == 6
    assert "'Average' were kept as data" in said(extract)


def test_a_caption_between_rows(tmp_path):
    extract = read(text_file(tmp_path, TABLE + "Control mixes\nC1,4,12\n"))
    assert (extract.rows.tolist(), left_out(extract)) == ([2, 3, 4, 5, 7], [6])
    assert "'Control mixes' were read as one table" in said(extract)


def test_joined_exports_are_one_table(tmp_path):
    extract = read(text_file(tmp_path, TABLE + TABLE))
    assert (values(extract), left_out(extract)) == ([10, 14, 11, 17] * 2, [6])


def test_tables_under_each_other_are_never_pooled(tmp_path):
    path = text_file(tmp_path, f"7 days\n{TABLE}\n28 days\n{TABLE.replace(',1', ',2')}")
    with pytest.raises(InputError, match=r"row 2 and another .* row 9.*data\.header_row"):
        read(path)
    assert values(read(path, header_row=2)) == [10, 14, 11, 17]
    assert values(read(path, header_row=9)) == [20, 24, 21, 27]


def test_a_fault_in_an_unused_column_stops_nothing(tmp_path):
    extract = read(text_file(tmp_path, "x,y,z\n1,2,#DIV/0!\n3,4,<5\n"), needs())
    assert (values(extract), extract.faults) == ([2, 4], [])
