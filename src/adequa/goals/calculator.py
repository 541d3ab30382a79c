"""Spells `FittedModel.predict` out as steps, so that a page and a workbook need know no statistics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from adequa.families.forms import Form, LinearForm, columns_read
from adequa.formatting import titled
from adequa.goals.arithmetic import Arithmetic, literal, place
from adequa.goals.recipe import Recipe, recipe_for
from adequa.goals.responses import Modelled
from adequa.prediction.intervals import Spread
from adequa.prediction.model import FittedModel
from adequa.records.goals import Setting
from adequa.records.guide import Calculator, Field, Output
from adequa.stats.arrays import Floats
from adequa.stats.distributions import t_critical
from adequa.stats.satterthwaite import FEWEST_DF

MOST_TERMS = 200  # the matrices of a larger model would swell the report by megabytes
STEP = 1e-5  # of a curve's parameter, for its slope


class _Fitted(NamedTuple):
    value: str  # on the scale of the fit
    terms: list[str]  # a run of steps: the value's slope by each coefficient
    shares: list[str]


def calculator(responses: Sequence[Modelled], start: Setting) -> Calculator | None:
    """For each response that has a recommended model. Its fields open with `start`, as far as that goes."""
    used = [own for own in responses if own.recommended and len(own.model.coded) <= MOST_TERMS]
    if not used:
        return None
    recipe = recipe_for(responses, used)
    fields = [_field(recipe, name, start) for name in (*recipe.numbers, *recipe.labels)]
    sums = Arithmetic(fields)
    for name, text in recipe.derived.items():
        sums.scope[name] = sums.add(name, sums.translated(text))
    outputs: list[Output] = []
    pseudo: dict[str, int] = {}
    for own in used:
        model = own.model
        fitted = _fitted(sums, model.form, model.coded, f"{own.name}: ", with_terms=True)
        outputs.append(_output(sums, own, recipe, fitted))
        if model.spec.vertices and not pseudo:
            pseudo = dict(zip(model.region.ranges, map(place, fitted.shares), strict=False))
    return Calculator(
        fields, sums.steps, sums.matrices, outputs, pseudo, sums.carried_out([own.start for own in fields])
    )


def _field(recipe: Recipe, name: str, start: Setting) -> Field:
    if name in recipe.labels:
        levels = recipe.levels(name) or [""]
        return Field(name, name, levels.index(str(start[name])) if start.get(name) in levels else 0, levels)
    values = np.concatenate(recipe.values(name))
    ends = [float(values.min()), float(values.max())]
    return Field(name, titled(name, recipe.unit(name)), float(start.get(name, values[0])), tested=ends)


def _fitted(sums: Arithmetic, form: Form, coded: Floats, of: str, with_terms: bool) -> _Fitted:
    if not isinstance(form, LinearForm):
        return _curve(sums, form, coded, of, with_terms)
    helpers: dict[str, str] = {}
    for name, text in form.helpers.items():
        helpers[name] = sums.add(of + name, sums.translated(text, helpers))
    natural, variables = {}, {}
    for v in sorted({v for monomial in form.monomials for v in monomial}):
        own = form.variables[v]
        natural[v] = sums.add(of + own.name, sums.translated(own.expression, helpers))
        coding = f"({natural[v]} - {literal(own.centre)}) / {literal(own.scale)}"
        variables[v] = (
            sums.add(f"{of}{own.name}, coded", coding) if (own.centre, own.scale) != (0, 1) else natural[v]
        )
    coded = np.where(np.abs(coded) > 1e-14 * np.abs(coded).max(), coded, 0)  # machines differ in such noise
    terms = [" * ".join(variables[v] for v in monomial) or "1" for monomial in form.monomials]
    if with_terms:
        terms = [
            sums.add(f"{of}term {name}", own, anew=True) for name, own in zip(form.names, terms, strict=True)
        ]
    value = sums.total(
        of + "fitted value", [f"{literal(a)} * {term}" for a, term in zip(coded, terms, strict=True)]
    )
    return _Fitted(value, terms, [natural[v] for v in range(form.components)])


def _curve(sums: Arithmetic, form: Form, coded: Floats, of: str, with_terms: bool) -> _Fitted:
    def at(parameters: Floats) -> str:
        named = {f"#{index}": literal(own) for index, own in enumerate(parameters)}
        return sums.add(of + "fitted value", sums.translated(form.expression, named))

    steps = np.diag(STEP * np.where(coded == 0, 1, np.abs(coded))) if with_terms else np.empty((0, 0))
    slopes = [f"({at(coded + step)} - {at(coded - step)}) / {literal(2 * step.sum())}" for step in steps]
    terms = [
        sums.add(f"{of}slope by {name}", own, anew=True)
        for name, own in zip(form.names, slopes, strict=False)
    ]
    return _Fitted(at(coded), terms, [])


def _output(sums: Arithmetic, response: Modelled, recipe: Recipe, fitted: _Fitted) -> Output:
    model, of = response.model, f"{response.name}: "
    scale, root = model.spec.scale, model.region.root
    leverage = sums.product(of + "leverage", fitted.terms, root, root)
    broken = [f"({sums.translated(text)}) == 0" for text in recipe.conditions(response)]
    is_other = sums.total(
        of + "outside `where`", [sums.otherwise(of + "outside `where`", own, "0") for own in broken]
    )
    # To divide by a condition leaves a value undefined where the condition fails.
    value = sums.add(
        of + "prediction", f"({_through(sums, scale.from_fit, fitted.value)}) / ({is_other} == 0)"
    )
    low = high = sums.add("no interval", "0 / 0")
    if controls := model.from_controls:
        widening = sums.larger(of + "widening", f"(1 + {leverage}) / {literal(1 + controls.leverage)}", "1")
        reach = sums.add(of + "half-width", f"{literal(controls.reach)} * sqrt({widening})")
        low, high = sums.add(of + "low", f"{value} - {reach}"), sums.add(of + "high", f"{value} + {reach}")
    elif model.spread:
        reach = _half_width(sums, model, model.spread, fitted, of)
        down, up = ("+", "-") if scale.power < 0 else ("-", "+")
        low, high = (
            sums.add(of + "end", _through(sums, scale.from_fit, f"{fitted.value} {own} {reach}"))
            for own in (down, up)
        )
        low, high = (
            sums.add(of + "low", f"{low} / ({low} <= {value})"),
            sums.add(of + "high", f"{high} / ({high} >= {value})"),
        )
    flags = [f"{leverage} > {literal(model.region.leverage_limit)}", *_out_of_range(sums, model, fitted)]
    beyond = sums.total(of + "flags", [is_other, *(sums.otherwise(of + "flag", own, "0") for own in flags)])
    about = response.results.response
    return Output(
        titled(about.name, about.unit),
        model.name,
        model.verdict != "forecast",
        1 - response.study.diagnostic_alpha,
        *map(place, (value, low, high, beyond)),
    )


def _through(sums: Arithmetic, transform: str, operand: str) -> str:
    return sums.translated(transform, {"y": operand})


def _out_of_range(sums: Arithmetic, model: FittedModel, fitted: _Fitted) -> list[str]:
    flags = [f"{sums.scope[name]} < 0" for name in model.spec.components] if model.spec.is_mixture else []
    for index, (name, tested) in enumerate(model.region.ranges.items()):
        if step := fitted.shares[index] if index < len(fitted.shares) else sums.scope.get(name):
            low, high, slack = tested.low, tested.high, tested.slack
            flags.append(f"{step} < {literal(low - slack)} or {step} > {literal(high + slack)}")
            if tested.ends_only:
                flags.append(f"{step} > {literal(low + slack)} and {step} < {literal(high - slack)}")
    return flags


def _half_width(sums: Arithmetic, model: FittedModel, spread: Spread, fitted: _Fitted, of: str) -> str:
    """As `Spread.half_widths`."""
    root, own = spread.root, "1"
    if spread.weights:
        weight = sums.add(of + "weight", sums.translated(spread.weights))
        own = f"{literal(spread.weight_unit)} / {weight} / ({weight} > 0)"
    of_mean = sums.product(of + "variance of the mean, over σ²", fitted.terms, root, root)
    share = sums.add(of + "variance of a new result, over σ²", f"{of_mean} + {own} + {literal(spread.ratio)}")
    variance = sums.add(of + "variance", f"{literal(spread.variance)} * {share}")
    if grows := spread.growing:
        what, scale = of + "variance if the scatter grows", model.spec.scale
        size = sums.larger(what, _through(sums, scale.from_fit, fitted.value), literal(grows.floor))
        at_floor = literal(scale.slope_at(np.array([grows.floor]))[0])
        slope = f"({_through(sums, scale.slope, size)}) / {at_floor}"
        sd = f"({size} / {literal(grows.floor)})^{literal(grows.power)} * {slope}"
        new = f"({sd})^2 * {literal(1 + spread.ratio)}"
        fit = sums.product(what, fitted.terms, root, root @ grows.covariance)
        variance = sums.larger(what, variance, f"{literal(grows.variance)} * ({new} + {fit})")
    t = literal(t_critical(spread.tail, spread.residual_df))
    if spread.slopes is not None:
        what, df = of + "degrees of freedom", spread.residual_df
        of_mean = sums.product(what, fitted.terms, root, root @ spread.slopes)
        slope = f"(1 + {of_mean}) / {share} + {literal(spread.drift)}"
        freedom = sums.add(what, f"{df} / (1 + {df} * ({slope})^2 * {literal(spread.vagueness)})")
        t = sums.t(of + "t", spread.tail, f"{freedom} / ({freedom} >= {FEWEST_DF})")
    doubt = _doubt(sums, model, fitted, of)
    return sums.add(of + "half-width", f"{t} * sqrt({literal(spread.selection**2)} * {variance} + {doubt})")


def _doubt(sums: Arithmetic, model: FittedModel, fitted: _Fitted, of: str) -> str:
    """As `Rival.squared_gaps`, averaged."""
    gaps = []
    for number, rival in enumerate(model.rivals, 1):
        gap, what = literal(rival.usual_gap), f"{of}rival {number}: "
        if sums.has(*columns_read(rival.form)):
            own = _fitted(sums, rival.form, rival.coded, what, with_terms=False).value
            same_scale = _through(
                sums, model.spec.scale.to_fit, _through(sums, rival.spec.scale.from_fit, own)
            )
            gap = sums.otherwise(what + "squared gap", f"({same_scale} - {fitted.value})^2", gap)
        gaps.append(gap)
    return sums.add(
        of + "doubt between models", f"{sums.total(of + 'squared gaps', gaps)} / {max(len(gaps), 1)}"
    )
