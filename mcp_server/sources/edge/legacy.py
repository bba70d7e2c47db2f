"""Calling an agent that runs in `legacy-server` mode."""

import asyncio
from uuid import uuid4

import httpx2

from mcp_server.settings import ServerSettings
from mcp_server.sources.edge.calls import offline, too_slow
from shared.sql.edge_wire import QUERY_PATH, DirectCommand, Outcome, read_message
from shared.sql.queries import Query
from shared.sql.source import failed
from shared.sql.tables import Table
from shared.tenants.tenant import EdgeAgent
from shared.web.clients import http_client
from shared.wire import CallError, ErrorCode


class LegacyAgents:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._seconds = settings.edge_agent_timeout_ms / 1000
        self._http: httpx2.AsyncClient | None = None

    async def run(self, tenant_id: str, agent: EdgeAgent, query: Query) -> Table:
        # EDGE_AGENT_SHARED_TOKEN is global, so it never goes to a tenant's own address.
        if not (agent.url and agent.token):
            message = (
                "This tenant's edgeAgent needs a url and a token. Ask the operator to set them."
            )
            raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message)
        ttl_ms = self._settings.edge_agent_timeout_ms
        command = DirectCommand(
            version=1, tenant_id=tenant_id, id=uuid4(), ttl_ms=ttl_ms, query=query
        )
        try:
            async with asyncio.timeout(self._seconds):
                body = await self._post(agent.url, agent.token.get_secret_value(), command)
            outcome = read_message(Outcome, body)
        except (TimeoutError, httpx2.ReadTimeout) as error:
            raise too_slow(self._seconds) from error
        except httpx2.HTTPStatusError as error:
            if error.response.is_server_error:
                raise offline() from error
            raise failed(f"its edge agent answered HTTP {error.response.status_code}") from error
        except httpx2.HTTPError as error:
            raise offline() from error
        except (CallError, OverflowError) as error:
            raise failed("its edge agent's answer cannot be read") from error
        return outcome.to_table(query)

    async def aclose(self) -> None:
        if self._http:
            await self._http.aclose()

    async def _post(self, url: str, token: str, command: DirectCommand) -> bytes:
        self._http = self._http or http_client(timeout_seconds=self._seconds)
        headers = {"Authorization": f"Bearer {token}"}
        body = bytearray()
        request = self._http.stream(
            "POST", url + QUERY_PATH, headers=headers, json=command.to_wire()
        )
        async with request as response:
            async for chunk in response.raise_for_status().aiter_bytes():
                body += chunk
                if len(body) > self._settings.max_edge_result_bytes:
                    raise OverflowError
        return bytes(body)
