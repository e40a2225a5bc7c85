"""The JSON routes under `/api`, a module for each part of the page."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel

from memory_garden.web.served import ServedGarden


class Body(BaseModel, extra="forbid"):
    """What the page sends. An unknown field is an error."""


async def _served(request: Request) -> ServedGarden:
    served: ServedGarden = request.app.state.served
    return served


Served = Annotated[ServedGarden, Depends(_served)]
