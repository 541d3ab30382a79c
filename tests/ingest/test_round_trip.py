"""A table written in random conventions reads back as the same numbers, or is refused for a stated doubt."""

import csv
import io
import random

import pytest
from lab_files import needs, read, text_file, values, workbook

from adequa.errors import InputError

NAMES = ["w/c", "Größe", "Sand content", "Strength"]
UNITS = ["-", "mm", "kg/m³", "MPa"]


def spelt(number, digits, mark, group, minus):
    return f"{number:_.{digits}f}".replace(".", mark).replace("_", group).replace("-", minus)


def random_table(draw, is_workbook):
    """The rows as they are saved, the numbers that they mean, the rows that hold them, and the mark."""
    mark = draw.choice(".,")
    style = mark, draw.choice(["", "", " ", "\u00a0", "'", ",."[mark == ","]]), draw.choice("-−")
    digits = [draw.randrange(5) for _ in NAMES]
    scales = [10 ** draw.randrange(8) for _ in NAMES]
    has_ids = draw.random() < 0.7
    rows = draw.choice([[], [["Cube tests, series 2"]], [["Operator:", "Lab 2"], ["Load rate", "6.8"], []]])
    rows.append(["Mix"] * has_ids + [draw.choice([name, name.lower(), f" {name} "]) for name in NAMES])
    if draw.random() < 0.4:
        rows.append([""] * has_ids + UNITS)
    truth, places = [], []
    for index in range(draw.randint(1, 25)):
        rows += [[]] * (draw.random() < 0.1)
        numbers = [round(draw.uniform(-0.3, 1) * scale, d) for scale, d in zip(scales, digits, strict=True)]
        cells = [
            number if is_workbook and draw.random() < 0.7 else spelt(number, d, *style)
            for number, d in zip(numbers, digits, strict=True)
        ]
        if draw.random() < 0.15:
            gap = draw.randrange(len(NAMES))
            numbers[gap], cells[gap] = None, draw.choice(["", "-", "n/a"])
        rows.append([f"M{index}"] * has_ids + cells)
        truth.append(numbers)
        places.append(len(rows))
    if has_ids and draw.random() < 0.4:
        rows += [[]] * draw.randrange(2) + [[draw.choice(["Mean", "Total", "Average"]), "1", "2", "3", "4"]]
    rows += [["Note: cured in water"]] * (draw.random() < 0.3)
    margin = [""] * draw.choice([0, 0, 1, 3])
    return [margin + row for row in rows], truth, places, mark


def as_text(rows, draw):
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=draw.choice(",;\t|"),
        lineterminator=draw.choice(["\n", "\r\n", "\r"]),
        quoting=draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    width = max(map(len, rows)) * draw.randrange(2)
    writer.writerows(row + [""] * (width - len(row)) for row in rows)
    encodings = ["utf-8", "utf-8-sig", "utf-16"] + ["cp1252"] * ("−" not in text.getvalue())
    return text.getvalue().encode(draw.choice(encodings))


def round_trip(folder, seed, is_workbook):
    """Whether the table was read without being told its decimal mark."""
    draw = random.Random(seed)
    rows, truth, places, mark = random_table(draw, is_workbook)
    path = workbook(folder, rows) if is_workbook else text_file(folder, as_text(rows, draw))
    wanted, is_unaided = needs(NAMES[-1], NAMES[:-1]), True
    try:
        extract = read(path, wanted)
    except InputError as error:
        assert "data.decimal" in str(error), seed
        extract, is_unaided = read(path, wanted, decimal=mark), False
    found = [list(row) for row in zip(*(values(extract, name) for name in NAMES), strict=True)]
    assert (found, extract.rows.tolist(), extract.faults) == (truth, places, []), seed
    return is_unaided


@pytest.mark.parametrize(("is_workbook", "count"), [(False, 400), (True, 100)])
def test_random_conventions(tmp_path, is_workbook, count):
    unaided = sum(round_trip(tmp_path, seed, is_workbook) for seed in range(count))
    assert unaided > 0.9 * count
