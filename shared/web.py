"""Serving a runtime's routes over HTTP."""

import asyncio
import contextlib
import signal
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from shared.database import DatabaseUnavailableError
from shared.errors import SetupError

Routes = Sequence[BaseRoute]

NO_TOKEN = "Send a valid token as `Authorization: Bearer <token>` or `x-mcp-token: <token>`."  # noqa: S105


class BodyTooLargeError(Exception):
    """The request is over its route's limit."""


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise SetupError(
            f"Cannot listen on {host} port {port}: {reason}. Choose another with --port."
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


@asynccontextmanager
async def serving(routes: Routes, listener: socket.socket) -> AsyncIterator[None]:
    """Answer on `listener` during the block, then finish the requests in hand."""
    app = Starlette(
        routes=[Route("/health", _health), *routes],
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
        timeout_graceful_shutdown=5,
    )
    server = _Server(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await task


async def serve_until_stopped(
    runtime: AbstractAsyncContextManager[Routes], listener: socket.socket
) -> None:
    async with runtime as routes, serving(routes, listener):
        await stop_signal().wait()


def stop_signal() -> asyncio.Event:
    """An event that SIGINT, SIGTERM and SIGHUP set from now on."""
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # `nohup` ignores SIGHUP on purpose.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    return stopping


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
