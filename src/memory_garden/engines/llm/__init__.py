"""The engine that has a chat model read the notes.

Requests hold the notes' own words and nothing that a model wrote about them. So a passage that is no longer given to
the engine leaves no trace in what is sent.
"""

from memory_garden.engines.llm.engine import LlmEngine

__all__ = ["LlmEngine"]
