"""Memory Garden: where your own stated views changed, as two dated quotes.

The public API is the names in `__all__`, and `memory_garden.records`. Every other module is private.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memory_garden.errors import GardenError
    from memory_garden.garden import Garden
    from memory_garden.support.reporting import Reporter

__version__ = "0.1.0"
__all__ = ["Garden", "GardenError", "Reporter"]

_MODULES = {"Garden": "garden", "GardenError": "errors", "Reporter": "support.reporting"}


def __getattr__(name: str) -> Any:
    # Resolved on first use, so that `--help` does not pay for the whole product.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
