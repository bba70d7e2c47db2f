"""The operators' panel: its routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp_server.services import Services
from shared.web import Routes


@asynccontextmanager
async def open_admin(services: Services) -> AsyncIterator[Routes]:
    yield []
