"""Answering questions.

`tools` is the one registry, and `toolbox` runs it for one question or one MCP connection. The offline `planner` or a
chat model's `loop` drafts an answer, the `guard` checks it, and `agent` puts these together.
"""
