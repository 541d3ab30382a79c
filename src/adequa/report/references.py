"""The works that a report may cite."""

from adequa import __version__
from adequa.report.document import Reference

JRSS = "Journal of the Royal Statistical Society, Series B"
ECONOMETRICS = "Journal of Econometrics"


def _article(
    key: str, authors: list[str], year: int, title: str, journal: str, volume: int, issue: str, pages: str
) -> Reference:
    names = authors[0] if len(authors) == 1 else f"{', '.join(authors[:-1])} and {authors[-1]}"
    fields = {
        "author": " and ".join(authors).replace("é", r"{\'e}"),
        "title": title.replace("α", r"$\alpha$"),
        "journal": journal,
        "year": str(year),
        "volume": str(volume),
        "number": issue.replace("–", "--"),
        "pages": pages.replace("–", "--"),
    }
    return _reference(
        "article", key, f"{names} ({year}). {title}. {journal}, {volume}({issue}), {pages}.", fields
    )


def _reference(kind: str, key: str, text: str, fields: dict[str, str]) -> Reference:
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return Reference(key, text, f"@{kind}{{{key},\n{lines}}}")


# Each work under the words that cite it in a sentence.
WORKS = {
    f"adequa {__version__}": _reference(
        "misc",
        "adequa",
        f"adequa, version {__version__} [computer software].",
        {
            "title": "{adequa}",
            "author": "{The adequa authors}",
            "note": f"Version {__version__}, computer software",
        },
    ),
    "Anya et al. 2015": _article(
        "anya2015",
        ["Anya, C. U.", "Osadebe, N. N.", "Anike, E. E.", "Onyia, W. O."],
        2015,
        "Prediction of compressive strength and water absorption of sand-quarry dust blocks using Osadebe's "
        "regression model",
        "International Journal of Engineering Research and Development",
        11,
        "3",
        "43–49",
    ),
    "Box and Cox 1964": _article(
        "box1964",
        ["Box, G. E. P.", "Cox, D. R."],
        1964,
        "An analysis of transformations",
        JRSS,
        26,
        "2",
        "211–252",
    ),
    "Cochran 1941": _article(
        "cochran1941",
        ["Cochran, W. G."],
        1941,
        "The distribution of the largest of a set of estimated variances as a fraction of their total",
        "Annals of Eugenics",
        11,
        "1",
        "47–52",
    ),
    "Derringer and Suich 1980": _article(
        "derringer1980",
        ["Derringer, G.", "Suich, R."],
        1980,
        "Simultaneous optimization of several response variables",
        "Journal of Quality Technology",
        12,
        "4",
        "214–219",
    ),
    "Dunnett 1955": _article(
        "dunnett1955",
        ["Dunnett, C. W."],
        1955,
        "A multiple comparison procedure for comparing several treatments with a control",
        "Journal of the American Statistical Association",
        50,
        "272",
        "1096–1121",
    ),
    "Ibearugbulem n.d.": _reference(
        "misc",
        "ibearugbulem",
        "Ibearugbulem, O. M. (n.d.). Model validation and statistical testing. Chapter 5 of Regression "
        "Modelling in Concrete and Material Science.",
        {
            "author": "Ibearugbulem, O. M.",
            "title": "Model validation and statistical testing",
            "howpublished": "Chapter 5 of Regression Modelling in Concrete and Material Science",
        },
    ),
    "Koenker 1981": _article(
        "koenker1981",
        ["Koenker, R."],
        1981,
        "A note on studentizing a test for heteroscedasticity",
        ECONOMETRICS,
        17,
        "1",
        "107–112",
    ),
    "MacKinnon and White 1985": _article(
        "mackinnon1985",
        ["MacKinnon, J. G.", "White, H."],
        1985,
        "Some heteroskedasticity-consistent covariance matrix estimators with improved finite sample "
        "properties",
        ECONOMETRICS,
        29,
        "3",
        "305–325",
    ),
    "Mudge et al. 2012": _article(
        "mudge2012",
        ["Mudge, J. F.", "Baker, L. F.", "Edge, C. B.", "Houlahan, J. E."],
        2012,
        "Setting an optimal α that minimizes errors in null hypothesis significance tests",
        "PLoS ONE",
        7,
        "2",
        "e32734",
    ),
    "Patterson and Thompson 1971": _article(
        "patterson1971",
        ["Patterson, H. D.", "Thompson, R."],
        1971,
        "Recovery of inter-block information when block sizes are unequal",
        "Biometrika",
        58,
        "3",
        "545–554",
    ),
    "Ramsey 1969": _article(
        "ramsey1969",
        ["Ramsey, J. B."],
        1969,
        "Tests for specification errors in classical linear least-squares regression analysis",
        JRSS,
        31,
        "2",
        "350–371",
    ),
    "Satterthwaite 1946": _article(
        "satterthwaite1946",
        ["Satterthwaite, F. E."],
        1946,
        "An approximate distribution of estimates of variance components",
        "Biometrics Bulletin",
        2,
        "6",
        "110–114",
    ),
    "Scheffé 1958": _article(
        "scheffe1958", ["Scheffé, H."], 1958, "Experiments with mixtures", JRSS, 20, "2", "344–360"
    ),
    "Schuirmann 1987": _article(
        "schuirmann1987",
        ["Schuirmann, D. J."],
        1987,
        "A comparison of the two one-sided tests procedure and the power approach for assessing the "
        "equivalence of average bioavailability",
        "Journal of Pharmacokinetics and Biopharmaceutics",
        15,
        "6",
        "657–680",
    ),
    "Shapiro and Wilk 1965": _article(
        "shapiro1965",
        ["Shapiro, S. S.", "Wilk, M. B."],
        1965,
        "An analysis of variance test for normality (complete samples)",
        "Biometrika",
        52,
        "3–4",
        "591–611",
    ),
    "Stone 1974": _article(
        "stone1974",
        ["Stone, M."],
        1974,
        "Cross-validatory choice and assessment of statistical predictions",
        JRSS,
        36,
        "2",
        "111–147",
    ),
}


def cited_in(text: str) -> list[Reference]:
    return [work for citation, work in WORKS.items() if citation in text]
