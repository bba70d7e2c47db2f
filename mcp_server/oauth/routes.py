"""The OAuth 2.1 authorization server: its routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp_server.services import Services
from shared.web import Routes


@asynccontextmanager
async def open_oauth(services: Services) -> AsyncIterator[Routes]:
    yield []
