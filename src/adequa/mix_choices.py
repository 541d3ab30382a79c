"""After validation: each response's optimum and the study's goals, for the workflow, `verify` and Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from adequa.goals.answers import Drawing, answer
from adequa.goals.guide import guide
from adequa.goals.responses import Modelled
from adequa.goals.unasked import unasked
from adequa.records.goals import Answer, Optimum
from adequa.records.guide import Guide
from adequa.records.results import Results
from adequa.stats.threads import one_thread
from adequa.study.goal_rules import Aim, read_goals
from adequa.study.schema import StudyFile
from adequa.wording import worded


@dataclass(frozen=True)
class MixChoices:
    """Nothing is searched before it is asked for. Goals are only answered if all responses are given."""

    file: StudyFile
    responses: Mapping[str, Modelled]  # by part

    @cached_property
    def goals(self) -> dict[str, Answer]:
        return {name: worded(found) for name, (found, _) in self._answers.items()}

    @cached_property
    def results(self) -> dict[str, Results]:
        """Each part's, completed."""
        return {
            part: replace(own.results, optimum=self._optima[part][0], goals={} if part else self.goals)
            for part, own in self.responses.items()
        }

    @cached_property
    def guides(self) -> dict[str, Guide]:
        """Each part's. With `responses`, the key "" has that of them all together."""
        drawings = [drawing for _, drawing in self._answers.values()]
        guides = {}
        for part, own in self.responses.items():
            (optimum, drawing), goals = self._optima[part], {} if part else self.goals
            is_answered = any(found.status == "found" for found in goals.values())
            guides[part] = guide(
                [own], goals, drawings if is_answered else [drawing], optimum, self._seeks_lowest(own)
            )
        if "" not in guides:
            guides[""] = guide(list(self.responses.values()), self.goals, drawings, None)
        return guides

    @cached_property
    def _aims(self) -> list[Aim]:
        return read_goals(self.file.study.goals, self.file.parts)[0]

    def _seeks_lowest(self, response: Modelled) -> bool:
        return any(aim.minimises(response.name) for aim in self._aims)

    @cached_property
    def _answers(self) -> dict[str, tuple[Answer, Drawing]]:
        responses = list(self.responses.values())
        with one_thread():
            return {
                aim.name: answer(aim, responses)
                for aim in self._aims
                if len(responses) == len(self.file.parts)
            }

    @cached_property
    def _optima(self) -> dict[str, tuple[Optimum | None, Drawing]]:
        with one_thread():
            found = {part: unasked(own, self._seeks_lowest(own)) for part, own in self.responses.items()}
        return {part: (optimum and worded(optimum), drawing) for part, (optimum, drawing) in found.items()}
