"""Writes the response and the settings as keys of the study."""

from adequa.headings.meaning import meaning_of, titled_unit
from adequa.propose.choices import Choices
from adequa.propose.draft import Draft
from adequa.propose.experiment.mixtures import UNIT_PART, Mixture
from adequa.propose.layout.loads import load_keys
from adequa.propose.layout.results import as_titled
from adequa.propose.layout.stacks import Target
from adequa.propose.roles.ledger import Ledger
from adequa.study.roles import Role


def write_response(target: Target, ledger: Ledger, choices: Choices, draft: Draft) -> None:
    first, *others = ledger.response.columns
    load, name = load_keys(target, ledger.columns, choices, draft), target.name
    cells, asked = as_titled(ledger.response, target.first.titles).meaning, meaning_of(name).quantity
    is_strength = "strength" in asked
    if others:
        specimens = [column.full_name for column in ledger.response.columns]
        draft.choose("specimens", specimens, "The specimens of one batch.")
    if load:
        draft.choose(
            "load", load if others else load | {"column": first.name}, "The cells are failure loads."
        )
    elif cells.is_load and is_strength and (others or target.by):
        name = "Load"
    elif not others:
        name = first.name if asked <= first.meaning.quantity else first.full_name
    draft.choose("response", name, "The measured result that the models are to predict.")
    is_mechanical = is_strength or "load" in asked or not (asked and cells.quantity)
    titled = titled_unit(target.first.titles) if is_mechanical else ""
    if unit := first.unit or ledger.response.meaning.unit or titled:
        names = (
            [column.full_name for column in ledger.response.columns if not column.unit] if load else [name]
        )
        draft.keys["units"] = dict.fromkeys(names, unit)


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
