"""A stand-in for the model behind Claude Code. It calls some tools, then repeats their results."""

import json
import re

from starlette.responses import JSONResponse, Response
from starlette.routing import Route


class MessagesApi:
    def __init__(self, calls):
        self.calls = calls
        self.offered = set()
        self.routes = [
            Route("/v1/messages", self._answer, methods=["POST"]),
            Route("/v1/messages/count_tokens", _count, methods=["POST"]),
        ]

    async def _answer(self, request):
        body = await request.json()
        names = {tool["name"] for tool in body.get("tools", ())}
        if not all(re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) for name in names):
            return JSONResponse({"error": {"message": "Invalid tool name"}}, 400)
        self.offered |= names
        blocks = [
            b for m in body["messages"] if isinstance(m["content"], list) for b in m["content"]
        ]
        results = [block["content"] for block in blocks if block["type"] == "tool_result"]
        if results or not names:
            text = {"type": "text_delta", "text": json.dumps(results)}
            return _stream([({"type": "text", "text": ""}, text)], "end_turn")
        uses = [
            (
                {"type": "tool_use", "id": f"toolu_{index}", "name": name, "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(arguments)},
            )
            for index, (name, arguments) in enumerate(self.calls.items())
        ]
        return _stream(uses, "tool_use")


async def _count(_):
    return JSONResponse({"input_tokens": 1})


def _stream(blocks, stop_reason):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{stop_reason}", "role": "assistant", "model": "stand-in", "content": []}
    events = [{"type": "message_start", "message": {**message, "type": "message", "usage": usage}}]
    for index, (block, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    events += [
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]
    text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Response(text, media_type="text/event-stream")
