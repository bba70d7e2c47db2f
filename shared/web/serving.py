"""Serving a runtime's routes over HTTP."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from shared.errors import DatabaseUnavailableError, SetupError
from shared.process.settings import REQUEST_TIMEOUT_SECONDS, Settings
from shared.process.system import stop_signal
from shared.web.overload import OverloadLimit
from shared.web.requests import BodyTooLargeError, Routes, error_response
from shared.web.slow_clients import protocol_with_deadline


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
    request_seconds: float = REQUEST_TIMEOUT_SECONDS,
) -> AsyncIterator[None]:
    """Answer on `listener` during the block, then finish the requests in hand."""
    stopping = asyncio.Event()
    app = _build_app(routes, stopping)
    config = uvicorn.Config(
        OverloadLimit(app, limit=max_requests) if max_requests else app,
        http=protocol_with_deadline(request_seconds),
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
    server = _Server(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        stopping.set()
        server.should_exit = True
        await task


async def serve_until_stopped(
    runtime: AbstractAsyncContextManager[Routes], listener: socket.socket, settings: Settings
) -> None:
    async with (
        runtime as routes,
        serving(
            routes,
            listener,
            max_requests=settings.max_requests_in_hand,
            request_seconds=settings.request_timeout_ms / 1000,
        ),
    ):
        await stop_signal().wait()


def _build_app(routes: Routes, stopping: asyncio.Event) -> ASGIApp:
    app = Starlette(
        routes=[Route("/health", _health), *routes],
        exception_handlers={
            DatabaseUnavailableError: _unavailable,
            BodyTooLargeError: _too_large,
            ClientDisconnect: _client_left,
        },
    )
    app.state.stopping = stopping
    return app


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        # uvicorn would re-raise the signal on exit, before the runtime's resources close.
        yield


async def _health(_: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def _too_large(_: Request, error: Exception) -> Response:
    return error_response(413, "TOO_LARGE", str(error))


async def _client_left(_: Request, __: Exception) -> Response:
    return Response(status_code=400)


async def _unavailable(_: Request, __: Exception) -> Response:
    response = error_response(503, "UNAVAILABLE", "The database is not answering. Try again.")
    response.headers["Retry-After"] = "2"
    return response
