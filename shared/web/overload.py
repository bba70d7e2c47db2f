"""Refusing requests at once when a process is already serving too many."""

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Probes must tell busy from dead, and an edge agent's results are what ends other requests.
_NEVER_REFUSED = {"health", "ready", "metrics", "edge"}


class OverloadLimit:
    """Each first path segment has an allowance of its own.

    So requests to `/api` that wait for a turn cannot shut out the calls to `/mcp` that the turn
    makes. A request counts only once its body is in, so slow uploads take nobody's place.
    """

    def __init__(self, app: ASGIApp, *, limit: int) -> None:
        self._app = app
        self._limit = limit
        self._in_flight: dict[str, int] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        segment = scope["path"].lstrip("/").partition("/")[0]
        if self._in_flight.get(segment, 0) >= self._limit and segment not in _NEVER_REFUSED:
            body = {"code": "UNAVAILABLE", "message": "The server is overloaded. Try again."}
            await JSONResponse(body, 503, {"Retry-After": "1"})(scope, receive, send)
            return
        is_uploading = True

        async def receive_uncounted() -> Message:
            nonlocal is_uploading
            if not is_uploading:
                return await receive()
            self._count(segment, -1)
            try:
                message = await receive()
            finally:
                self._count(segment, 1)
            is_uploading = message.get("more_body", False)
            return message

        self._count(segment, 1)
        try:
            await self._app(scope, receive_uncounted, send)
        finally:
            self._count(segment, -1)

    def _count(self, segment: str, change: int) -> None:
        count = self._in_flight.pop(segment, 0) + change
        # A zero is not kept, since anyone can make up paths.
        if count:
            self._in_flight[segment] = count
