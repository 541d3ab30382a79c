"""Picks the candidate models that suit the settings."""

from dataclasses import replace

from adequa.headings.meaning import meaning_of
from adequa.ingest.profile import is_constant_within
from adequa.propose.draft import Draft
from adequa.propose.experiment.lattice import Lattice
from adequa.propose.experiment.mixtures import (
    Mixture,
    constant_sum,
    lattice_mixture,
    mixture_models,
    ratio_mixture,
)
from adequa.propose.roles.ledger import Ledger
from adequa.study.roles import Role


def take_mixture(ledger: Ledger, lattice: Lattice | None) -> Mixture | None:
    """Makes the components of a mixture its predictors. One may be constant, as the cement of a ratio is."""
    rows, parts = ledger.fitted, [part for parts in ledger.ratios.values() for part in parts]
    if rows.sum() < 3:
        return None
    numbers = [
        each
        for each in ledger.with_role(Role.PREDICTOR)
        if each in ledger.mix_settings and each not in ledger.fixed
    ]
    constant = [
        each
        for each in ledger.with_role(Role.UNUSED)
        if each.numbers is not None and each.present[rows].all()
    ]
    constant = [
        each for each in constant if each.levels(rows) == 1 and (each in parts or each.values[rows][0] == 1)
    ]
    summed = [] if lattice else constant_sum(numbers, rows)
    if lattice:
        mixture = lattice_mixture(lattice, numbers, constant)
        fixed = [each for each in numbers if is_constant_within(each.codes[lattice.rows], lattice.mixes)]
        restated = dict.fromkeys(fixed, "follows from the mix")
        mixture = mixture and replace(mixture, restated=restated | mixture.restated)
    elif summed and (summed == numbers or all(column.values[rows].min() == 0 for column in summed)):
        mixture = Mixture(summed, "The predictors add up to a constant, so they are a mixture.")
    else:
        usable = ledger.with_role(Role.PREDICTOR) + [each for each in constant if each in parts]
        mixture = ratio_mixture(
            [each for each in ledger.columns if each in usable], list(ledger.ratios.values()), rows
        )
    if mixture is None:
        return None
    for column, reason in mixture.restated.items():
        ledger.settle([column], Role.UNUSED, reason)
    ledger.settle(mixture.components, Role.PREDICTOR, "a component of the mix")
    ledger.columns += [column for column in mixture.components if column not in ledger.columns]
    return mixture.in_order(ledger.columns)


def write_models(
    ledger: Ledger, mixture: Mixture | None, is_lattice: bool, response: str, draft: Draft
) -> None:
    """Nothing where the default candidates suit."""
    if mixture:
        process = [each.name for each in ledger.with_role(Role.PREDICTOR) if each not in mixture.components]
        draft.choose("models", models := mixture_models(mixture, process, ledger.fitted), mixture.reason)
        if is_lattice and "scheffe-quadratic" in models:
            draft.choose("detail", ["scheffe-quadratic"], "Printed in full, even if another model wins.")
        return
    column, *others = ledger.settings
    if others or "strength" not in meaning_of(response).quantity or ledger.with_role(Role.FACTOR):
        return
    laws = (
        ["abrams", "bolomey"]
        if column.meaning.is_water_cement_ratio
        else ["aci209", "fib"]
        if ledger.ages
        else []
    )
    if laws and column.values[ledger.fitted].min() > 0:
        reason = f"A straight line, and the usual laws for strength against {column.name}."
        draft.choose("models", {family: {"family": family} for family in ("linear", *laws)}, reason)
