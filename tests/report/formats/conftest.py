"""A document with every kind of block and span, and with text that each format could take for its own."""

import subprocess
from dataclasses import replace

import pytest
from matplotlib.figure import Figure as Canvas
from programs import require

from adequa.report import document as d
from adequa.report.maths import Atom, Brackets, Fraction, Root, Row, Scripts, maths

AWKWARD = [
    r"\input{secret}",
    "=1+1",
    "50% w_c & #3 $x$ {a} ~b ^c",
    '[first] *star <w:b/> &amp; "quoted"',
    "Прочность Ґрунт",
    "Αντοχή θλίψης",
    "Zażółć Ọ̀ṣun Straße",
    "kg/m³ °C ‰ ± ≤",
]
LONG_NAME = "Compressive strength of the cube after 28 days in lime water"
LONG_WORD = "Compressive_strength_of_the_cube_after_28_days_in_lime_water"


def word(text):
    return Atom("word", text)


def long_model(names):
    """A full quadratic: 44 terms and an intercept for eight names."""
    products = [[a] for a in names] + [[a, b] for i, a in enumerate(names) for b in names[i:]]
    items = [word("Strength"), Atom("relation", "="), Atom("number", "12.5")]
    for index, product in enumerate(products):
        items += [Atom("operator", "+−"[index % 2]), Atom("number", f"0.00{7001 + index}")]
        items += [part for name in product for part in (Atom("operator", "·"), word(name))]
    return Row(tuple(items))


def figure(label, size):
    def draw(canvas):
        canvas.add_subplot().plot([0, 1, 2], [0, 1, 4])

    return d.Figure(label, f"Plot {label}", f'A rising curve <"{label}">', size, draw)


def blocks():
    columns = [d.Column("Mix", numeric=False), d.Column((maths("R^2"),)), d.Column((maths(r"y - \hat{y}"),))]
    small = d.Table(
        "small", "Checklist", columns, [["N1", "0.9842", "−1.5"], ["007", "< 0.001", "12,345.60"]]
    )
    rows = [[f"M{n}", f"{n / 7:.4f}", f"{n}.23×10⁻⁵"] for n in range(1, 90)]
    wide_titles = [d.Column("Mix", numeric=False), *(d.Column(f"S{n}") for n in range(22))]
    long_titles = [d.Column(name, numeric=n > 1) for n, name in enumerate([LONG_NAME, LONG_WORD] * 3)]
    names = ["cement", "slag", "ash", "water", "plasticiser", "coarse", "fine", "age"]
    many = Row(
        tuple(part for n in range(30) for part in (Atom("operator", "+"), Atom("number", f"{n}.125")))[1:]
    )
    return [
        d.Banner("good", "Fit for forecasts", ("All terms are significant at ", maths("α = 0.05"), ".")),
        d.Facts([("Model", (d.Code("plane"),)), ((maths("R^2_{adj}"),), "0.9367"), (LONG_NAME, LONG_WORD)]),
        d.Beside(small, figure("parity", (80, 60))),
        d.Contents(),
        d.Heading(1, "Worked calculation", "worked"),
        d.Paragraph(
            (
                "See ",
                d.Ref("long"),
                ", ",
                d.Ref("residuals"),
                " and ",
                d.Ref("deep"),
                ": ",
                d.Strong("strong"),
                " ",
                d.Code("0123456789abcdef" * 8),
                " ",
                maths(r"\frac{a}{b} + x_i^2"),
            ),
        ),
        *(d.Paragraph(("word " * count, d.Ref("wide"), " ends a line.")) for count in range(16, 22)),
        d.Paragraph("The sums of squares:", "lead-in"),
        d.Formula(maths(r"SS_{res} = \sum_{i=1}^{n} (y_i - \hat{y}_i)^2 = \sum (y - \bar{y})^2 = 5.30")),
        d.Formula(
            maths(r"R^2_{adj} = 1 - (1 - R^2) \frac{n - 1}{n - p} ≥ \sqrt{\frac{96}{7^2}}, F(3, 26) > 2")
        ),
        d.Heading(2, "Long equations", "equations"),
        d.Formula(long_model(names), "quadratic"),
        d.Paragraph((d.Ref("quadratic"), " has 45 terms.")),
        d.Formula(long_model([LONG_NAME, LONG_WORD])),
        d.Formula(
            Row(
                (
                    word("SER"),
                    Atom("relation", "="),
                    Root(Fraction(many, Scripts(Brackets(many), sup=word("2")))),
                )
            )
        ),
        d.Heading(3, "Deep heading", "deep"),
        d.Bullets(["[an item in brackets]", ("another, with ", d.Strong("weight"))]),
        d.Paragraph("Small print.", "note"),
        d.Paragraph("The model was significant, F(3, 26) = 41.2, p < 0.001.", "quote"),
        d.Table("long", "Residuals", columns, rows, "A note on the residuals.", frozenset({3})),
        figure("residuals", (170, 60)),
        d.Table(
            "wide",
            "Grading",
            wide_titles,
            [["G " * 40, *(f"{r}{n:02}.123" for n in range(22))] for r in (1, 2)],
        ),
        d.Table("headers", LONG_NAME, long_titles, [[LONG_NAME, LONG_WORD, "1.5", "2.5", "3.5", "4.5"]]),
        d.Facts([]),
        d.Heading(1, "Text: " + " ".join(AWKWARD[::2]), "text", new_page=True),
        d.Table(
            "awkward",
            AWKWARD[2] + AWKWARD[4],
            [d.Column(AWKWARD[0], numeric=False), d.Column("bell\x07 tab\t line\nend", numeric=False)],
            [[text, (d.Code(text),)] for text in AWKWARD],
        ),
        *(d.Formula(maths("x = #0 + 1", word("word " + text))) for text in AWKWARD),
        d.Banner("limited", AWKWARD[0], AWKWARD[2]),
        d.Banner("bad", "Inadequate", "No font of TeX's has 水."),
        d.References(
            [d.Reference("book", "A book & its title.", "@misc{book, title={A book}, year={2000}}")]
        ),
    ]


@pytest.fixture(scope="session")
def awkward():
    return AWKWARD


@pytest.fixture(scope="session")
def document():
    style = d.HouseStyle("Автор & Co_", "Faculty <of> 100%", "May 2026", appendix="B", first_page=41)
    headlines = {"RSquared": "0.9842", "FTest": (maths("F(3, 26) = 41.2"),), "Model": "a_b & 5%"}
    return d.Document(
        "cubes-28d", "Cubes & σ_c at 100%", "Validation", style, "ab12cd34", blocks(), headlines
    )


@pytest.fixture(scope="session")
def plain_document(document):
    return replace(document, name="slump", style=d.HouseStyle(paper="Letter"))


@pytest.fixture(scope="session")
def drawn(document, tmp_path_factory):
    """Makes a new folder that holds the document's figures."""
    source = tmp_path_factory.mktemp("figures")
    for block in document.flat_blocks:
        if isinstance(block, d.Figure):
            canvas = Canvas([length / 25.4 for length in block.size_mm])
            block.draw(canvas)
            canvas.savefig(source / f"{block.label}.png", dpi=300)
            canvas.savefig(source / f"{block.label}.pdf")

    def folder():
        made = tmp_path_factory.mktemp("report")
        (made / "figures").symlink_to(source)
        return made

    return folder


@pytest.fixture(scope="session")
def convert(tmp_path_factory):
    """Converts files with LibreOffice, in a profile of its own."""
    profile = tmp_path_factory.mktemp("office")

    def run(kind, *paths):
        target = tmp_path_factory.mktemp("converted")
        options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", kind]
        subprocess.run(
            [require("soffice"), *options, "--outdir", target, *paths], check=True, capture_output=True
        )
        return [target / f"{path.stem}.{kind}" for path in paths]

    return run


@pytest.fixture(scope="session")
def pdf_text():
    def read(path, *options):
        done = subprocess.run([require("pdftotext"), *options, path, "-"], check=True, capture_output=True)
        return done.stdout.decode()

    return read
