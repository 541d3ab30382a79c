"""Chooses a model's terms from the data: by pruning, or by growing and then pruning."""

import numpy as np
from msgspec.structs import replace

from adequa.families.forms import LinearForm
from adequa.fitting.error_model import error_structure
from adequa.fitting.linear import fit_factorised
from adequa.fitting.records import Choice, Fit, TermStep
from adequa.records.table import Observations
from adequa.stats.arrays import Floats, Mask, row_blocks
from adequa.stats.error_structure import ErrorStructure
from adequa.stats.growing import grow
from adequa.stats.least_squares import EXACT_FIT, factorise, triangle_of
from adequa.stats.moments import Moments, Table
from adequa.stats.pruning import Criterion, Step, prune
from adequa.study.schema import ModelSpec, Study


def trials_variance(study: Study, spec: ModelSpec) -> tuple[float, int] | None:
    """The variance of the extra trials on the scale of the fit, and its degrees of freedom."""
    if not study.extra_trials:
        return None
    trials = spec.scale.forward(np.array(study.extra_trials))
    return float(trials.var(ddof=1)), len(trials) - 1


class Chooser:
    """The one way from a starting fit to chosen terms, for all rows and for each fold."""

    def __init__(self, start: Fit, pool: LinearForm, observations: Observations, study: Study) -> None:
        """`pool` has the terms to choose from. If they are more than those of `start`, the model grows."""
        assert isinstance(start.form, LinearForm)
        self.pool, (self.names, self.terms) = pool, pool.terms()
        design = pool.design(observations.columns)
        self.matrix = np.empty((observations.n, len(pool.monomials)))
        for rows in row_blocks(*self.matrix.shape):
            self.matrix[rows] = design.block(rows).T
        given = dict(zip(start.form.names, start.coded, strict=True))
        self.first = np.array([name in given for name in pool.names])[[own[0] for own in self.terms.columns]]
        errors = error_structure(start.spec, observations) if start.residuals.any() else ErrorStructure()
        coefficients = np.array([given.get(name, 0.0) for name in pool.names])
        self.table = Table(self.matrix, coefficients, start.residuals, errors)
        y = start.fitted + start.residuals
        self.criterion = Criterion(
            study.term_level, trials_variance(study, start.spec), EXACT_FIT * float(y @ y)
        )

    def choose(self, moments: Moments) -> tuple[Floats, Mask, list[Step], list[Step]]:
        """Each table's coefficients and terms; then the terms that the first added and dropped."""
        retained, added = np.ones((len(moments.n), len(self.first)), bool), list[Step]()
        if not self.first.all():
            retained, added = grow(moments, self.terms, self.first, self.criterion)
        coefficients, retained, dropped = prune(moments, self.terms, retained, self.criterion)
        return coefficients, retained, added, dropped


def fit_chosen(
    spec: ModelSpec, start: Fit, pool: LinearForm, observations: Observations, y: Floats, study: Study
) -> Fit:
    """The model that is left after choosing terms from `pool`."""
    chooser = Chooser(start, pool, observations, study)
    _, retained, added, dropped = chooser.choose(chooser.table.moments)
    if not (added or dropped):
        return replace(start, spec=spec, choice=Choice(start, pool, [], []))
    # R² after each step is about the plain residuals, whatever the errors are.
    sums = np.zeros(len(added + dropped))
    coefficients = np.array([step.coefficients for step in added + dropped])
    for rows in row_blocks(len(y), len(sums)):
        sums += np.sum((y[rows] - coefficients @ chooser.matrix[rows].T) ** 2, axis=1)
    widths = chooser.terms.widths
    changes = [-widths[step.term] for step in added] + [widths[step.term] for step in dropped]
    steps = [
        TermStep(chooser.names[step.term], step.p, float(ss), int(df))
        for step, ss, df in zip(added + dropped, sums, len(y) - start.p + np.cumsum(changes), strict=True)
    ]
    kept = np.flatnonzero(retained[0, chooser.terms.term_of]).tolist()
    form = pool.keeping(kept)
    if chooser.first.all() and start.triangle is start.plain_triangle:  # then no row need be read again
        augmented = triangle_of(np.column_stack([start.triangle[:, kept], start.triangle @ start.coded]))
    else:
        augmented = factorise(form.design(observations.columns), y)
    fit = fit_factorised(spec, form, observations, y, augmented)
    return replace(fit, choice=Choice(start, pool, steps[: len(added)], steps[len(added) :]))


def with_terms(fit: Fit, names: list[str], observations: Observations) -> Fit:
    """A linear fit made again with only these of its coefficients."""
    assert isinstance(fit.form, LinearForm)
    form = fit.form.keeping([index for index, name in enumerate(fit.form.names) if name in names] or [0])
    y = fit.spec.scale.forward(observations.response)
    return fit_factorised(fit.spec, form, observations, y, factorise(form.design(observations.columns), y))
