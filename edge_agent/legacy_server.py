"""`legacy-server` mode: the server connects to the agent."""

import asyncio
import hmac
import socket

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from edge_agent.runner import open_runner
from edge_agent.settings import EdgeSettings
from shared.sql.edge_wire import QUERY_PATH, REPORT_PATH, DirectCommand, read_message
from shared.web.requests import read_body, refusals_as_json, token_in
from shared.web.serving import serving
from shared.wire import CallError, ErrorCode

_MAX_COMMAND_BYTES = 2**20


async def run_legacy_server(
    settings: EdgeSettings, listener: socket.socket, stopping: asyncio.Event
) -> None:
    token = settings.token.encode()
    tenant_id = settings.edge_agent_tenant_id

    def authenticate(request: Request) -> None:
        if not hmac.compare_digest(token, (token_in(request.headers) or "").encode()):
            raise CallError(ErrorCode.UNAUTHENTICATED, "Send EDGE_AGENT_TOKEN as a bearer token.")

    async def report(request: Request) -> Response:
        authenticate(request)
        return JSONResponse(runner.operations.report().to_wire())

    async def query(request: Request) -> Response:
        authenticate(request)
        command = read_message(
            DirectCommand, await read_body(request, max_bytes=_MAX_COMMAND_BYTES)
        )
        if tenant_id not in (None, command.tenant_id):
            raise CallError(ErrorCode.TENANT_NOT_ALLOWED, "This agent serves another tenant.")
        return JSONResponse((await runner.run(command)).to_wire())

    routes = [
        Route(QUERY_PATH, refusals_as_json(query), methods=["POST"]),
        Route(REPORT_PATH, refusals_as_json(report), methods=["POST"]),
    ]
    grace_seconds = settings.limits.deadline_seconds
    async with (
        open_runner(settings) as runner,
        serving(routes, listener, grace_seconds=grace_seconds),
    ):
        await stopping.wait()
