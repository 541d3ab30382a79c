"""Gives every column its role, trying each kind of proof in turn, and asks about the rest."""

import numpy as np

from adequa.errors import InputError, counted, listing
from adequa.headings.words import Kind
from adequa.ingest.profile import Column
from adequa.propose.choices import Choices, Unsettled
from adequa.propose.draft import Draft
from adequa.propose.experiment.designs import account_by_design
from adequa.propose.experiment.lattice import Lattice, find_lattice
from adequa.propose.experiment.redundancy import TooFewRows, redundant
from adequa.propose.layout.stacks import Target
from adequa.propose.roles import arithmetic, sharing
from adequa.propose.roles.controls import keep_out_marked_controls
from adequa.propose.roles.ledger import Ledger, setting_role
from adequa.propose.roles.names import account_by_name, belied_names
from adequa.propose.roles.question import roles_question
from adequa.propose.roles.ratios import read_dosages_in_names
from adequa.study.roles import Role


def account_for_all(
    ledger: Ledger, answers: dict[Column, Role], choices: Choices, draft: Draft
) -> Lattice | None:
    """Returns the lattice that the mixes form, if any. Without answers, columns may be left open."""
    arithmetic.account_for_constants(ledger)
    keep_out_marked_controls(ledger, [each for each in ledger.open if each not in answers], choices, draft)
    arithmetic.account_for_copies(ledger)
    account_by_name(ledger)
    if choices.roles:
        _take_answers(ledger, answers, names_a_group=Role.GROUP in choices.roles.values())
    arithmetic.account_for_counters(ledger)
    read_dosages_in_names(ledger, answers, draft)
    sharing.sort_labels(ledger)
    if choices.roles:
        ledger.settle(ledger.open, Role.UNUSED, "not among those that you named")
    candidates = [each for each in ledger.columns if each in ledger.mix_settings + ledger.open]
    candidates = [
        each
        for each in candidates
        if each not in ledger.fixed and (choices.roles or each not in ledger.apart)
    ]
    lattice = find_lattice(candidates, ledger.rows)
    if not choices.roles:
        account_by_design(ledger, candidates, lattice, sharing.known_batches(ledger))
        sharing.sort_labels(ledger)
        ledger.reopen(sharing.doubtful_groups(ledger) + belied_names(ledger))
    sharing.count_once_per_mix(ledger, draft)
    return lattice


def _take_answers(ledger: Ledger, answers: dict[Column, Role], names_a_group: bool) -> None:
    ledger.reopen(ledger.settings)
    groups = []
    for column, role in answers.items():
        if column in ledger.fixed:
            continue
        if role in (Role.FACTOR, Role.GROUP):
            column = ledger.read_as(column, column.as_labels())
        ledger.settle([column], setting_role(column) if role is Role.PREDICTOR else role, "as you said")
        groups += [column] if role is Role.GROUP else []
    ledger.named_groups = groups if names_a_group else None


def _is_unique_text(column: Column, ledger: Ledger) -> bool:
    return column.labels is not None and ledger.count(column) == ledger.rows.sum()


def require_settings(
    ledger: Ledger, components: list[Column], target: Target, choices: Choices, draft: Draft
) -> None:
    """Drops the settings that follow from others, and asks about whatever is still in doubt."""
    problem, kept = (
        "",
        [column for column in ledger.settings if column in components or column in ledger.fixed],
    )
    free = [column for column in ledger.settings if column not in kept and column.present[ledger.rows].all()]
    rows = np.all(
        [ledger.rows if ledger.controls is None else ledger.fitted, *(each.present for each in kept)], 0
    )
    try:
        for column, reason in redundant(free, rows, kept, only_exactly=bool(choices.roles)).items():
            ledger.settle([column], Role.UNUSED, reason)
    except TooFewRows:
        mixes = counted(ledger.count(*ledger.settings), "mix", "mixes")
        problem = (
            f"{mixes} cannot tell apart the effects of {len(ledger.settings)} columns, so leave some out."
        )
        ledger.reopen([] if choices.roles else free)
    is_one_mix = ledger.count(*ledger.ages, *ledger.with_role(Role.SPECIMEN)) == ledger.rows.sum()
    if not (ledger.mix_settings or problem or choices.roles or (ledger.ages and is_one_mix)):
        problem = "No column is known to tell the mixes apart."
        possible = ledger.with_role(Role.LABEL, Role.GROUP, Role.UNUSED)
        doubted = [each for each in possible if each.meaning.kind in (Kind.RESULT, Kind.LABEL, None)]
        ledger.reopen(
            column for column in doubted if not (column.meaning.age or _is_unique_text(column, ledger))
        )
    if ledger.open:
        raise Unsettled(roles_question(ledger, problem), *draft.questions)
    if not ledger.settings:
        why = listing([f"'{column.name}' ({account.reason})" for column, account in ledger.accounts.items()])
        raise InputError(
            f"{target.first.opened.table.grid.place}: no column can explain '{target.asked}': "
            f"{why or 'it has no others'}. If some were set, name them with --predictors.",
            key="--predictors",
        )
