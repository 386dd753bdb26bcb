"""Five network meta-analysis methods: `fit` runs one on your table, and `connect` opens a home's warehouse."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nmaw.api import Fit, connect, fit
    from nmaw.warehouse.errors import Refusal

__all__ = ["Fit", "Refusal", "connect", "fit"]


def __getattr__(name: str) -> object:
    # Loaded on first use, because the command line imports this package too.
    if name in __all__:
        return getattr(import_module("nmaw.api"), name)
    raise AttributeError(f"module 'nmaw' has no attribute {name!r}")
