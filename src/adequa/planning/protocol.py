"""The protocol: one page on what is planned and what it can show, for someone else to keep."""

from collections.abc import Iterator

from adequa.errors import counted, listing
from adequa.formatting import BLANK, number, percent, short
from adequa.planning.design import Design
from adequa.planning.outlook import Reach
from adequa.planning.request import KINDS
from adequa.report.document import (
    Banner,
    Block,
    Bullets,
    Column,
    Document,
    Facts,
    HouseStyle,
    Paragraph,
    Table,
    Text,
)
from adequa.report.view import product
from adequa.report.vocabulary import described, in_words
from adequa.study.schema import AlphaRule

STYLE = ".files, .to-contents { display: none } @media screen { body { margin: 0 } }"
TITLES = ("Mixes fitted", "Error df", "Effect (SD)", "Bow (SD)", "Prediction error (SD)")


def protocol(design: Design) -> Document:
    study, outlook = design.file.study, design.outlook
    blocks: list[Block] = [
        Banner(
            "good",
            f"Plan {design.plan.fingerprint}",
            "Give this page to your supervisor before any mix is cast. The final report quotes this "
            "fingerprint, which changes with any mix, model, limit or level of the plan, and lists each "
            "departure from it.",
        ),
        Facts(list(facts(design))),
        Table(
            "reach",
            "What the plan can detect, and what a few more mixes would buy",
            list(map(Column, TITLES)),
            [list(row) for row in reach_rows(design)],
            reach_note(design),
            frozenset([0]),
        ),
        Bullets(list[Text](cautions(design))),
        Paragraph(f"Received by {'_' * 36} on {'_' * 20}"),
    ]
    mixes = counted(len(design.sets), "mix", "mixes")
    subtitle = f"{mixes}, for a model with {counted(outlook.coefficients, 'coefficient')}"
    style = HouseStyle(study.author, study.institution, paper=study.paper, css=STYLE)
    return Document(
        design.file.name, f"Protocol: {design.file.name}", subtitle, style, design.plan.fingerprint, blocks
    )


def facts(design: Design) -> Iterator[tuple[str, str]]:
    """What is planned, as named sentences."""
    request, region, reach = design.request, design.region, design.outlook.planned
    study, q = next(iter(design.file.parts.values())), len(region.parts)
    sets = [
        counted(design.sets.count(kind), kind) for kind in ("run", "repeat", "control") if kind in design.sets
    ]
    yield (
        "Design",
        (
            f"{KINDS[request.kind]}: {listing(sets)}. Each is a batch of its own, cast in the random order "
            f"of the lab sheet (seed {request.seed})."
        ),
    )
    if region.vertices:
        corners = [f"X{at + 1} = {':'.join(map(short, own))}" for at, own in enumerate(region.vertices)]
        yield "Vertices", f"As {':'.join(region.parts)}, {listing(corners, 10)}."
    ranges = [
        f"{name} from {short(low, 12)} to {short(high, 12)} by {short(step)}"
        for name, (low, high, step) in list(region.limits.items())[q * bool(region.vertices) :]
    ]
    ranges += [f"{' + '.join(region.parts)} = {short(region.total)}"] * bool(q and not region.vertices)
    if limits := [*ranges, *map(in_words, region.where)]:
        yield "Limits", f"{'; '.join(limits)}."
    at = f" at {listing([short(age) for age in design.plan.ages], 10)} days" * bool(design.plan.ages)
    once = f" Once for each mix: {listing(request.once)}." * bool(request.once)
    yield "Measured", f"{listing(request.responses)}, on {counted(request.specimens, 'specimen')}{at}.{once}"
    others = [name for name in study.models if name != study.primary]
    also = f" Also tried: {listing(others)}." * bool(others)
    yield "Model", f"{study.primary}, {described(study.models[study.primary or ''])}.{also}"
    alpha = (
        "derived by the project's rule" if isinstance(study.alpha, AlphaRule) else f"= {short(study.alpha)}"
    )
    criteria = study.criteria
    yield (
        "Standards",
        (
            f"α {alpha}; R² above {short(criteria.r2)}, and at most {short(criteria.r2_gap)} above the "
            "adjusted R²; a standard error of at most "
            f"{short(criteria.ser) if criteria.ser else '10% of the mean result'}. No result is excluded."
        ),
    )
    yield (
        "Freedom",
        (
            f"{reach.mixes} fitted mixes less {design.outlook.coefficients} coefficients leave "
            f"{counted(reach.df_residual, 'degree')} of freedom (df) for error: {reach.df_pure_error} from "
            f"repeated mixes and {reach.df_residual - reach.df_pure_error} for lack of fit."
            + " Further specimens and ages of a mix add none for comparing mixes."
            * (request.specimens > 1 or len(design.plan.ages) > 1)
        ),
    )


def reach_rows(design: Design) -> list[list[str]]:
    """The cells under `TITLES`: for the plan, and then with more mixes."""

    def cells(reach: Reach) -> list[str]:
        worst = [number(max(own.values()), 2) if own else BLANK for own in (reach.effects, reach.bows)]
        return [
            str(reach.mixes),
            str(reach.df_residual),
            *worst,
            number((reach.mean_variance or 0) ** 0.5, 2),
        ]

    return [cells(reach) for reach in (design.outlook.planned, *design.outlook.larger)]


def reach_note(design: Design) -> str:
    outlook = design.outlook
    along = "as one part is traded for another" if design.region.parts else "from one limit to the other"
    level = f" (a bow at {short(outlook.bow_alpha)})" * (outlook.bow_alpha != outlook.alpha)
    return (
        "SD is the standard deviation between repeated mixes, of the mean of their specimens at one age: if "
        f"it is 2 MPa, then 1.5 stands for 3 MPa. An effect is the change in the result {along}, and a bow "
        "is how far the middle lies off a straight line. Those of this size or more are found "
        f"{percent(0.8)} of the time at α = {short(outlook.alpha)}{level}. The prediction error is the "
        "model's own, averaged over the limits."
    )


def cautions(design: Design) -> Iterator[str]:
    """What the plan cannot show."""
    outlook, reach = design.outlook, design.outlook.planned
    if groups := [listing([product(name) for name in own], 6) for own in outlook.aliased]:
        yield (
            "These terms cannot be told apart, or only barely: "
            f"{'; '.join(groups[:7])}{'; and more' * bool(groups[7:])}."
        )
    else:
        yield "Every term of the quadratic can be told from the others."
    if not reach.df_residual:
        yield (
            "With a coefficient for each fitted mix, no term can be tested. The controls alone give the "
            "verdict."
        )
        return
    if outlook.irreplaceable:
        yield (
            f"{counted(outlook.irreplaceable, 'mix', 'mixes')} cannot be predicted from the others, so the "
            "model cannot be cross-validated or found fit for forecasts. The default number of repeats "
            "prevents that."
        )
    if straight := [name for name in reach.effects if name not in reach.bows]:
        yield f"No bow can be detected{f' along {listing(straight)}' * bool(reach.bows)}."
    if not reach.df_pure_error or reach.df_pure_error == reach.df_residual:
        tell = "Only the controls can" if "control" in design.sets else "With no controls, nothing can"
        yield (
            f"The test of lack of fit cannot be made. {tell} show how well the model holds between the runs."
        )
