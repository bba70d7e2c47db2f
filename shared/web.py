"""Serving a runtime's routes over HTTP."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from shared.crowding import Crowding
from shared.database import DatabaseUnavailableError
from shared.errors import SetupError
from shared.processes import stop_signal
from shared.wire import CallError, ErrorCode

Routes = Sequence[BaseRoute]
Endpoint = Callable[[Request], Awaitable[Response]]

_STATUS = {
    ErrorCode.INVALID_ARGUMENTS: 400,
    ErrorCode.INVALID_PERIOD: 400,
    ErrorCode.UNAUTHENTICATED: 401,
    ErrorCode.NOT_FOUND: 404,
    ErrorCode.UNKNOWN_TOOL: 404,
    ErrorCode.CHANNEL_CHANGED: 409,
    ErrorCode.CUSTOMER_CHANGED: 409,
    ErrorCode.ALREADY_DONE: 409,
    ErrorCode.IDEMPOTENCY_CONFLICT: 409,
    ErrorCode.SOURCE_REFUSED: 422,
    ErrorCode.RATE_LIMITED: 429,
    ErrorCode.LOCKED: 429,
    ErrorCode.SOURCE_NOT_CONFIGURED: 501,
    ErrorCode.OPERATION_UNKNOWN: 501,
    ErrorCode.SOURCE_FAILED: 502,
    ErrorCode.SOURCE_UNAVAILABLE: 503,
    ErrorCode.AGENT_OFFLINE: 503,
    ErrorCode.AGENT_BUSY: 503,
    ErrorCode.UNAVAILABLE: 503,
    ErrorCode.INTERNAL: 503,
    ErrorCode.SOURCE_TIMEOUT: 504,
}
_RETRY_SECONDS = {429: 60, 503: 2}

NO_TOKEN = "Send a valid token as `Authorization: Bearer <token>` or `x-mcp-token: <token>`."  # noqa: S105


class BodyTooLargeError(Exception):
    """The request is over its route's limit."""


def listen(host: str, port: int, *, flag: str = "--port") -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise SetupError(
            f"Cannot listen on {host} port {port}: {reason}. Choose another with {flag}."
        ) from error
    # Connections inherit this. Without it, a body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    """The address at which this machine reaches `listener`."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)  # noqa: S104
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


async def read_body(request: Request, *, max_bytes: int) -> bytes:
    too_large = BodyTooLargeError(f"The body is over the limit of {max_bytes} bytes.")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            raise too_large
    return bytes(body)


def token_in(headers: Headers) -> str | None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else headers.get("x-mcp-token")


def error_response(status: int, code: str, message: str) -> Response:
    return JSONResponse({"code": code, "message": message}, status)


def status_of(error: CallError) -> tuple[int, dict[str, str]]:
    """403, unless the code has a better status; and the headers that go with it."""
    status = _STATUS.get(error.code, 403)
    if wait := error.details.get("retryAfterSeconds", _RETRY_SECONDS.get(status)):
        return status, {"Retry-After": str(wait)}
    return status, {"WWW-Authenticate": "Bearer"} if status == 401 else {}


def refusals_as_json(endpoint: Endpoint) -> Endpoint:
    """A `CallError` becomes `{code, message}`."""

    async def answer(request: Request) -> Response:
        try:
            return await endpoint(request)
        except CallError as error:
            return JSONResponse(error.to_wire(), *status_of(error))

    return answer


def stopping_of(request: Request) -> asyncio.Event:
    """Set when the server begins to stop, for a request that would otherwise hold it up."""
    stopping: asyncio.Event = request.app.state.stopping
    return stopping


@asynccontextmanager
async def serving(
    routes: Routes,
    listener: socket.socket,
    *,
    grace_seconds: float = 5,
    max_requests: int | None = None,
) -> AsyncIterator[None]:
    """Answer on `listener` during the block, then finish the requests in hand."""
    app = Starlette(
        routes=[Route("/health", _health), *routes],
        middleware=[Middleware(Crowding, limit=max_requests)] if max_requests else [],
        exception_handlers={
            DatabaseUnavailableError: _unavailable,
            BodyTooLargeError: lambda _, error: error_response(413, "TOO_LARGE", str(error)),
            ClientDisconnect: lambda *_: Response(status_code=400),
        },
    )
    config = uvicorn.Config(
        app,
        http="httptools",
        ws="none",
        lifespan="off",
        log_config=None,
        # Meta puts the verify token in the query string.
        access_log=False,
        server_header=False,
        # Longer than clients keep theirs, so that they never reuse one as it closes.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=round(grace_seconds),
    )
    app.state.stopping = asyncio.Event()
    server = _Server(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        app.state.stopping.set()
        server.should_exit = True
        await task


async def serve_until_stopped(
    runtime: AbstractAsyncContextManager[Routes], listener: socket.socket, *, max_requests: int
) -> None:
    async with runtime as routes, serving(routes, listener, max_requests=max_requests):
        await stop_signal().wait()


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        # uvicorn would re-raise the signal on exit, before the runtime's resources close.
        yield


async def _health(_: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def _unavailable(_: Request, __: Exception) -> Response:
    response = error_response(503, "UNAVAILABLE", "The database is not answering. Try again.")
    response.headers["Retry-After"] = "2"
    return response
