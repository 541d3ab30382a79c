"""Writes the response and the settings as keys of the study."""

from adequa.headings.meaning import meaning_of
from adequa.propose.choices import Choices
from adequa.propose.draft import Draft
from adequa.propose.experiment.mixtures import UNIT_PART, Mixture
from adequa.propose.layout.loads import load_keys
from adequa.propose.layout.stacks import Target
from adequa.propose.roles.ledger import Ledger
from adequa.study.roles import Role


def write_response(target: Target, ledger: Ledger, choices: Choices, draft: Draft) -> None:
    first, *others = ledger.response.columns
    load, name = load_keys(target, ledger.columns, choices, draft), target.name
    if others:
        specimens = [column.full_name for column in ledger.response.columns]
        draft.choose("specimens", specimens, "The specimens of one batch.")
    if load:
        draft.choose(
            "load", load if others else load | {"column": first.name}, "The cells are failure loads."
        )
    elif (
        ledger.response.meaning.is_load and "strength" in meaning_of(name).quantity and (others or target.by)
    ):
        name = "Load"
    elif not others:
        name = first.name
    draft.choose("response", name, "The measured result that the models are to predict.")
    # A percentage in a caption is more likely a dosage's.
    titled = [
        meaning.unit
        for meaning in map(meaning_of, target.first.titles)
        if meaning.is_stress or meaning.is_load
    ]
    if unit := first.unit or ledger.response.meaning.unit or next(iter(titled), ""):
        draft.keys["units"] = {} if load and first.unit else {name: unit}


def write_settings(ledger: Ledger, mixture: Mixture | None, draft: Draft) -> None:
    components = mixture.components if mixture else []
    numbers, factors = ledger.with_role(Role.PREDICTOR), ledger.with_role(Role.FACTOR)
    others = [column for column in numbers if column not in components]
    numbers = components + sorted(others, key=lambda column: (column in ledger.ages, column in ledger.fixed))
    ratios = {
        column.name: [part.name for part in ledger.ratios[column]]
        for column in ledger.used
        if column in ledger.ratios
    }
    units = draft.keys.pop("units", {}) | {column.name: column.unit for column in numbers if column.unit}
    for key, value, reason in (
        ("predictors", [column.name for column in numbers], "What was set or known beforehand."),
        ("factors", [column.name for column in factors], "Categories. Each has an effect of its own."),
        ("ratios", ratios, "The names of the parts, in the order of the ratio."),
        ("units", units, "As the table gives them."),
    ):
        if value:
            draft.choose(key, value, reason)
    if any(column.name == UNIT_PART for column in components):
        draft.choose("derived", {UNIT_PART: "1"}, "The part that the others are ratios to.")
    draft.used = {column.name: ledger.accounts[column].reason for column in ledger.settings}
    unused = ledger.with_role(Role.UNUSED, Role.SPECIMEN)
    draft.unused = {column.name: ledger.accounts[column].reason for column in unused}
