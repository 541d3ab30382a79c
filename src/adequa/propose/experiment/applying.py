"""Applies what the design says to the pool: its control mixes, its components, and what they restate."""

from dataclasses import replace

from adequa.errors import counted, listing
from adequa.propose.choices import Question
from adequa.propose.experiment.lattice import Lattice
from adequa.propose.experiment.mixtures import UNIT_PART, Mixture, lattice_mixture, ratio_mixture
from adequa.propose.experiment.redundancy import TooFewRows, redundant
from adequa.propose.profile import Column, is_constant_within
from adequa.propose.roles.controls import condition_for
from adequa.propose.roles.pool import Pool
from adequa.propose.roles.structure import Structure


def keep_out_other_mixes(
    pool: Pool, lattice: Lattice, structure: Structure, components: list[Column]
) -> None:
    """The mixes beyond a lattice were cast to test its model."""
    draft = pool.draft
    if lattice.beyond.any() and (
        condition := condition_for(lattice.beyond, pool.rows, structure.identifiers, components)
    ):
        draft.offers.pop("control", None)
        draft.reasons.pop("control", None)
        draft.questions = [own for own in draft.questions if own.field != "controls"]
        draft.choose(
            "control", condition, "The mixes beyond the lattice are kept out of the fit, to test it on."
        )
        pool.rows = pool.rows & ~lattice.beyond


def take_mixture(
    pool: Pool,
    lattice: Lattice | None,
    summed: list[Column],
    constants: list[Column],
    ratios: list[list[str]],
    order: list[Column],
) -> Mixture | None:
    """Puts the components of a mixture first among the settings, if there is one."""
    parts = [own for own in constants if any(own.name in names for names in ratios)]
    if lattice:
        mixture = lattice_mixture(lattice, [own for own in pool.numbers if own not in constants], constants)
        if mixture:
            fixed = [
                own for own in pool.columns if is_constant_within(own.codes[lattice.rows], lattice.mixes)
            ]
            others = dict.fromkeys(
                (own for own in fixed if own not in mixture.components), "follows from the mix"
            )
            mixture = replace(mixture, restated=others | mixture.restated)
        else:
            pool.draft.explain(
                "predictors",
                f"The mixes are blends of {len(lattice.vertices)} vertices, but the components vary in fewer "
                "independent ways than Scheffé's model needs. The models use what the mixes do vary.",
            )
    elif summed and (
        set(pool.numbers) == set(summed) or all(own.values[pool.rows].min() == 0 for own in summed)
    ):
        mixture = Mixture(summed, "The predictors add up to a constant, so they are a mixture.")
    else:
        mixture = ratio_mixture([own for own in order if own in pool.columns + parts], ratios, pool.rows)
    if mixture is None:
        return None
    components = [own for own in [*order, *mixture.components[-1:]] if own in mixture.components]
    components = list(dict.fromkeys(components))
    if mixture.vertices:
        places = [mixture.components.index(own) for own in components]
        mixture = replace(
            mixture, vertices=[[vertex[place] for place in places] for vertex in mixture.vertices]
        )
    pool.set_aside(mixture.restated)
    pool.columns = components + [own for own in pool.columns if own not in components]
    if components[-1].name == UNIT_PART:
        pool.draft.choose("derived", {UNIT_PART: "1"}, "The part that the others are ratios to.")
    return replace(mixture, components=components)


def drop_redundant(pool: Pool, kept: list[Column]) -> None:
    """Or asks which columns to use, if the rows are too few to tell."""
    try:
        pool.set_aside(redundant([own for own in pool.columns if own not in kept], pool.rows, kept))
    except TooFewRows:
        columns = [own.name for own in pool.columns]
        text = (
            f"{counted(int(pool.rows.sum()), 'row')} are too few to tell apart the effects of "
            f"{counted(len(columns), 'column')}: {listing(columns, 20)}. Which are to be used?"
        )
        pool.draft.questions.append(Question("predictors", text, {",".join(columns[:2]): "for example"}))
