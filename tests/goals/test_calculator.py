"""The page in Chromium and the workbook in LibreOffice, against `predict` on random mixes."""

import json
import re
import subprocess
from html import unescape

import numpy as np
import openpyxl
import pandas as pd
import pytest
from programs import require
from tables import blends, cured, example, surface
from xlsxwriter import Workbook

import adequa
from adequa.families import FAMILIES
from adequa.report.document import Document, HouseStyle
from adequa.report.formats import html
from adequa.report.formats.workbook.calculator import calculator_sheets
from adequa.report.formats.workbook.data import FIRST_ROW
from adequa.report.formats.workbook.sheets import Book

PARTS = ["water", "cement", "sand", "granite"]
VERTICES = [[0.45, 1, 1.25, 2.5], [0.5, 1, 2.5, 3], [0.5, 1, 1.75, 4.5], [0.7, 1, 2.5, 4.5]]
MIXES, MIXES_IN_A_WORKBOOK = 60, 3


def studies():
    """Every family, every transform and every kind of error model."""
    random = np.random.default_rng(0)
    wide = surface().assign(two=np.resize([1, 3], 40), guess=lambda own: own.y + random.normal(0, 0.5, 40))
    wide["kind"] = wide.kind.map({"OPC": "</script>", "PPC": "=1+1", "SRC": "52*5 'R'"})
    line = pd.DataFrame({"x": np.linspace(0.35, 0.8, 20), "t": np.geomspace(2, 90, 20)})
    line = line.assign(y=96 / 7**line.x + random.normal(0, 0.5, 20), gain=40 * line.t / (4 + 0.85 * line.t))
    line = line.assign(gain=line.gain + random.normal(0, 0.8, 20), paste=0.3 / line.x**0.5)
    lattice = example("lattice-simulated").rename(columns={"Cube 1": "y"})
    lattice[PARTS] = lattice["Mix ratio"].str.split(":", expand=True).astype(float)
    uneven = wide.assign(y=10 * wide.a * random.lognormal(0, 0.08, 40))

    def one(frame, predictors, family, keys=None, **spec):
        return frame, {"predictors": predictors, "models": {"m": {"family": family, **spec}}, **(keys or {})}

    factor, controls = {"factors": ["kind"]}, {"control": "Set == 'control'"}
    return {
        "default candidates": (cured(mixes=16), {"predictors": ["w", "z", "age"]}),
        "two levels": one(wide, ["a", "b", "two"], "linear", factor, transform="inverse"),
        "by factor": one(wide, ["a", "b"], "interactions", factor, by_factor=True, transform="sqrt"),
        "derived": one(wide, ["a", "b", "r"], "linear", {"derived": {"r": "a / b"}}),
        "pruned": one(wide, ["a", "b", "c"], "quadratic", factor, prune=True, transform="log"),
        "where": one(
            wide, ["a", "b"], "polynomial", {"where": "a + b < 155", "intervals": "classical"}, degree=3
        ),
        "terms": one(wide, [], "terms", terms=["log(a)", "b", "-a^2 * (kind == '=1+1' or b > 140)"]),
        "weights": one(uneven, ["a"], "linear", weights="1 / a^2"),
        "growing": one(uneven, ["a"], "linear"),
        "given": one(wide, [], "predictions", column="guess", k=2),
        "process": one(
            blends().assign(t=random.uniform(20, 60, 30)),
            list("abct"),
            "scheffe",
            order="cubic",
            process=["t"],
        ),
        "lattice": one(lattice, PARTS, "scheffe", controls, order="quadratic", vertices=VERTICES),
        "osadebe": one(lattice, PARTS, "osadebe", controls),
        "nonlinear": one(line, ["x"], "nonlinear", expression="a * x^b", start={"a": 20, "b": -1}),
        **{law: one(line, [x], law) for law, x in (("abrams", "x"), ("bolomey", "x"), ("feret", "paste"))},
        **{law: one(line.assign(y=line.gain), ["t"], law) for law in ("aci209", "fib")},
    }


@pytest.fixture(scope="module")
def cases():
    """For each study its calculator, some mixes in and round its data, and what `predict` says of them."""
    found, models = {}, []
    for name, (frame, keys) in studies().items():
        analysis = adequa.validate(frame, response="y", **keys)
        calculator, random = analysis._choices().guides[""].calculator, np.random.default_rng(1)
        assert calculator, name
        one, other = (frame.sample(MIXES, replace=True, random_state=seed).reset_index() for seed in (1, 2))
        mixes, share = pd.DataFrame(), random.choice([0, 0.1, 0.5, -0.3, -0.8], MIXES)
        for field in calculator.fields:
            own = one[field.name]
            mixes[field.name] = own if field.levels else (own + share * (other[field.name] - own)).abs()
        found[name] = calculator, mixes, analysis.predict(mixes)
        models.append(analysis._choices().responses[""].model)
        assert 0 < found[name][2].extrapolated.sum() < MIXES, name
    spreads = [own.spread for own in models if own.spread]
    assert {own.spec.family for own in models} == set(FAMILIES)
    assert any(own.from_controls for own in models) and any(len(own.rivals) > 2 for own in models)
    assert any(own.slopes is not None for own in spreads) and any(own.growing for own in spreads)
    return found


def assert_agree(name, found, wanted):
    table = np.array(found, float)
    assert table[:, :3] == pytest.approx(
        wanted[["predicted", "low", "high"]].to_numpy(), rel=1e-6, nan_ok=True
    ), name
    assert table[:, 3].astype(bool).tolist() == wanted.extrapolated.tolist(), name


PROBE = """<body><script>
const cases = %s, found = {};
for (const [name, [page, mixes]] of Object.entries(cases)) {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.style.width = "360px";
  frame.onload = () => {
    const form = frame.contentDocument.getElementById("calculator");
    const fields = form.querySelectorAll("input, select");
    const read = (mix) => {
      mix.forEach((value, index) => fields[index].value = value);
      fields[0].dispatchEvent(new Event("input", {bubbles: true}));
      const numbers = [".value", ".low", ".high"].map((own) => Number(form.querySelector(own).dataset.exact));
      return [...numbers, form.querySelector(".beyond").checkVisibility()];
    };
    const rows = mixes.map(read);
    read(["12 kg"]);
    const shows = (own) => form.querySelector(own).checkVisibility();
    const refuses = shows("#calculator-unread") && !shows(".value");
    found[name] = {rows, refuses, fits: frame.contentDocument.documentElement.scrollWidth <= 360};
    document.title = JSON.stringify(found);
  };
  frame.src = page;
}
</script>"""


def test_the_page_agrees_with_predict(cases, tmp_path):
    pages = {}
    for index, (name, (calculator, mixes, _)) in enumerate(cases.items()):
        document = Document("case", name, "", HouseStyle(), "", [], calculator=calculator)
        (tmp_path / f"{index}.html").write_text(html.page(document), encoding="utf-8")
        typed = mixes.assign(
            **{own.name: mixes[own.name].map(own.levels.index) for own in calculator.fields if own.levels}
        )
        pages[name] = f"{index}.html", [[f"{value:.17g}" for value in row] for row in typed.to_numpy()]
    (tmp_path / "probe.html").write_text(PROBE % json.dumps(pages), encoding="utf-8")
    options = [
        "--headless",
        "--no-sandbox",
        "--allow-file-access-from-files",
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    command = [
        require("chromium", "chromium-browser"),
        *options,
        "--dump-dom",
        (tmp_path / "probe.html").as_uri(),
    ]
    page = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
    found = json.loads(unescape(re.search("<title>(.*?)</title>", page)[1]))
    for name, (_, _, wanted) in cases.items():
        assert_agree(name, found[name]["rows"], wanted)
        assert found[name]["refuses"] and found[name]["fits"], name


def test_the_workbook_agrees_with_predict(cases, tmp_path):
    sheets, chosen = {}, {}
    with Workbook(tmp_path / "book.xlsx", {"in_memory": True}) as workbook:
        book = Book(workbook, "A4", "")
        for name, (calculator, mixes, wanted) in cases.items():
            chosen[name] = wanted.groupby("extrapolated").head(2).head(MIXES_IN_A_WORKBOOK)
            for mix in mixes.loc[chosen[name].index].to_numpy():
                calculator_sheets(book, calculator)
                sheets.setdefault(name, []).append(front := book.sheets[-2])
                for row, value in enumerate(mix, FIRST_ROW):
                    front.put(row, 1, value)
    saved = openpyxl.load_workbook(tmp_path / "book.xlsx")
    saved.save(tmp_path / "book.xlsx")  # which drops the stored values, so that every formula is worked out
    options = [
        f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
        "--headless",
        "--convert-to",
        "xlsx",
    ]
    subprocess.run(
        [require("soffice"), *options, "--outdir", tmp_path / "out", tmp_path / "book.xlsx"],
        check=True,
        capture_output=True,
    )
    done = openpyxl.load_workbook(tmp_path / "out/book.xlsx", data_only=True)
    for name, (calculator, _, _) in cases.items():
        row = FIRST_ROW + len(calculator.fields) + 3
        rows = [[cell.value for cell in done[own.name][row][1:5]] for own in sheets[name]]
        assert_agree(
            name, [[*(own or np.nan for own in each[:3]), "Beyond" in each[3]] for each in rows], chosen[name]
        )


def test_the_stored_values_are_those_of_predict(cases):
    for name, (frame, keys) in studies().items():
        if name in ("default candidates", "lattice", "two levels"):
            calculator = cases[name][0]
            mix = {
                own.name: [own.levels[int(own.start)] if own.levels else own.start]
                for own in calculator.fields
            }
            (out,), wanted = (
                calculator.outputs,
                adequa.validate(frame, response="y", **keys).predict(pd.DataFrame(mix)),
            )
            assert_agree(
                name,
                [[calculator.opening[step] for step in (out.value, out.low, out.high, out.beyond)]],
                wanted,
            )
