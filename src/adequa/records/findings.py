"""What fitting and validation found, as codes and values. `adequa.wording` turns them into sentences."""

from typing import TYPE_CHECKING, Any


class Finding:
    """A code such as 'outlier.found', and the values that its sentence needs."""

    __slots__ = ("code", "values")

    def __init__(self, code: str, /, **values: Any) -> None:
        self.code, self.values = code, values

    @property
    def topic(self) -> str:
        """The code up to its dot, which is what results.json gives as a reason's code."""
        return self.code.partition(".")[0]


# A field of the results that holds a Finding as validation returns it, and that finding's text once worded.
if TYPE_CHECKING:
    Sentence = Any
else:
    Sentence = str
