"""How a publication's printed figures compare with its table."""

from adequa.errors import counted, listing
from adequa.formatting import number, share, short

FIGURES = {
    "ss_regression": "the regression sum of squares",
    "ss_residual": "the residual sum of squares",
    "ss_total": "the total sum of squares",
    "ser": "the SER",
    "r2": "R²",
    "r2_adjusted": "adjusted R²",
    "f": "F",
    "f_critical": "the critical F",
    "p": "p",
}


def _tally(checked: int, wrong: list[str]) -> str:
    figures = counted(checked, "printed figure")
    if not wrong:
        return f"Of {figures} that could be recomputed, none differs by more than rounding can explain."
    verb = "does" if len(wrong) == 1 else "do"
    names = listing([FIGURES[key] for key in wrong], 9)
    return f"Of {figures}, {len(wrong)} {verb} not follow from the table: {names}."


def _one_slip(cause: str, printed: str, others: list[str]) -> str:
    return (
        "The printed figures agree with each other, and one slip explains them all: with "
        f"{FIGURES[cause]} taken as {printed}, {listing([FIGURES[key] for key in others])} follow as printed."
    )


def _conclusion(printed_significant: bool, significant: bool, f: float, critical: float, alpha: float) -> str:
    return (
        f"As printed, the model {'is' if printed_significant else 'is not'} significant. From the table, "
        f"F = {number(f)} against a critical {number(critical)} at α = {short(alpha, 3)}, so that conclusion "
        + ("stands." if printed_significant == significant else "is reversed.")
    )


def _r2(r2: float, limit: float, passes: bool, printed_passes: bool) -> str:
    same = "still" if passes == printed_passes else "unlike the printed one,"
    side = "above" if passes else "not above"
    return f"The table's R² of {share(r2)} is {same} {side} the limit of {short(limit)}."


SENTENCES = {
    "claims.tally": _tally,
    "claims.one_slip": _one_slip,
    "claims.no_f": "The table supports no F test. {why}",
    "claims.conclusion": _conclusion,
    "claims.r2": _r2,
}
