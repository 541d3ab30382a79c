"""models.zip: all that `adequa predict` needs of a study's results."""

from msgspec import Struct

from adequa.prediction.model import FittedModels
from adequa.records.ingested import Ingested


class StoredModels(Struct, frozen=True):
    """The fitted models of each response, with what they were made from."""

    ingested: Ingested
    code_hash: str
    parts: dict[str, FittedModels]
