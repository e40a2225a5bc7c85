"""The `memory` group of commands."""

from memory_garden.cli.memory import cards, hosts, measure, review
from memory_garden.cli.session import group

memory = group(
    "Keep cards that you and your agents can recall.\n\n"
    'Example: memory-garden memory remember "The archive lives in room 214."'
)
for module in (cards, review, hosts, measure):
    memory.add_typer(module.commands)
