"""The ways in which Meta's edge fails, in front of a Graph API that then sees nothing."""

import asyncio
from dataclasses import dataclass, field
from enum import Enum

from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send


class EdgeFault(Enum):
    BAD_GATEWAY = "502"
    UNAVAILABLE = "503"
    GATEWAY_TIMEOUT = "504"
    PAGE = "page"
    """An error page in HTML, with a 200."""
    RESET = "reset"
    HANG = "hang"
    """No answer until the outage is over, and then a 504."""


@dataclass(frozen=True)
class Outage:
    fault: EdgeFault
    number: str | None = None
    """The one business number that it hits, if not all."""
    only_sends: bool = False
    over: asyncio.Event = field(default_factory=asyncio.Event)

    def hits(self, number: str | None, *, is_send: bool) -> bool:
        return self.number in (None, number) and (is_send or not self.only_sends)

    async def respond(self) -> Response:
        match self.fault:
            case EdgeFault.PAGE:
                return HTMLResponse("<html><h1>Sorry, something went wrong.</h1></html>")
            case EdgeFault.RESET:
                return _CutOff()
            case EdgeFault.HANG:
                await self.over.wait()
                return Response(status_code=504)
            case _:
                return PlainTextResponse("upstream error", int(self.fault.value))


class _CutOff(Response):
    """The server drops the connection of a response that is left unfinished."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": []})
