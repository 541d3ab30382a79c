"""What rows share: the column that names them, their group, and whether repeated rows are one batch."""

import numpy as np

from adequa.errors import counted, listing
from adequa.headings.words import Kind
from adequa.ingest.profile import Column, is_constant_within
from adequa.propose.choices import Choices, Question
from adequa.propose.draft import Draft
from adequa.propose.roles.arithmetic import batches_marked
from adequa.propose.roles.ledger import Ledger
from adequa.stats.arrays import Ints, row_ranks
from adequa.study.roles import Role

FEWEST_GROUPS = 4  # with fewer, what they share cannot be told from chance


def sort_labels(ledger: Ledger) -> None:
    """A label names each row, counts the repeats of a mix, or is shared by several rows."""
    for column in ledger.with_role(Role.LABEL, Role.GROUP):
        if column in (ledger.named_groups or []):
            continue
        if column.levels(ledger.rows) == column.present[ledger.rows].sum():
            ledger.settle([column], Role.LABEL, "names the rows")
        elif (
            (column.meaning.kind is Kind.LABEL and ledger.names_each_row(column))
            or column.meaning.kind is Kind.SOURCE
            or batches_marked(column, ledger) is None
        ):
            ledger.settle([column], Role.GROUP, "rows share it")
        elif column.meaning.kind is Kind.SPECIMEN:
            ledger.settle([column], Role.SPECIMEN, "marks the specimens")
        else:
            ledger.settle([column], Role.UNUSED, "counts the repeats")


def doubtful_groups(ledger: Ledger) -> list[Column]:
    """Those that may as well be categories, that some rows lack, or that cross the outermost."""
    mixes, doubtful = ledger.codes(*ledger.mix_settings), []
    for column in ledger.with_role(Role.GROUP):
        codes = ledger.codes(column)
        if is_constant_within(mixes, codes):
            is_proved = True
        elif column.meaning.kind is Kind.SOURCE or column.meaning.quantity == {"batch"}:
            # A date of testing parts the ages of one mix.
            parts_mixes = ledger.ages and ledger.count(column, *ledger.mix_settings) > 1.5 * (mixes.max() + 1)
            is_proved = ledger.count(column) >= FEWEST_GROUPS and not parts_mixes
        else:  # a mix that is followed through cycles or temperatures
            is_proved = any(is_constant_within(ledger.codes(each), codes) for each in ledger.mix_settings)
        is_nested = is_constant_within(ledger.codes(*ledger.outermost), codes)
        if not (is_proved and is_nested and column.present[ledger.rows].all()):
            doubtful.append(column)
    return doubtful


def known_batches(ledger: Ledger) -> Ints:
    """Equal for the rows that the table shows to be one batch: by marks, by a label, or by a shared cell."""
    for column in ledger.with_role(Role.SPECIMEN):
        if (marked := batches_marked(column, ledger)) is not None:
            return marked
    if labels := _mix_labels(ledger, Role.GROUP):
        return ledger.codes(*labels, *ledger.settings)
    typed_in = [column.typed_in[ledger.rows] for column in ledger.mix_settings if column.cells]
    return row_ranks(typed_in or [np.arange(ledger.rows.sum())], ledger.codes(*ledger.settings))


def count_once_per_mix(ledger: Ledger, draft: Draft) -> None:
    """Where each mix's one result, such as its slump, is typed again at each of its ages."""
    mix, ages = [*ledger.mix_settings, *ledger.with_role(Role.GROUP)], set(ledger.ages) - ledger.fixed
    result = Column("", numbers=ledger.response.means)
    if ages and 2 < ledger.count(*mix) == ledger.count(*mix, result) < 0.7 * ledger.count(*mix, *ages):
        ledger.settle(ages, Role.UNUSED, "the result is the same at every age")
        draft.choose("once_per_mix", True, "A mix's result is typed at each of its ages, and counts once.")


def write_sharing(ledger: Ledger, choices: Choices, draft: Draft) -> None:
    """The keys `id`, `group` and `replicates`."""
    if labels := _mix_labels(ledger, Role.GROUP) + _mix_labels(ledger, Role.LABEL):
        label = min(labels, key=lambda column: column.labels is None)  # a name says more than a number
        draft.choose("id", label.name, "Names the rows in tables, plots and messages.")
    for group in ledger.outermost:
        draft.choose(
            "group",
            group.name,
            f"Rows of one {group.name} share an error. There are {ledger.count(group):,}.",
        )
    rows, settings = int(ledger.rows.sum()), ledger.count(*ledger.settings, *ledger.outermost)
    repeats = f"The {rows:,} rows hold {counted(settings, 'different setting')}."
    untied = row_ranks([known_batches(ledger)], ledger.codes(*ledger.settings, *ledger.outermost)).max() + 1
    ties = np.sort(np.bincount(ledger.codes(*ledger.settings, *ledger.outermost)))[:-1]  # less a centre
    are_many = 2 * settings <= rows or 2 * ties[ties > 1].sum() > rows
    has_run_numbers = any(column.meaning.quantity == {"run"} for column in ledger.with_role(Role.LABEL))
    if ledger.response.columns[1:]:  # an answer is about rows: the specimens in a row stay one batch
        draft.choose("replicates", "specimens", "The mean of a batch's specimens is one observation.")
    elif choices.replicates:
        draft.choose("replicates", choices.replicates, repeats)
    elif settings == rows or "once_per_mix" in draft.keys:
        return
    elif ledger.with_role(Role.SPECIMEN) or untied < (rows + settings) / 2:
        draft.choose("replicates", "specimens", f"{repeats} The table shows which rows are one batch.")
    elif are_many and not has_run_numbers:
        draft.questions.append(_replicates_question(ledger, repeats))
    elif ledger.outermost or are_many:
        draft.choose("replicates", "independent", f"{repeats} They are separate runs.")


def _replicates_question(ledger: Ledger, repeats: str) -> Question:
    """Names such as FA5 and SF5 show the user if a column is lacking."""
    codes = ledger.codes(*ledger.settings, *ledger.outermost)
    tied = np.flatnonzero(ledger.rows)[codes == np.bincount(codes).argmax()].tolist()
    text = f"{repeats} What are the rows that share one?"
    if labels := next((each.labels for each in ledger.with_role(Role.LABEL) if each.labels), None):
        names = listing([labels.at(row) for row in tied], 4)
        text = f"{text[:-1]}, such as {names}?"
        text += " If they differ in a material or a treatment, add a column for it first."
    return Question.of_key("replicates", text)


def _mix_labels(ledger: Ledger, role: Role) -> list[Column]:
    """A column that the user calls shared may be a paper's number, and names no batch unless it says so."""
    named = [
        each for each in ledger.named_groups or [] if each.meaning.kind not in (Kind.LABEL, Kind.SPECIMEN)
    ]
    return [
        each for each in ledger.with_role(role) if each.meaning.kind is not Kind.SOURCE and each not in named
    ]
