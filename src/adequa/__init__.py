"""Can this regression model be trusted, and can I prove it?"""

from typing import TYPE_CHECKING

from adequa.errors import InputError

if TYPE_CHECKING:
    from adequa.api import Analysis, validate

__all__ = ["Analysis", "InputError", "__version__", "validate"]
__version__ = "0.3.0.dev0"


def __getattr__(name: str) -> object:
    # Every stage imports this package; only a Python caller should pay for all of them.
    if name in ("Analysis", "validate"):
        from adequa import api

        return getattr(api, name)
    raise AttributeError(f"module 'adequa' has no attribute {name!r}")
