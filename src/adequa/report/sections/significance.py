"""Which significance level was used, why, and what it costs."""

from collections.abc import Iterator

from adequa.errors import counted
from adequa.formatting import chance, number, percent, share, short
from adequa.report.document import Block, Column, Paragraph, Table, Text
from adequa.report.figures.significance import significance_figure
from adequa.report.view import ModelView
from adequa.report.vocabulary import f_clause, verdict_word, yes_no
from adequa.study.schema import AlphaRule


def significance(shown: ModelView) -> Iterator[Block]:
    model, results = shown.model, shown.view.results
    found, overall = model.significance, model.tests["overall_f"]
    yield shown.heading("The significance level", "significance")
    yield Paragraph(
        f"The level is α = {short(model.alpha, 3)}, {origin(shown)}. {_rule(shown)}{_other_levels(shown)}"
    )
    if found is None or overall.p is None or found.power is None:
        tracking = (
            " The level applies instead to the test of whether the control mixes rise with their predictions."
        )
        yield Paragraph(
            f"There is no F test. {overall.reason}" + tracking * bool(model.control and not model.df_residual)
        )
        return
    r2 = short(found.power_r2, 3)
    runs, unit = (results.groups or 0, ("mix", "mixes")) if model.batch else (results.n, ("observation",))
    is_plain = not (model.about_zero or model.textbook)
    selected = " These figures take no account of the choice of terms." if model.chose_terms else ""
    yield Paragraph(
        f"A model that explains nothing would pass the F test {chance(model.alpha)} of the time (a type I "
        f"error). One whose true R² is {r2} would fail it {chance(found.beta)} of the time (a type II "
        f"error), so the power is {chance(found.power)}. A power of 80% at that R² takes "
        f"{counted(found.n_for_power or 0, *unit)}; the {runs:,} here give it from a true R² "
        f"of {share(found.detectable_r2, 3)} upwards."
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
        f"{'' if overall.reject else 'not '}significant. With n = {results.n:,} and k = {model.df_model}, "
        f"{noise} {chance(overall.p)} of the time{limit * is_plain}. The confidence reached, 1 "
        f"− p, is {chance(found.confidence_reached)}. It is read off after the fact, and is no level that "
        f"was chosen.{selected}"
    )
    rows: dict[float, list[Text]] = {
        float(level): [
            level,
            number(rung.critical),
            yes_no(rung.reject),
            percent(rung.beta),
            verdict_word(rung.verdict),
        ]
        for level, rung in found.ladder.items()
    }
    alpha = model.alpha or 0.0
    rows[alpha] = [
        short(alpha, 3),
        number(overall.critical),
        yes_no(overall.reject),
        percent(found.beta),
        verdict_word(model.verdict),
    ]
    levels = sorted(rows, reverse=True)
    yield Table(
        shown.label("ladder"),
        "The verdict along the ladder of significance levels",
        [
            *map(Column, ("α", "Critical F", "F significant", f"Type II error at R² = {r2}")),
            Column("Verdict", False),
        ],
        [rows[level] for level in levels],
        "Only the level in bold decides. At the others the same equation is judged, without pruning it "
        "again.",
        frozenset([levels.index(alpha)]),
    )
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
        f"It applies to the overall F test. Single terms are tested at {short(levels.term_alpha, 3)}. "
        f"Checks that a model passes by not rejecting use {short(levels.diagnostic_alpha, 3)} (0.01 for "
        "the tests of shape and outliers), so that a stricter α cannot make them easier."
    )
