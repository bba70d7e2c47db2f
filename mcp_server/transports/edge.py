"""The routes under `/edge`, which a tenant's token opens for that tenant only."""

import asyncio
import hmac
from typing import TypeVar

import structlog
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mcp_server.manage.fleet import Fleet
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import shared_token_holder, source_type
from mcp_server.sources.edge.polls import EdgePolls
from shared.db.store import Store
from shared.definitions.library import DEFAULT_PACK
from shared.fields import reveal
from shared.sql.edge_wire import (
    FILES_PATH,
    POLL_PATH,
    RESULT_PATH,
    FilesRequest,
    Message,
    Poll,
    PollAnswer,
    Proposal,
    Result,
    read_message,
)
from shared.tenants.tenant import Tenant
from shared.web.requests import Routes, error_response, read_body, refusals_as_json, token_in
from shared.web.serving import stopping_of
from shared.wire import CallError, ErrorCode

log = structlog.get_logger()

M = TypeVar("M", bound=Message)

_BAD_TOKEN = "Send this tenant's edgeAgent.token as `Authorization: Bearer <token>`."  # noqa: S105


class EdgeRoutes:
    def __init__(
        self, settings: ServerSettings, store: Store, polls: EdgePolls, fleet: Fleet
    ) -> None:
        self._settings = settings
        self._store = store
        self._polls = polls
        self._fleet = fleet

    @property
    def routes(self) -> Routes:
        return [
            Route(POLL_PATH, refusals_as_json(self._poll), methods=["POST"]),
            Route(RESULT_PATH, refusals_as_json(self._result), methods=["POST"]),
            Route(FILES_PATH, refusals_as_json(self._files), methods=["POST"]),
        ]

    async def _poll(self, request: Request) -> Response:
        poll, tenant = await self._read(Poll, request, self._settings.max_body_bytes)
        source = source_type(tenant, DEFAULT_PACK, self._settings)
        if poll.probe:
            comparison = await self._fleet.compare(tenant, poll.report) if poll.report else None
            return JSONResponse(PollAnswer(source=source, comparison=comparison).to_wire())
        has_previous_token = _offers(request, _previous_token(tenant))
        # The body has been read, so all that can still arrive is the hang-up.
        hung_up: asyncio.Future[object] = asyncio.ensure_future(request.receive())
        stopping: asyncio.Future[object] = asyncio.ensure_future(stopping_of(request).wait())
        try:
            commands = await self._polls.poll(
                poll, has_previous_token=has_previous_token, hung_up=hung_up, stopping=stopping
            )
        finally:
            hung_up.cancel()
            stopping.cancel()
        # The token may have been replaced while the poll waited.
        await self._authorize(poll.tenant_id, request)
        return JSONResponse(PollAnswer(commands=tuple(commands), source=source).to_wire())

    async def _result(self, request: Request) -> Response:
        result, _ = await self._read(Result, request, self._settings.max_edge_result_bytes)
        if await self._polls.accept(result):
            return Response(status_code=204)
        return error_response(
            404, "NOT_OUTSTANDING", "This tenant has no open command with this id."
        )

    async def _files(self, request: Request) -> Response:
        asked, tenant = await self._read(FilesRequest, request, self._settings.max_body_bytes)
        comparison = await self._fleet.compare(tenant, asked.report)
        files = await self._fleet.proposed_files(tenant)
        log.info("edge_files_fetched", tenant=tenant.tenant_id, files=len(files))
        return JSONResponse(Proposal(**dict(comparison), files=tuple(files)).to_wire())

    async def _read(self, kind: type[M], request: Request, max_bytes: int) -> tuple[M, Tenant]:
        if not token_in(request.headers):
            raise CallError(ErrorCode.UNAUTHENTICATED, _BAD_TOKEN)
        body = await read_body(request, max_bytes=max_bytes)
        message = read_message(kind, body)
        return message, await self._authorize(message.tenant_id, request)

    async def _authorize(self, tenant_id: str, request: Request) -> Tenant:
        tenant = await self._store.tenants.get(tenant_id)
        if tenant and tenant.active:
            for token in (await self._token_of(tenant), _previous_token(tenant)):
                if token and _offers(request, token) and self._settings.trusts(token):
                    return tenant
        log.warning("edge_agent_refused", tenant=tenant.tenant_id if tenant else None)
        raise CallError(ErrorCode.UNAUTHENTICATED, _BAD_TOKEN)

    async def _token_of(self, tenant: Tenant) -> str | None:
        if tenant.edge_agent and tenant.edge_agent.token:
            return reveal(tenant.edge_agent.token)

        async def load() -> str:
            return shared_token_holder(await self._store.tenants.all(), self._settings) or ""

        holder = await self._store.cache.get("shared edge token", load)
        if holder != tenant.tenant_id:
            return None
        return reveal(self._settings.edge_agent_shared_token)


def _previous_token(tenant: Tenant) -> str | None:
    return reveal(tenant.edge_agent.previous_token) if tenant.edge_agent else None


def _offers(request: Request, token: str | None) -> bool:
    offered = token_in(request.headers) or ""
    return token is not None and hmac.compare_digest(token.encode(), offered.encode())
