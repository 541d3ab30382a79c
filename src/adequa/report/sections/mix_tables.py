"""Mixes as a table and as words, in the user's own terms: a ratio such as 0.55:1:2:4 stays one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from adequa.errors import listing
from adequa.formatting import BLANK, number, short
from adequa.records.goals import Mix, Predicted, Setting
from adequa.report.document import Column, Table, Text
from adequa.report.view import View

MixRow = tuple[
    dict[str, str], Mix, dict[str, str]
]  # with its cells before the mix, and after the predictions


@dataclass(frozen=True)
class Terms:
    """How a study's mixes and responses are written."""

    views: Mapping[str, View]  # by the name that goals give each response

    def titled(self, name: str) -> str:
        if name in self.views:
            return self.views[name].response
        return max((view.titled(name) for view in self.views.values()), key=len)

    def plotted(self, name: str) -> str:
        """`titled`, for a figure."""
        if name in self.views:
            return self.views[name].plotted_response
        return max((view.plotted(name) for view in self.views.values()), key=len)

    def cells(self, setting: Setting) -> dict[str, str]:
        """Each column's title and text. The parts of a ratio share one."""
        ratio, found = self._ratio(setting), {}
        for name, value in setting.items():
            if name in ratio:
                found[" : ".join(ratio)] = ":".join(written(setting[part]) for part in ratio)
            else:
                found[self.titled(name)] = written(value)
        return found

    def in_words(self, setting: Setting) -> str:
        return listing([f"{title} = {text}" for title, text in self.cells(setting).items()], 30)

    def table(
        self,
        label: str,
        caption: Text,
        rows: Sequence[MixRow],
        note: str = "",
    ) -> Table:
        groups: list[tuple[list[dict[str, str]], bool]] = [
            ([before for before, _, _ in rows], False),
            ([self.cells(mix.setting) | _pseudo(mix) for _, mix, _ in rows], True),
            (
                [
                    {self._predicted(name): with_interval(own) for name, own in mix.predicted.items()}
                    for _, mix, _ in rows
                ],
                True,
            ),
            ([after for _, _, after in rows], True),
        ]
        titles = [
            (cells, title, numeric)
            for cells, numeric in groups
            for title in dict.fromkeys(key for own in cells for key in own)
        ]
        is_beyond = any(own.extrapolated for _, mix, _ in rows for own in mix.predicted.values())
        return Table(
            label,
            caption,
            [
                Column(title, numeric and max(len(own.get(title, "")) for own in cells) < 36)
                for cells, title, numeric in titles
            ],
            [[cells[index].get(title, BLANK) for cells, title, _ in titles] for index in range(len(rows))],
            (note + " * The mix lies beyond the data of this response." * is_beyond).strip(),
        )

    @property
    def confidence(self) -> str:
        levels = {
            short(100 * (1 - view.results.levels.diagnostic_alpha), 5) + "%" for view in self.views.values()
        }
        return " or ".join(sorted(levels))

    def _predicted(self, name: str) -> str:
        view = self.views[name]
        is_shared = sum(other.response == view.response for other in self.views.values()) > 1
        return view.axis("Predicted") + f", {name}" * is_shared

    def _ratio(self, setting: Setting) -> list[str]:
        """The parts that were typed as one, or the components of a mixture in which one is always 1."""
        for view in self.views.values():
            specs = [model.spec for model in view.results.models.values() if model.spec.is_mixture]
            ones = {name for name, own in view.results.predictors.items() if own.min == own.max == 1}
            to_one = [spec.components for spec in specs if ones & set(spec.components)]
            for parts in (*view.part.study.ratios.values(), *to_one):
                if set(parts) <= set(setting):
                    return parts
        return []


def written(value: float | str) -> str:
    return value if isinstance(value, str) else short(value, 5)


def with_interval(found: Predicted) -> str:
    interval = f" ({number(found.low, 3)} to {number(found.high, 3)})" * (
        (found.low, found.high) != (None, None)
    )
    return number(found.value, 3) + interval + "*" * found.extrapolated


def _pseudo(mix: Mix) -> dict[str, str]:
    shares = ", ".join(short(round(share, 2) + 0.0) for share in mix.pseudo.values())
    return {"Pseudo components": shares} if mix.pseudo else {}
