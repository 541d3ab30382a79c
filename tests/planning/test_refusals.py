"""Each refusal names its option, and the change that it suggests works."""

import re

import pytest
from lab_sheets import CUBE, LATTICE, PLANT

from adequa.cli.main import main
from adequa.errors import InputError
from adequa.planning.design import plan
from adequa.planning.request import Request, Vary

IN_PROPORTION = ("0.5:1:1:2", "0.55:1:1.5:3", "0.6:1:2:4", "0.62:1:3:6")
TOO_MUCH = (Vary("a", "60", "80"), Vary("b", "50", "70"))


def attempt(project, **fields):
    return plan(Request(**{"name": "trial", "responses": ("y",), "vary": PLANT} | fields), project)


@pytest.mark.parametrize(
    ("fields", "key", "words", "cure"),
    [
        ({"runs": 5}, "--runs", "Use --runs 6", {"runs": 6}),
        ({"runs": 6, "repeats": 0, "controls": 2}, "--repeats", "--controls 3", {"controls": 3}),
        ({"runs": 6, "repeats": 0, "ages": "7,28"}, "--repeats", "Use --repeats 1.", {"repeats": 1}),
        (
            {"where": ("cement + water <= 400",)},
            "--where",
            "cement + water <= 490 would",
            {"where": ("cement + water <= 490",)},
        ),
        ({"where": ("450 >= cement + water",)}, "--where", "runs from about 450 to 630", None),
        ({"where": ("cement > 400", "cement < 350")}, "--where", "cement < 350 leaves no room", None),
        ({"where": ("cement == 2 * water",)}, "--where", "Give it a range", None),
        ({"where": ("cemnt < 400",)}, "--where", "Did you mean 'cement'?", None),
        ({"where": ("cement + 1",)}, "--where", "is no condition", None),
        ({"where": ("cement <",)}, "--where", "ends too early", None),
        ({"vary": TOO_MUCH, "parts": "a,b"}, "--vary", '"a + b == 130"', {"where": ("a + b == 130",)}),
        (
            {"vary": (Vary("a", "0", "10", "10"),)},
            "--vary",
            "a step of 5",
            {"vary": (Vary("a", "0", "10", "5"),)},
        ),
        ({"vary": (Vary("a", "0", "4", "1"),), "controls": 5}, "--controls", "--controls 2", {"controls": 2}),
        ({"vary": (Vary("a", "2", "1"),)}, "--vary", "lower limit first", None),
        ({"vary": (Vary("a", "0,4", "1"),)}, "--vary", "a point for decimals", None),
        ({"vary": (Vary("a", "0", "1", "0"),)}, "--vary", "the step of a", None),
        ({"vary": (*PLANT, Vary("Water", "0", "1"))}, "--vary", "given twice", None),
        ({"vary": (Vary("mix", "0", "1"),)}, "--vary", "has a column 'mix' already", None),
        ({"vary": ()}, "--vary", "things to vary", None),
        ({"responses": ()}, "--response", "what will be measured", None),
        ({"responses": ("water",)}, "--response", "already", None),
        ({"kind": "box-behnken"}, "--kind", "needs 3", {"kind": "optimal"}),
        ({"kind": "latice"}, "--kind", "Did you mean 'lattice'?", None),
        ({"kind": "lattice"}, "--kind", "--parts", None),
        (
            {"kind": "factorial", "where": ("cement + water < 600",)},
            "--kind",
            "cement 420 and water 210",
            {"kind": "optimal"},
        ),
        ({"kind": "central-composite", "runs": 13}, "--runs", "has 9 runs", {"runs": None}),
        ({"kind": "central-composite", "model": "cubic"}, "--model", "--kind optimal", {"kind": "optimal"}),
        ({"kind": "factorial", "vary": CUBE[:5], "runs": 8}, "--runs", "Use --runs 16", {"runs": 16}),
        ({"vary": CUBE, "model": "cubic"}, "--model", "165 coefficients", None),
        ({"vary": (), **LATTICE, "parts": "water,cement"}, "--vertex", "is not 2 amounts", None),
        ({"vary": (), **LATTICE, "vertices": LATTICE["vertices"][:2]}, "--vertex", "Add 1 vertex", None),
        ({"runs": 10**6}, "--runs", "from 1 to 200", None),
        ({"alpha": 5}, "--alpha", "0.05 for 5%", None),
        ({"ages": "7,0"}, "--ages", "above 0", None),
        ({"name": "a/b"}, "NAME", "cannot name a folder", None),
    ],
)
def test_a_refusal(tmp_path, fields, key, words, cure):
    with pytest.raises(InputError, match=re.escape(words)) as caught:
        attempt(tmp_path, **fields)
    assert caught.value.key == key
    assert cure is None or attempt(tmp_path, **fields | cure).plan.mixes
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("vertices", [IN_PROPORTION, IN_PROPORTION[:1] * 4])
def test_dependent_vertices_get_the_fewest_changes_that_work(tmp_path, vertices):
    fields, mended = {"vary": (), "parts": "w,c,s,g", "kind": "lattice"}, list(vertices)
    with pytest.raises(InputError) as caught:
        attempt(tmp_path, vertices=vertices, **fields)
    changes = re.findall(r"vertex (\d) as ([\d.:]*\d)", str(caught.value))
    assert (caught.value.key, len(changes)) == ("--vertex", 1 if len(set(vertices)) > 1 else 3)
    for number, vertex in changes:
        mended[int(number) - 1] = vertex
    assert attempt(tmp_path, vertices=tuple(mended), **fields).outlook.coefficients == 10


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--vary", "cement=300-400"], "is not NAME=LOW:HIGH"),
        (["--more", "3", "--runs", "9"], "--runs: with --more"),
    ],
)
def test_the_command_refuses(tmp_path, capsys, arguments, words):
    assert main(["design", "trial", "--directory", str(tmp_path), *arguments]) == 2
    assert words in capsys.readouterr().err
