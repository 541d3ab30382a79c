"""Which significance level was used, why, and what it costs."""

from collections.abc import Iterator

from adequa.errors import counted
from adequa.formatting import BLANK, chance, number, percent, share, short
from adequa.report.document import Block, Column, Once, Paragraph, Table, Text
from adequa.report.figures.significance import significance_figure
from adequa.report.view import ModelView
from adequa.report.vocabulary import VERDICTS, f_clause, yes_no
from adequa.study.schema import AlphaRule


def significance(shown: ModelView) -> Iterator[Block]:
    model, results = shown.model, shown.view.results
    found, overall = model.significance, model.tests["overall_f"]
    if found is None or overall.p is None or found.power is None:
        return
    yield shown.heading("The significance level", "significance")
    yield Paragraph(
        (
            f"The level is α = {short(model.alpha, 3)}, {origin(shown)}. {_rule(shown)}",
            Once(_other_levels(shown)),
        )
    )
    r2 = short(found.power_r2, 3)
    kind = shown.view.observations.group_kind
    runs, unit = (
        (results.groups or 0, (kind.noun, kind.plural)) if model.batch else (results.n, ("observation",))
    )
    is_plain = not (model.about_zero or model.textbook)
    selected = " These figures take no account of the choice of terms." if model.chose_terms else ""
    yield Paragraph(
        f"A model that explains nothing would pass the F test {chance(model.alpha)} of the time (a type I "
        f"error). One whose true R² is {r2} would fail it {chance(found.beta)} of the time (a type II "
        f"error), so the power, which is the chance of finding it, is {chance(found.power)}. A power of 80% "
        f"at that R² takes {counted(found.n_for_power or 0, *unit)}; the {runs:,} here give it from a true "
        f"R² of {share(found.detectable_r2, 3)} upwards."
    )
    noise = (
        f"pure noise would reach this model's R² ({share(model.r2, 3)})"
        if is_plain
        else "pure noise would reach this F"
    )
    limit = (
        f", and would pass the checklist's limit ({short(shown.view.part.study.criteria.r2)}) "
        f"{chance(found.noise_passes_r2)} of the time"
    )
    yield Paragraph(
        f"Here {f_clause(overall)}, against a critical {number(overall.critical)}: the model is "
        f"{'' if overall.reject else 'not '}significant. With {counted(results.n, 'observation')} and "
        f"{counted(results.n - (model.df_residual or 0), 'coefficient')}, {noise} {chance(overall.p)} of the "
        f"time{limit * is_plain}. The confidence reached, 1 − p, is {chance(found.confidence_reached)}. It "
        f"is read off after the fact, and is no level that was chosen.{selected}"
    )
    rows: dict[float, list[Text]] = {
        float(level): [
            level,
            number(rung.critical),
            yes_no(rung.reject),
            percent(rung.beta),
            VERDICTS.get(rung.verdict or "", BLANK),
        ]
        for level, rung in found.ladder.items()
    }
    alpha = model.alpha or 0.0
    rows[alpha] = [
        short(alpha, 3),
        number(overall.critical),
        yes_no(overall.reject),
        percent(found.beta),
        VERDICTS[model.verdict],
    ]
    levels = sorted(rows, reverse=True)
    yield Table(
        shown.label("ladder"),
        "The verdict at other significance levels",
        [
            *map(Column, ("α", "Critical F", "F significant", f"Type II error at R² = {r2}")),
            Column("Verdict" if shown.standing == shown.name else "Verdict of this form", False),
        ],
        [rows[level] for level in levels],
        Once(
            "Only the level in bold decides. At the others, the same equation and each of its terms are "
            "judged again."
        ),
        frozenset([levels.index(alpha)]),
    )
    # Where the usual level was used and every rung agrees by far, the picture adds nothing.
    if model.alpha != 0.05 or overall.p >= min(levels):
        yield significance_figure(shown)


def origin(shown: ModelView) -> str:
    rule = shown.view.part.study.alpha
    if not isinstance(rule, AlphaRule):
        return (
            "declared in the study"
            if "alpha" in shown.view.declared
            else "the customary level, used by default"
        )
    if not _rule_applies(shown):
        return "the customary level, since the study's rule needs an F test"
    return f"derived by the study's rule to {rule.rule} the two kinds of error"


def _rule_applies(shown: ModelView) -> bool:
    model = shown.model
    before = model.pruning.unpruned_f if model.pruning else model.tests["overall_f"]
    return before.p is not None or model.alpha != 0.05


def _rule(shown: ModelView) -> str:
    rule = shown.view.part.study.alpha
    if not isinstance(rule, AlphaRule) or not _rule_applies(shown):
        return ""
    aim = "minimises Cα + Pβ" if rule.rule == "minimise" else "solves Cα = Pβ"
    at_limit = " It stopped at one of these limits." if shown.model.alpha in (rule.min, rule.max) else ""
    return (
        f"The rule {aim}, where β is the chance of missing a true R² of {short(rule.r2, 3)}, C = "
        f"{short(rule.cost_ratio)} is the cost of a false pass over that of a miss, and P = "
        f"{short(rule.prior_odds)} is the prior odds of a real effect. It is kept between "
        f"{short(rule.min)} and {short(rule.max)}.{at_limit} "
    )


def _other_levels(shown: ModelView) -> str:
    levels = shown.view.results.levels
    return (
        "It applies to the F test of the whole model. Single terms are tested at "
        f"{short(levels.term_alpha, 3)}. The checks that look for a fault use "
        f"{short(levels.diagnostic_alpha, 3)} (0.01 for shape and outliers), so that a stricter α cannot "
        "make them easier."
    )
