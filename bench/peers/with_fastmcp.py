"""FastMCP with a bearer check: `shipped` has its defaults, and `tuned` is stateless JSON."""

from contextlib import asynccontextmanager
from typing import Annotated

import orders
from fastmcp import FastMCP
from fastmcp.server.auth.providers.jwt import StaticTokenVerifier
from pydantic import BaseModel, Field


class Sale(BaseModel):
    id: int
    status: str
    total_cents: int
    customer: str


async def sale(
    number: Annotated[int, Field(ge=1)], note: Annotated[str, Field(max_length=200)] = ""
) -> Sale:
    """Return one order."""
    return Sale(**await orders.find(number))


@asynccontextmanager
async def lifespan(_):
    async with orders.pool:
        yield


def shipped(**options):
    verifier = StaticTokenVerifier({orders.TOKEN: {"client_id": "bench", "scopes": []}})
    server = FastMCP("bench", auth=verifier, lifespan=lifespan)
    for name in orders.NAMES:
        server.tool(sale, name=name)
    return server.http_app(**options)


def tuned():
    return shipped(stateless_http=True, json_response=True)
