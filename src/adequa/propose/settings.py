"""Settles which columns are the settings of the experiment, and which models suit them."""

from dataclasses import replace

import numpy as np

from adequa.errors import InputError, listing
from adequa.propose import names
from adequa.propose.choices import Choices
from adequa.propose.experiment.applying import drop_redundant, keep_out_other_mixes, take_mixture
from adequa.propose.experiment.lattice import Lattice, find_lattice
from adequa.propose.experiment.mixtures import constant_sum, mixture_models
from adequa.propose.experiment.models import law_models
from adequa.propose.keys import write_models, write_settings
from adequa.propose.layout.reshaping import Layout
from adequa.propose.layout.response import Measured
from adequa.propose.profile import Column
from adequa.propose.roles import predictors as sift
from adequa.propose.roles.controls import marked_controls
from adequa.propose.roles.identifiers import fall_back_on_ids, take_structure
from adequa.propose.roles.plain_mix import write_baseline
from adequa.propose.roles.pool import Pool
from adequa.propose.roles.ratios import ratio_parts
from adequa.propose.roles.structure import Structure
from adequa.stats.arrays import Mask
from adequa.study.columns import is_age


def settle_settings(
    pool: Pool, response: Measured, layout: Layout, part_sizes: list[int], choices: Choices
) -> None:
    """Leaves the predictors and the factors in the pool, and writes their keys and the models."""
    steps = _Steps(pool, response, layout, choices, part_sizes[0])
    structure = steps.rule_out()
    lattice, summed = steps.weigh_evidence(structure)
    steps.choose_models(structure, lattice, summed)


class _Steps:
    def __init__(
        self, pool: Pool, response: Measured, layout: Layout, choices: Choices, first_part: int
    ) -> None:
        self.pool, self.response, self.layout, self.choices = pool, response, layout, choices
        self.rows = pool.rows  # with the control mixes
        taken = [column.name for column in pool.columns]
        self.ratios: dict[Column, list[Column]] = {}
        for column in (own for own in pool.columns if own.parts is not None):
            self.ratios[column] = ratio_parts(column, taken + [part.name for part in self.parts])
        self.stacked = [own for own in pool.numbers if own.name == layout.target.by]
        unstacked = [own for own in pool.columns if own not in self.stacked]
        self.order = sorted(self._split(unstacked) + self.stacked, key=lambda own: is_age(own.name, own.unit))
        # A stack repeats every other column in each part, so evidence is weighed on the first alone.
        self.looked_at: Mask = self.rows & ((np.arange(len(self.rows)) < first_part) | (not self.stacked))
        self.evidence = dict.fromkeys(self.stacked, "made by the stack")
        if choices.predictors is not None:
            named = replace(pool, columns=[own for own in [*self.order, *self.ratios] if not own.obstacle])
            self.evidence |= dict.fromkeys(
                self._split(named.named(choices.predictors)), "named as a predictor"
            )
        self.fixed = list(self.evidence)
        self.predicted: list[Column] = []
        self.constants: list[Column] = []  # that may be a component: cement is always 1 in a ratio
        pool.columns = [own for own in self.order if own not in self.fixed]

    @property
    def parts(self) -> list[Column]:
        return [part for own in self.ratios.values() for part in own]

    def _split(self, columns: list[Column]) -> list[Column]:
        return [part for column in columns for part in self.ratios.get(column, [column])]

    def rule_out(self) -> Structure:
        """Sets aside what has another role, or can have none."""
        pool, rows = self.pool, self.rows
        pool.set_aside(
            sift.unfit([own for own in pool.columns if own not in self.parts], self.response, rows)
        )
        self.predicted = [own for own in pool.numbers if names.PREDICTED.fullmatch(own.words)]
        pool.set_aside(dict.fromkeys(self.predicted, "another model's predictions"), "predictions")
        control = marked_controls(pool.columns, self.choices, pool.draft)
        structure = take_structure(
            pool, self.fixed + self.parts, self.response.means, self.layout, self.looked_at
        )
        if control:
            pool.set_aside({control[0]: "marks the control rows"}, "control")
            pool.rows = rows & ~control[1]
        pool.set_aside(sift.no_factor(pool.columns, rows))
        is_listed = self.choices.predictors is not None
        steady = sift.constant(
            [own for own in (self.fixed if is_listed else pool.columns) if own.labels is None], rows
        )
        self.constants = [
            own for own in steady if is_listed or own in self.parts or np.nanmax(own.values) == 1
        ]
        pool.set_aside(sift.constant(pool.columns, rows))
        measurable = [own for own in pool.columns if own not in self.parts]
        pool.set_aside(sift.of_specimens(measurable, self.looked_at, structure))
        pool.set_aside(
            dict.fromkeys(pool.columns if is_listed else [], "not among the predictors that were named")
        )
        return structure

    def weigh_evidence(self, structure: Structure) -> tuple[Lattice | None, list[Column]]:
        """Keeps what was evidently set. Returns the lattice, or else the columns with a constant sum."""
        pool = self.pool
        varied = [own for own in self.order if own in pool.columns + self.fixed and own not in self.constants]
        mixed = [own for own in varied if own.numbers is not None and own not in self.stacked]
        mixed = [own for own in mixed if not is_age(own.name, own.unit)]
        lattice = find_lattice(mixed, self.rows)
        summed = [] if lattice else constant_sum(mixed, self.rows)
        components = [own for own in mixed if own in summed or (lattice and lattice.blends_of(own))]
        self.evidence |= {own: "part of a ratio" for own in self.parts if own in varied}
        self.evidence |= dict.fromkeys(components, "a component of the mix")
        known = [own for own in self.evidence if own not in self.stacked]
        unknown = [own for own in pool.columns if own not in self.evidence]
        found, against = sift.without_evidence(unknown, known, self.response, self.looked_at, structure.mixes)
        self.evidence |= found
        pool.set_aside(against)
        pool.set_aside(sift.too_patchy(pool.columns, self.rows))
        pool.columns = [own for own in self.order if own in pool.columns + self.fixed]
        if not self.predicted and self.choices.predictors is None:
            fall_back_on_ids(pool, structure, self.stacked)
        if lattice and "control" not in pool.draft.keys and self.choices.controls != "no":
            keep_out_other_mixes(pool, lattice, structure, components)
        pool.keep_whole_rows()
        return lattice, summed

    def choose_models(self, structure: Structure, lattice: Lattice | None, summed: list[Column]) -> None:
        pool = self.pool
        self._refuse_if_nothing_is_left()
        ratios = [[part.name for part in own] for own in self.ratios.values()]
        mixture = take_mixture(pool, lattice, summed, self.constants, ratios, self.order)
        components = mixture.components if mixture else []
        if self.choices.predictors is None:
            pool.set_aside(sift.constant([own for own in pool.columns if own not in components], pool.rows))
            drop_redundant(pool, [own for own in pool.columns if own in components + self.stacked])
            self._refuse_if_nothing_is_left()
        write_settings(
            pool, self.evidence | dict.fromkeys(components, "a component of the mix"), self.ratios, structure
        )
        if mixture:
            pool.draft.explain("models", mixture.reason)
            models = mixture_models(
                mixture, [own.name for own in pool.numbers if own not in components], pool.rows
            )
            if lattice and "scheffe-quadratic" in models:
                pool.draft.choose(
                    "detail", ["scheffe-quadratic"], "Printed in full, even if another model wins."
                )
        else:
            write_baseline(pool)
            models = law_models(pool.columns, pool.rows, self.layout.target.asked, pool.draft)
        write_models(models, self.predicted, pool)

    def _refuse_if_nothing_is_left(self) -> None:
        pool, target = self.pool, self.layout.target
        if not pool.rows.any() or not (pool.columns or self.predicted):
            why = [
                f"'{own.name}' ({own.reason})" for own in pool.draft.roles.values() if own.role == "unused"
            ]
            raise InputError(
                f"{target.first.opened.table.grid.place}: no column can explain '{target.asked}': "
                f"{listing(why) or 'it has no others'}. If some were set, name them with --predictors.",
                key="--predictors",
            )
