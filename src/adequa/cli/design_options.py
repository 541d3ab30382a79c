"""The options of `adequa design`. Each is a field of the request."""

import argparse

OPTIONS = {
    "--vary": (
        "NAME=LOW:HIGH[:STEP]",
        "a quantity to vary, and what it can be weighed to; repeat it for each",
    ),
    "--response": ("NAME", "a result to measure; repeat it for each"),
    "--once": ("NAME", "a result that has one value for each mix, and no specimens or ages, such as slump"),
    "--where": ("EXPRESSION", "a further limit, such as 'water / cement <= 0.6'"),
    "--parts": ("A,B,...", "the parts of a mixture"),
    "--vertex": ("0.55:1:2:4", "a real mix at a corner of the simplex; give one for each part"),
    "--kind": (
        "KIND",
        "optimal (the default), factorial, central-composite, rotatable, box-behnken, lattice or centroid",
    ),
    "--model": ("MODEL", "linear, interactions (a factorial's default), quadratic (the default) or cubic"),
    "--runs": ("N", "mixes for the model (default: at least 4 more than its coefficients)"),
    "--repeats": ("N", "further mixes that are cast again (default: 4, or what cross-validation needs)"),
    "--controls": ("N", "further mixes that are kept out of the fit (default: 6)"),
    "--specimens": ("N", "of each mix at each age (default: 1)"),
    "--ages": ("7,28", "the ages to test at, in days"),
    "--alpha": ("LEVEL", "the significance level (default: the project's, or 0.05)"),
    "--seed": ("N", "gives another design and casting order (default: 1)"),
    "--more": ("N", "the next N mixes for a study that has results"),
}
REPEATED = ("--vary", "--response", "--once", "--where", "--vertex")


def add_design_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the study's name")
    for option, (shape, meaning) in OPTIONS.items():
        kind = {"N": int, "LEVEL": float}.get(shape, str)
        action = "append" if option in REPEATED else "store"
        parser.add_argument(option, metavar=shape, help=meaning, type=kind, action=action)
