"""Meta and a model, reduced to what the load needs, so that they leave the cores to Guarita."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from channel_bridge.simulator.handsets import new_message_id
from shared.web.serving import listen, local_url, serving

MODEL_SECONDS = 3
BY_MODEL = "Segundo o sistema"


class Outside:
    def __init__(self, url: str) -> None:
        self.url = url
        self._awaited: dict[str, asyncio.Future[dict[str, Any]]] = {}
        self.uploads: dict[str, bytes] = {}
        self.routes = [
            Route("/{version}/{number}/media", self._take_file, methods=["POST"]),
            Route("/v1/chat/completions", self._complete, methods=["POST"]),
            Route("/{version}/{number}/messages", self._take_message, methods=["POST"]),
            Route("/{version}/{account}/message_templates", self._list_templates),
        ]

    def next_message_to(self, phone: str) -> asyncio.Future[dict[str, Any]]:
        """What Guarita sends, with the `id` that it was given."""
        self._awaited[phone] = asyncio.get_running_loop().create_future()
        return self._awaited[phone]

    async def _take_message(self, request: Request) -> Response:
        payload = await request.json()
        if payload.get("status") == "read":
            return JSONResponse({"success": True})
        message_id = new_message_id()
        awaited = self._awaited.pop(payload["to"].removeprefix("+"), None)
        if awaited:
            awaited.set_result({**payload, "id": message_id})
        return JSONResponse({"messages": [{"id": message_id}]})

    async def _list_templates(self, request: Request) -> Response:
        approved = {"language": "pt_BR", "status": "APPROVED", "category": "UTILITY"}
        return JSONResponse({"data": [{"name": request.query_params["name"], **approved}]})

    async def _take_file(self, request: Request) -> Response:
        media_id = new_message_id()
        async with request.form() as form:
            self.uploads[media_id] = await form["file"].read()
        return JSONResponse({"id": media_id})

    async def _complete(self, request: Request) -> Response:
        """Asks for the order that the sender named, then says whose it is: half its time each."""
        last = (await request.json())["messages"][-1]
        if last["role"] == "tool":
            customer = json.loads(last["content"])["rows"][0]["customer"]
            message = {"content": f"{BY_MODEL}: {customer}"}
        else:
            arguments = json.dumps({"orderId": re.findall(r"pedido (\d+)", last["content"])[-1]})
            function = {"name": "get_order", "arguments": arguments}
            message = {"tool_calls": [{"id": "call_1", "type": "function", "function": function}]}
        await asyncio.sleep(MODEL_SECONDS / 2)
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        return JSONResponse({"id": "c", "model": "bench", "choices": [choice], "usage": usage})


@asynccontextmanager
async def open_outside() -> AsyncIterator[Outside]:
    with listen("127.0.0.1", 0) as listener:
        outside = Outside(local_url(listener))
        async with serving(outside.routes, listener):
            yield outside
