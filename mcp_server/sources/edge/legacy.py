"""Calling an agent that runs in `legacy-server` mode."""

import asyncio
from typing import NamedTuple, TypeVar
from uuid import uuid4

import httpx2
from pydantic import SecretStr

from mcp_server.settings import ServerSettings
from mcp_server.sources.edge.calls import offline, too_slow
from shared.sql.edge_wire import (
    QUERY_PATH,
    REPORT_PATH,
    DirectCommand,
    Outcome,
    Report,
    read_message,
)
from shared.sql.queries import Query
from shared.sql.source import failed
from shared.tenants.tenant import EdgeAgent
from shared.web.clients import http_client
from shared.wire import CallError, ErrorCode

M = TypeVar("M", Outcome, Report)

_REPORT_SECONDS = 3
_UNREADABLE = "its edge agent's answer cannot be read"


class _Answer(NamedTuple):
    status: int
    body: bytes
    has_previous_token: bool


class LegacyAgents:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._seconds = settings.edge_agent_timeout_ms / 1000
        self._http: httpx2.AsyncClient | None = None

    async def run(self, tenant_id: str, agent: EdgeAgent, query: Query) -> Outcome:
        ttl_ms = self._settings.edge_agent_timeout_ms
        command = DirectCommand(
            version=1, tenant_id=tenant_id, id=uuid4(), ttl_ms=ttl_ms, query=query
        )
        answer = await self._ask(agent, QUERY_PATH, command.to_wire(), seconds=self._seconds)
        return _read(Outcome, answer)

    async def report(self, agent: EdgeAgent) -> tuple[Report | None, bool]:
        """Also says whether it has the previous token. An agent of 0.1.0 has no report."""
        answer = await self._ask(agent, REPORT_PATH, {}, seconds=_REPORT_SECONDS)
        report = None if answer.status == 404 else _read(Report, answer)
        return report, answer.has_previous_token

    async def aclose(self) -> None:
        if self._http:
            await self._http.aclose()

    async def _ask(
        self, agent: EdgeAgent, path: str, message: object, *, seconds: float
    ) -> _Answer:
        # EDGE_AGENT_SHARED_TOKEN is global, so it never goes to a tenant's own address.
        if not (agent.url and agent.token):
            raise CallError(
                ErrorCode.SOURCE_NOT_CONFIGURED,
                "This tenant's edgeAgent needs a url and a token. Ask the operator to set them.",
            )
        try:
            async with asyncio.timeout(seconds):
                answer = await self._post(agent.url + path, agent.token, message)
                if answer.status == 401 and agent.previous_token:
                    answer = await self._post(agent.url + path, agent.previous_token, message)
                    return answer._replace(has_previous_token=True)
                return answer
        except (TimeoutError, httpx2.ReadTimeout) as error:
            raise too_slow(seconds) from error
        except httpx2.HTTPError as error:
            raise offline() from error

    async def _post(self, url: str, token: SecretStr, message: object) -> _Answer:
        self._http = self._http or http_client(timeout_seconds=self._seconds)
        headers = {"Authorization": f"Bearer {token.get_secret_value()}"}
        body = bytearray()
        async with self._http.stream("POST", url, headers=headers, json=message) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > self._settings.max_edge_result_bytes:
                    raise failed(_UNREADABLE)
        return _Answer(response.status_code, bytes(body), has_previous_token=False)


def _read(kind: type[M], answer: _Answer) -> M:
    if httpx2.codes.is_server_error(answer.status):
        raise offline()
    if not httpx2.codes.is_success(answer.status):
        raise failed(f"its edge agent answered HTTP {answer.status}")
    try:
        return read_message(kind, answer.body)
    except CallError as error:
        raise failed(_UNREADABLE) from error
