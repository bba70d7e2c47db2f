"""A scripted OpenAI-compatible server. It refuses what real ones refuse."""

import inspect
import json
import re
from collections import deque

from starlette.responses import JSONResponse, Response
from starlette.routing import Route

_NO_TOOLS_WITH_REASONING = (
    "Function tools with reasoning_effort are not supported for this model in "
    "/v1/chat/completions. To use function tools, set reasoning_effort to 'none'."
)


def says(content, **fields):
    return {"role": "assistant", "content": content, **fields}


def call(name, arguments=None, id="call_1", **fields):  # noqa: A002
    arguments = json.dumps(arguments or {}) if isinstance(arguments, dict | None) else arguments
    function = {"name": name, "arguments": arguments}
    return {"id": id, "type": "function", "function": function, **fields}


def calls(*tool_calls, **fields):
    return says(None, tool_calls=list(tool_calls), **fields)


def cut_off(message, reason="length"):
    return JSONResponse({"choices": [{"finish_reason": reason, "message": message}]})


def tool_results(request):
    return [json.loads(m["content"]) for m in request["messages"] if m["role"] == "tool"]


class ModelServer:
    """Each step of the script is a message, a `Response`, or a function of the request."""

    def __init__(self):
        self.url = None
        self.reset()

    def reset(self):
        self.steps = deque()
        self.requests = []
        self.headers = []
        self.refusals = []
        self.reasons_by_default = False
        """As GPT-6 does, which then takes no tools."""

    @property
    def routes(self):
        return [Route("/v1/chat/completions", self._complete, methods=["POST"])]

    def script(self, *steps):
        self.steps.extend(steps)

    def settings(self, **fields):
        return {"baseUrl": f"{self.url}/v1", "apiKey": "sk-tenant", "model": "modelo", **fields}

    async def _complete(self, request):
        body = await request.json()
        self.requests.append(body)
        self.headers.append(request.headers)
        if self.reasons_by_default and "tools" in body and body.get("reasoning_effort") != "none":
            return JSONResponse({"error": {"message": _NO_TOOLS_WITH_REASONING}}, 400)
        fault = _fault_in(body)
        if not fault and not self.steps:
            fault = "the script has ended"
        if fault:
            self.refusals.append(fault)
            return JSONResponse({"error": {"message": fault}}, 400)
        step = self.steps.popleft()
        step = step(body) if inspect.isfunction(step) else step
        step = await step if inspect.isawaitable(step) else step
        if isinstance(step, Response):
            return step
        choice = {"index": 0, "finish_reason": "stop", "message": step}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        usage["prompt_tokens_details"] = {"cached_tokens": 64}
        return JSONResponse(
            {"id": "c", "model": body["model"], "choices": [choice], "usage": usage}
        )


def _is_json(text):
    try:
        return isinstance(json.loads(text), dict)
    except ValueError:
        return False


def _fault_in(body):
    if body.get("tools") == [] or None in body.values():
        return "an empty list of tools, or a null parameter"
    if "tools" not in body and {"tool_choice", "parallel_tool_calls"} & set(body):
        return "a parameter about tools, without tools"
    for tool in body.get("tools", []):
        if not re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", tool["function"]["name"]):
            return "a bad function name"
        # As llama.cpp does.
        if re.search(r'"pattern": "(?!\^)', json.dumps(tool)):
            return "a pattern that does not start with ^"
    return _fault_in_messages(body["messages"])


def _fault_in_messages(messages):
    waiting = []
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                return "a tool result without its call"
            waiting.remove(message["tool_call_id"])
            continue
        if waiting:
            return "a call without its result"
        tool_calls = message.get("tool_calls", [])
        waiting = [tool_call.get("id") for tool_call in tool_calls]
        if not all(waiting) or len(set(waiting)) < len(waiting):
            return "empty or repeated call ids"
        if not all(isinstance(c.get("function", {}).get("arguments"), str) for c in tool_calls):
            return "arguments that are not a string"
        if any(
            c["type"] != "function" or not _is_json(c["function"]["arguments"]) for c in tool_calls
        ):
            return "a call of no type, or with broken JSON"
    return "a call without its result" if waiting else None
