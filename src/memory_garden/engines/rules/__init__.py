"""The engine that needs nothing: cue phrases find views, and shared words group them."""

from memory_garden.engines.rules.engine import RulesEngine

__all__ = ["RulesEngine"]
