"""The one question about the columns that nothing accounts for, and its answer."""

from collections.abc import Iterator

from adequa.errors import InputError, suggestion
from adequa.headings.meaning import MATERIALS
from adequa.headings.words import Kind
from adequa.ingest.profile import Column, is_series
from adequa.propose.choices import NO_GROUP, Choices, Item, Question
from adequa.propose.roles.ledger import Ledger
from adequa.propose.roles.names import MOST_CATEGORIES
from adequa.propose.roles.sharing import FEWEST_GROUPS
from adequa.study.columns import folded
from adequa.study.roles import Role

ROLES: dict[str, str] = {
    Role.PREDICTOR: "a number that was set, or known beforehand",
    Role.FACTOR: "a category",
    Role.GROUP: "something that rows share: a paper, a casting day, an oven load",
    Role.UNUSED: "not used",
}
OPTIONS = {Role.PREDICTOR: "--predictors", Role.FACTOR: "--factors", Role.GROUP: "--group"}
VALUES_SHOWN = 4


def roles_question(ledger: Ledger, problem: str) -> Question:
    """The open columns come first. The others are shown too, since one answer is for them all."""
    items = [
        Item(ROLES, column.name, _values(column, ledger), _suggested(column, ledger))
        for column in ledger.open
    ]
    for column, (role, reason) in ledger.accounts.items():
        if column not in ledger.fixed:
            items.append(Item(ROLES, column.name, reason, role if role in ROLES else "", is_settled=True))
    return Question("roles", f"{problem} What is each of these columns?".strip(), items)


def _values(column: Column, ledger: Ledger) -> str:
    rows = (ledger.rows & column.present).nonzero()[0][:2000].tolist()
    texts = [column.labels.at(row)[:24] if column.labels else f"{column.values[row]:.6g}" for row in rows]
    shown, count = list(dict.fromkeys(texts))[:VALUES_SHOWN], column.levels(ledger.rows)
    values = ", ".join(shown) + (f", … ({count:,} values)" if count > len(shown) else "")
    gaps = int((ledger.rows & ~column.present).sum())
    return f"{values}; none in {gaps:,} of {ledger.rows.sum():,} rows" if gaps else values


def _suggested(column: Column, ledger: Ledger) -> str:
    """Only a first thought, which the user sees and can change. Nothing where there is none."""
    meaning, levels, rows = column.meaning, column.levels(ledger.rows), int(ledger.rows.sum())
    is_few = 2 * levels <= rows
    if column.present[ledger.rows].mean() < 0.5:
        return Role.UNUSED
    if meaning.has(Kind.RESULT):
        return "" if meaning.has(*MATERIALS) else Role.UNUSED
    if column.labels is None and (meaning.has(Kind.READING) or meaning.kind is Kind.CONDITION) and not is_few:
        return "" if ledger.mix_settings or meaning.is_load else Role.PREDICTOR
    is_many = levels > MOST_CATEGORIES or (meaning.has(Kind.SOURCE) and levels >= FEWEST_GROUPS)
    if (column.labels or meaning.has(Kind.SOURCE, Kind.LABEL, Kind.NUMBER)) and is_many and levels < rows:
        return Role.GROUP
    if column.labels is not None or "type" in meaning.quantity or meaning.kind is Kind.SOURCE:
        return Role.FACTOR if is_few and not is_many else ""
    if meaning.has(*MATERIALS, Kind.CONDITION, Kind.AGE) or (
        meaning.kind is Kind.READING and not meaning.is_load
    ):
        return Role.PREDICTOR
    return (
        Role.PREDICTOR
        if (is_few or is_series(column.values)) and not column.counts_from_one(ledger.rows)
        else ""
    )


def answered_roles(choices: Choices, ledger: Ledger, elsewhere: list[Column]) -> dict[Column, Role]:
    """In the order given. `elsewhere` are the columns that only another response may have."""
    columns = [*ledger.columns, *ledger.ratios]
    spellings = ("bare_name", "full_name", "name")
    known = {folded(getattr(each, spelling)): each for spelling in spellings for each in elsewhere + columns}
    roles: dict[Column, Role] = {}
    for listed, role in choices.roles.items():
        for name in _names(listed, known):
            column, option = known.get(folded(name)), OPTIONS.get(role, "")
            if option and column is None and (role, name) != (Role.GROUP, NO_GROUP):
                cure = suggestion(name, [each.name for each in columns])
                raise InputError(f"{option}: no column '{name}' can be one. {cure}", key=option)
            if option and column in columns and column.obstacle:
                raise InputError(f"{option}: '{name}' cannot be read: {column.obstacle}.", key=option)
            if column in columns and roles.setdefault(column, role) is not role:
                raise InputError(f"'{name}' is given two roles. Name it once.", key=option)
    return {part: role for column, role in roles.items() for part in ledger.ratios.get(column, [column])}


def _names(listed: str, known: dict[str, Column]) -> Iterator[str]:
    """A name may hold a comma itself."""
    words = [word for word in listed.split(",") if word.strip()]
    while words:
        count = next((n for n in range(len(words), 1, -1) if folded(",".join(words[:n])) in known), 1)
        yield ",".join(words[:count]).strip()
        words = words[count:]
