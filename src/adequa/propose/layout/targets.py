"""From the name of a response to the table and the columns that hold it, or to a question."""

import numpy as np

from adequa.errors import InputError, listing, suggestion
from adequa.headings.meaning import meaning_of
from adequa.headings.words import Kind
from adequa.ingest.cells.grid import letter
from adequa.ingest.table.table import Tables
from adequa.propose.choices import Choices, Item, Question, Unsettled
from adequa.propose.layout.opening import Opened, table_from_row
from adequa.propose.layout.response import Match, Rank, matches, unnamed
from adequa.propose.layout.results import Measured, results_in
from adequa.propose.layout.stacks import Source, Target, targets_of
from adequa.study.columns import folded


def find_targets(opened: list[Opened], asked: str, choices: Choices, tables: Tables) -> list[Target]:
    """One for each analysis: two ages of one result are two."""
    heading, allowed = choices.headings.get(asked), _named_tables(opened, choices, tables)
    found = [(table, match) for table in allowed for match in matches(table, asked, heading)]
    if not found and len(choices.responses) > 1:  # --sheet is another response's
        found = [(table, match) for table in opened for match in matches(table, asked, heading)]
    if not found:
        raise _not_found(allowed, asked, heading)
    surest = min(match.rank for _, match in found)
    found = _of_one_quantity(
        [(table, match) for table, match in found if match.rank == surest], asked, opened
    )
    for table in dict.fromkeys(table for table, _ in found):
        results = [match.result for other, match in found if other is table]
        _refuse_tables_side_by_side(table, results)
        if not heading:
            _ask_about_a_nameless_neighbour(table, results[-1], asked)
    if targets := targets_of([Source(table, match.result) for table, match in found], asked):
        return targets
    raise _which_table(list(dict.fromkeys(table for table, _ in found)), asked, opened)


def _named_tables(opened: list[Opened], choices: Choices, tables: Tables) -> list[Opened]:
    if choices.sheet is None:
        return opened
    if whole := [table for table in opened if folded(table.name) == folded(choices.sheet)]:
        return whole
    name, _, row = choices.sheet.rpartition(":")
    on_the_sheet = [
        table for table in opened if folded(table.name) == folded(name) and row.strip().isdecimal()
    ]
    if known := [table for table in on_the_sheet if table.table.header.rows[0] + 1 == int(row)]:
        return known
    if on_the_sheet and (table := table_from_row(tables, on_the_sheet[0], int(row), choices)):
        return [table]
    cure = suggestion(choices.sheet, [_sheet_answer(table, opened) for table in opened])
    raise InputError(f"--sheet: there is no table on '{choices.sheet}'. {cure}", key="--sheet")


def _not_found(allowed: list[Opened], asked: str, heading: str | None) -> InputError:
    """A question, where some columns could be the response under no name or under another."""
    where = allowed[0].table.grid.place if len(allowed) == 1 else allowed[0].place.file
    known = [column.name for table in allowed for column in table.columns]
    possible = []
    for table in allowed:
        results = results_in(table.columns)
        possible += unnamed(results)[:1] or [each for each in results if each.are_alike or each.meaning.age]
    if heading or not possible:
        name, option = (heading, "--heading") if heading else (asked, "--response")
        return InputError(
            f"{where}: there is no column '{name}' ({option}). {suggestion(name, known)}", key=option
        )
    return _which_heading(
        f"{where}: no heading, caption or sheet says '{asked}' (--response).", possible, asked
    )


def _of_one_quantity(
    found: list[tuple[Opened, Match]], asked: str, opened: list[Opened]
) -> list[tuple[Opened, Match]]:
    """'Strength' may be several. The one that is called just so is meant."""
    wanted = meaning_of(asked).quantity
    found = [(table, match) for table, match in found if match.quantity == wanted] or found
    kinds = {
        (match.quantity, match.result.meaning.words(Kind.QUALIFIER)): match for _, match in reversed(found)
    }
    if len(kinds) == 1 or found[0][1].rank is Rank.EXACT:
        return found
    tables = list(dict.fromkeys(table for table, _ in found))
    if len(tables) > 1:
        raise _which_table(tables, asked, opened)
    results = [match.result for match in reversed(kinds.values())]
    raise _which_heading(
        f"{tables[0].table.grid.place}: '{asked}' covers several quantities.", results, asked
    )


def _which_heading(problem: str, results: list[Measured], asked: str) -> Unsettled:
    answers = {}
    for result in results:
        first, *others = result.columns
        values = listing([f"{value:.5g}" for value in first.values[first.present][:3]])
        answers[first.full_name] = f"{'with its fellow specimens, ' if others else ''}holding {values}"
    return Unsettled(Question("headings", f"{problem} Which column holds it?", [Item(answers, asked)]))


def _which_table(tables: list[Opened], asked: str, opened: list[Opened]) -> Unsettled:
    answers = {
        _sheet_answer(each, opened): f"{len(each.table.kept):,} rows, {each.titles[0][:60]}"
        for each in tables
    }
    text = f"The tables {listing([repr(name) for name in answers])} each have '{asked}'. Which is it?"
    return Unsettled(Question("sheet", text, [Item(answers)]))


def _sheet_answer(table: Opened, opened: list[Opened]) -> str:
    is_alone = sum(each.table.grid is table.table.grid for each in opened) == 1
    return table.name if is_alone else f"{table.name}:{table.table.header.rows[0] + 1}"


def _ask_about_a_nameless_neighbour(opened: Opened, result: Measured, asked: str) -> None:
    """The heading may stand over that column too, as over a load and a stress."""
    table, last = opened.table, result.columns[-1]
    beside = (last.pieces[0].column or 0) + 1
    is_nameless = beside < len(table.grid.columns) and beside not in table.headings
    if is_nameless and not result.columns[1:] and np.mean(table.cells(beside).figures[last.present]) > 0.8:
        problem = (
            f"{table.grid.place}: column {letter(beside)} has numbers and no heading, so '{last.name}' may "
            "stand over it too. If it does, give each column a heading of its own, and try again."
        )
        raise _which_heading(problem, [result], asked)


def _refuse_tables_side_by_side(opened: Opened, results: list[Measured]) -> None:
    """Read as one table, each one's settings would pass for results."""
    runs = [run for run in opened.runs if any(result.columns[0] in run for result in results)]
    headings = [[column.pieces[0].heading.lines[-1:] for column in run] for run in (opened.runs[0], *runs)]
    if headings[1:].count(headings[0]) > 1 and len(headings[0]) > 1:
        raise InputError(
            f"{opened.table.grid.place}: several tables stand side by side, the next from column "
            f"{runs[1][0].pieces[0].source.letter}. Move them under each other, or each to its own sheet.",
            key="TABLE",
        )
