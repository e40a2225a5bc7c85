"""The JSON routes under `/api`, a module for each part of the page."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel

from memory_garden.web.keeper import Keeper


class Body(BaseModel, extra="forbid"):
    """What the page sends. An unknown field is an error."""


async def _keeper(request: Request) -> Keeper:
    keeper: Keeper = request.app.state.keeper
    return keeper


Kept = Annotated[Keeper, Depends(_keeper)]
