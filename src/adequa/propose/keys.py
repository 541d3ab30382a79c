"""Writes what has been found about an analysis as the keys of its study, each with its reason."""

from typing import Any

import numpy as np

from adequa.errors import counted
from adequa.propose.choices import Choices, Question
from adequa.propose.draft import Draft, Role
from adequa.propose.profile import Column, codes_together
from adequa.propose.roles.pool import Pool
from adequa.propose.roles.structure import Structure

REPLICATES = {"specimens": "they were cast from one batch", "independent": "each was mixed on its own"}


def write_response(measured: list[Column], name: str, draft: Draft) -> None:
    """`name` is for a response that no one column names."""
    reason = "The measured result that the models are to predict."
    draft.choose("response", name if len(measured) > 1 else measured[0].name, reason)
    if len(measured) > 1:
        draft.choose("specimens", [own.full_name for own in measured], "The specimens of one batch.")
    for column in measured:
        draft.assign(column, "specimen" if len(measured) > 1 else "response", "named by --response")


def write_settings(
    pool: Pool, evidence: dict[Column, str], ratios: dict[Column, list[Column]], structure: Structure
) -> None:
    """The id, the group, the ratios, the predictors and the factors."""
    draft = pool.draft
    if structure.identifiers:
        name = structure.identifiers[0].name
        draft.assign(structure.identifiers[0], "id", "names the rows")
        draft.choose("id", name, "Names the rows in tables, plots and messages.")
    if (group := structure.group) and group not in pool.columns:
        count = len(np.unique(group.codes[pool.rows]))
        draft.choose(
            "group", group.name, f"Rows with the same {group.name} come from one batch. There are {count:,}."
        )
    for column in pool.columns:
        role: Role = "predictor" if column.labels is None else "factor"
        draft.assign(column, role, evidence.get(column, "no column shows that it was set, so all are kept"))
    for column, parts in ratios.items():
        if any(own in pool.columns for own in parts):
            draft.keys.setdefault("ratios", {})[column.name] = [own.name for own in parts]
            draft.assign(column, "predictor", "a ratio")
            draft.explain("ratios", "CHECK the names of the parts: they are in the order of the ratio.")
    if pool.numbers:
        is_sure = all(own in evidence for own in pool.numbers)
        reason = (
            "What was set or known beforehand." if is_sure else "CHECK: nothing shows that these were set."
        )
        draft.choose(
            "predictors",
            [own.name for own in pool.numbers],
            f"{reason} Delete the line of any measured result.",
        )
    if factors := [column.name for column in pool.columns if column.labels is not None]:
        draft.choose(
            "factors", factors, "Categories. Each level moves the prediction by an amount of its own."
        )


def write_models(models: dict[str, Any], predicted: list[Column], pool: Pool) -> None:
    """With a candidate for each column of another model's predictions."""
    if predicted:
        k = len(pool.numbers) or 1
        models = models or ({"linear": {"family": "linear"}} if pool.columns else {})
        models |= {own.name: {"family": "predictions", "column": own.name, "k": k} for own in predicted}
        pool.draft.explain(
            "models", "CHECK k: the number of predictors in the model that made the predictions."
        )
    if models:
        pool.draft.choose("models", models)
    else:
        example = {"plane": {"family": "linear"}, "surface": {"family": "quadratic", "prune": True}}
        pool.draft.offer("models", example, "The default candidates are tried, unless you list others.")


def write_replicates(pool: Pool, has_specimens: bool, choices: Choices) -> None:
    """Whether repeated rows are specimens of one batch, which is the cautious reading."""
    draft, count = pool.draft, int(pool.rows.sum())
    settings = len(np.unique(codes_together(pool.columns, pool.rows)))
    repeats = f"The {count:,} rows hold {counted(settings, 'different setting')}."
    if choices.replicates and not has_specimens:  # the answer is about rows: a row's specimens stay one batch
        draft.choose("replicates", choices.replicates, repeats)
    elif has_specimens or "group" in draft.keys or pool.has_batches:
        draft.choose("replicates", "specimens", "The mean of a batch's specimens is one observation.")
    elif pool.columns and 2 * settings <= count:
        reason = (
            "They are averaged as specimens of one batch. If each was mixed on its own, write independent."
        )
        draft.choose("replicates", "specimens", f"CHECK: {repeats} {reason}")
        is_enough = settings > len(pool.columns) + 1  # averaging cannot flatter, but it must leave a test
        text = f"{repeats} What are the rows that share one?"
        draft.questions.append(
            Question("replicates", text, REPLICATES, assumed="specimens" if is_enough else None)
        )


def write_units(response: str, unit: str, columns: list[Column], draft: Draft) -> None:
    """`unit` is that of the response."""
    units = {response: unit} | {column.name: column.unit for column in columns}
    if known := {name: unit for name, unit in units.items() if unit}:
        draft.choose("units", known, "As the table gives them.")
    else:
        draft.offer("units", {response: "MPa"}, "The table gives no units. Add them for the report.")
