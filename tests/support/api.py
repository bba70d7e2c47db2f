"""A tenant's HTTP API on a socket. It records each request, and can be made to misbehave."""

import inspect
import json
from collections import deque
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx2
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount

from shared.web.serving import listen, local_url, serving


@dataclass
class Seen:
    method: str
    target: str
    headers: dict
    body: object


class Api:
    """`app` answers. Each of `script` takes one request: a `Response`, or a function of the
    response that `app` gave, which has by then done its work."""

    def __init__(self, app, url):
        self.app = app
        self.url = url
        self.requests = []
        self.script = deque()

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        body = await request.body()
        query = scope["query_string"].decode()
        target = scope["raw_path"].decode() + (query and f"?{query}")
        self.requests.append(
            Seen(request.method, target, dict(request.headers), body and json.loads(body))
        )
        step = self.script.popleft() if self.script else lambda response: response
        if not isinstance(step, Response):
            step = step(await self._answer(request, target, body))
        await (await step if inspect.isawaitable(step) else step)(scope, receive, send)

    async def _answer(self, request, target, body):
        if self.app is None:
            return JSONResponse({"id": str(len(self.requests))})
        inner = httpx2.Request(
            request.method, self.url + target, headers=request.headers.raw, content=body
        )
        answered = await httpx2.ASGITransport(self.app).handle_async_request(inner)
        links = {name: value for name, value in answered.headers.items() if name == "link"}
        return Response(await answered.aread(), answered.status_code, links, "application/json")

    def source(self, **fields):
        return {"type": "http", "baseUrl": self.url, **fields}

    def keys(self, ending):
        """The idempotency key of each request to a path with this ending."""
        return [r.headers["idempotency-key"] for r in self.requests if r.target.endswith(ending)]


@asynccontextmanager
async def open_api(app=None):
    with listen("127.0.0.1", 0) as listener:
        api = Api(app, local_url(listener))
        async with serving([Mount("", api)], listener, grace_seconds=1):
            yield api
