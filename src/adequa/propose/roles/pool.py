"""The columns that may still become predictors."""

from dataclasses import dataclass

import numpy as np

from adequa.errors import InputError, suggestion
from adequa.propose.draft import Draft, Role
from adequa.propose.profile import Column
from adequa.stats.arrays import Mask
from adequa.study.columns import folded


@dataclass
class Pool:
    """Whatever leaves it gets its role and its reason in the draft."""

    columns: list[Column]
    rows: Mask  # that would be fitted
    draft: Draft
    has_batches: bool = False  # whether the table marks some rows as specimens of one batch

    def set_aside(self, reasons: dict[Column, str], role: Role = "unused") -> None:
        for column, reason in reasons.items():
            self.draft.assign(column, role, reason)
        self.columns = [column for column in self.columns if column not in reasons]

    def keep_whole_rows(self) -> None:
        self.rows = self.rows & np.all([self.rows, *(column.present for column in self.columns)], axis=0)

    @property
    def numbers(self) -> list[Column]:
        return [column for column in self.columns if column.numbers is not None]

    def named(self, listed: str) -> list[Column]:
        """The columns in a list parted by commas, where a name may hold a comma itself."""
        known = {
            folded(name): column
            for spelling in ("bare_name", "words", "full_name", "name")
            for column in self.columns
            if (name := getattr(column, spelling))
        }
        words, found = [word for word in listed.split(",") if word.strip()], []
        while words:
            count = next((n for n in range(len(words), 0, -1) if folded(",".join(words[:n])) in known), 0)
            if not count:
                cure = suggestion(words[0].strip(), [column.name for column in self.columns])
                raise InputError(
                    f"--predictors: no column '{words[0].strip()}' can be one. {cure}", key="--predictors"
                )
            found.append(known[folded(",".join(words[:count]))])
            words = words[count:]
        return list(dict.fromkeys(found))
