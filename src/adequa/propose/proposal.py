"""Puts a study together, one decision after another, and tries it on the table before it is offered."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from msgspec.structs import replace

from adequa.errors import InputError, counted, listing
from adequa.ingest.extract import extract_each
from adequa.ingest.tidy import tidy
from adequa.propose import predictors as sift
from adequa.propose.draft import Ask, Draft
from adequa.propose.models import is_mixture, mixture_models, part_names, process_models
from adequa.propose.opening import open_table, settle_unreadable
from adequa.propose.profile import Column
from adequa.propose.response import Measured
from adequa.propose.structure import ID_NAME, choose_control, choose_group, codes_of, is_identifier
from adequa.stats.arrays import Floats, Mask, all_tied, row_ranks
from adequa.study.columns import study_needs
from adequa.study.load import study_from_keys

PREDICTED_NAME = re.compile(r".*\b(?:predicted|prediction|fitted)\b.*")


@np.errstate(over="ignore", invalid="ignore")  # an absurd value is refused when the study is tried out
def propose(path: Path, response: str, sheet: str | None, ask: Ask) -> Draft:
    draft = Draft()
    opened = open_table(path, response, sheet, draft, ask)
    responses = opened.responses
    _write_responses(responses, response, path.name, draft)
    measured = [column for each in responses for column in each.columns]
    pool = _Pool(
        [column for column in opened.columns if column not in measured],
        np.any([column.present for column in measured], axis=0),
        draft,
    )
    identifiers = _take_identifiers(pool, opened.columns[0], ask)
    predicted = [c for c in pool.columns if c.numbers is not None and PREDICTED_NAME.fullmatch(c.words)]
    pool.set_aside(dict.fromkeys(predicted, "another model's predictions"))
    _sift(pool, responses, ask)
    if not pool.columns and not predicted:
        why = listing([f"'{name}' ({reason})" for name, reason in draft.unused.items()]) or "it has no others"
        raise InputError(f"{path.name}: no column can explain '{response}': {why}.")
    settle_unreadable(measured + pool.columns + predicted, draft)
    parts = _split_ratios(pool, [column.name for column in opened.columns])
    _write_models(pool, parts, predicted, response)
    group = choose_group(identifiers, pool.columns, pool.rows, draft)
    _write_replicates(group is not None or len(measured) > len(responses), pool, ask)
    _write_units(responses, pool.columns, draft)
    draft.choose("alpha", 0.05, "The significance level. Settle it before you see any result.")
    draft.choose("formats", ["html", "pdf", "docx"])
    _try_out(draft, path)
    return draft


@dataclass
class _Pool:
    """The columns that may still become predictors, and the rows that would be fitted."""

    columns: list[Column]
    rows: Mask
    draft: Draft

    def set_aside(self, reasons: dict[Column, str]) -> None:
        self.draft.unused |= {column.name: reason for column, reason in reasons.items()}
        self.columns = [column for column in self.columns if column not in reasons]

    def numbers(self) -> dict[str, Floats]:
        return {
            column.name: column.numbers[self.rows] for column in self.columns if column.numbers is not None
        }


def _write_responses(responses: list[Measured], asked: str, file: str, draft: Draft) -> None:
    entries: dict[str, dict[str, Any]] = {}
    for each in responses:
        first = each.columns[0]
        if first.numbers is None:
            problem = (
                f"{file}: the column '{first.name}' (--response) holds no numbers. Name the measured results."
            )
            raise InputError(*first.unreadable.values() or [problem])
        entry: dict[str, Any] = {"response": first.name}
        if len(each.columns) > 1:
            detail = [word for word in each.words.split() if word not in Column(asked).words.split()]
            name = " ".join([asked, *detail]) if len(responses) > 1 else asked
            entry = {"response": name, "specimens": [column.name for column in each.columns]}
        entries[each.words.replace(" ", "-").replace("#", "no") or "result"] = entry
    draft.choose("title", f"Regression models of {asked}")
    if len(entries) > 1:
        draft.choose(
            "responses", entries, f"Several results answer to '{asked}'. Each is analysed on its own."
        )
        return
    draft.choose("response", entry["response"], "The measured result that the models are to predict.")
    if "specimens" in entry:
        draft.choose("specimens", entry["specimens"], "The specimens of one batch.")


def _take_identifiers(pool: _Pool, first: Column, ask: Ask) -> list[Column]:
    usable = [column for column in pool.columns if not column.is_named_twice]
    identifiers = [column for column in usable if is_identifier(column, column is first)]
    if identifiers == usable:  # x = 1, 2, 3, ... is all there is to explain the response
        identifiers = [c for c in identifiers if c.labels is not None or ID_NAME.fullmatch(c.words)]
    if control := choose_control(usable, pool.draft, ask):
        pool.set_aside({control[0]: "marks the control rows"})
        pool.rows &= ~control[1]
    pool.set_aside(dict.fromkeys(identifiers, "names or counts the rows"))
    if identifiers:
        identifiers.sort(key=lambda column: column.labels is None)  # a name says more than a number
        pool.draft.choose("id", identifiers[0].name, "Names the rows in tables, plots and messages.")
    return identifiers


def _sift(pool: _Pool, responses: list[Measured], ask: Ask) -> None:
    pool.set_aside(sift.unfit_columns(pool.columns, responses, pool.rows))
    if len(results := sift.other_results(pool.columns, responses, ask)) < len(pool.columns):
        pool.set_aside(results)
    zeroed = sift.settle_blanks(pool.columns, pool.rows, pool.draft, ask)
    pool.columns = [zeroed.get(column, column) for column in pool.columns]
    pool.set_aside(sift.constant(pool.columns, pool.rows))
    pool.set_aside(sift.too_patchy(pool.columns, pool.rows))
    pool.rows &= np.all([column.present for column in pool.columns], axis=0)
    pool.set_aside(sift.constant(pool.columns, pool.rows))


def _split_ratios(pool: _Pool, taken: list[str]) -> list[list[str]]:
    """Puts each ratio's parts in its place, and returns their names."""
    ratios: dict[str, list[str]] = {}
    columns: list[Column] = []
    for column in pool.columns:
        if column.parts is None:
            columns.append(column)
            continue
        names = ratios[column.name] = part_names(column, taken)
        taken = taken + names
        columns += [Column(name, numbers=values) for name, values in zip(names, column.parts, strict=True)]
    pool.columns = columns
    if ratios:
        pool.draft.choose(
            "ratios", ratios, "CHECK the names of the parts: they are in the order of the ratio."
        )
    return list(ratios.values())


def _write_models(pool: _Pool, parts: list[list[str]], predicted: list[Column], response: str) -> None:
    draft = pool.draft
    if is_mixture(pool.numbers(), parts):
        models = mixture_models(pool.numbers(), draft)
    else:
        pool.set_aside(sift.constant(pool.columns, pool.rows))
        pool.set_aside(sift.redundant(pool.columns, pool.rows))
        models = process_models(pool.numbers(), response, draft)
    if predictors := list(pool.numbers()):
        reason = "CHECK: keep what you set or know beforehand. Delete the line of any measured result."
        draft.choose("predictors", predictors, reason)
    if factors := [column.name for column in pool.columns if column.labels is not None]:
        draft.choose(
            "factors", factors, "Categories. Each level moves the prediction by an amount of its own."
        )
    if predicted:
        models = models or ({"linear": {"family": "linear"}} if pool.columns else {})
        for column in predicted:
            models[column.name] = {"family": "predictions", "column": column.name, "k": len(predictors) or 1}
        draft.explain("models", "CHECK k: the number of predictors in the model that made the predictions.")
    if models:
        draft.choose("models", models)
    else:
        example = {"plane": {"family": "linear"}, "surface": {"family": "quadratic", "prune": True}}
        draft.offer(
            "models", example, "Linear, interaction and quadratic models are tried, unless you list others."
        )


def _write_replicates(has_batches: bool, pool: _Pool, ask: Ask) -> None:
    count = int(pool.rows.sum())
    ranks = row_ranks([codes_of(column)[pool.rows] for column in pool.columns], all_tied(count))
    settings = len(np.unique(ranks))
    repeats = f"The {count:,} rows hold {counted(settings, 'different setting')}."
    if has_batches:
        pool.draft.choose("replicates", "specimens", "The mean of a batch's specimens is one observation.")
    elif not pool.columns or 2 * settings > count:
        return
    elif ask(f"{repeats} Was each row mixed and tested on its own, not cast from a shared batch?"):
        pool.draft.choose("replicates", "independent", f"{repeats} Each row is a run of its own.")
    else:
        reason = (
            "They are averaged as specimens of one batch. If each was mixed on its own, write independent."
        )
        pool.draft.choose("replicates", "specimens", f"CHECK: {repeats} {reason}")


def _write_units(responses: list[Measured], columns: list[Column], draft: Draft) -> None:
    entries = draft.keys.get("responses", {"": draft.keys}).values()
    units = {entry["response"]: each.columns[0].unit for entry, each in zip(entries, responses, strict=False)}
    units |= {column.name: column.unit for column in columns}
    if known := {name: unit for name, unit in units.items() if unit}:
        draft.choose("units", known, "As the table gives them.")
    else:
        draft.offer("units", {next(iter(units)): "MPa"}, "The table gives no units. Add them for the report.")


def _try_out(draft: Draft, path: Path) -> None:
    """Raises what `adequa run` would, before anything is written."""
    studies = list(study_from_keys(path.stem, yaml.safe_load(draft.text())).parts.values())
    source = replace(studies[0].data_source, file=path.name)
    for extract, study in zip(extract_each(path, source, map(study_needs, studies)), studies, strict=True):
        tidy(extract, study)
