"""`GET /tools` and `POST /call`: the gate for a program that does not speak MCP."""

from codecs import BOM_UTF8
from typing import Annotated, Any

from pydantic import Field, StringConstraints, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mcp_server.callers import Caller
from mcp_server.calls import Envelope
from mcp_server.catalog import Tool
from mcp_server.routes import for_callers
from mcp_server.services import Services
from shared.models import FileModel, complaints
from shared.web.requests import Routes, read_body
from shared.wire import CORRELATION_ID, CallError, ErrorCode

_Label = Annotated[str, StringConstraints(max_length=128, pattern=r"^[^\x00]*$")]


class _Context(FileModel):
    tenant_id: _Label | None = None
    correlation_id: _Label | None = None
    channel: _Label | None = None
    subject: _Label | None = None


class _Call(FileModel):
    tool: str
    input: dict[str, Any] = Field(default_factory=dict)
    context: _Context = _Context()


def call_routes(services: Services) -> Routes:
    gate = services.gate

    async def tools(_: Request, caller: Caller) -> Response:
        found = sorted(await gate.tools_for(caller), key=_journey_order)
        return JSONResponse({"tools": [tool.definition.name for tool in found]})

    async def call(request: Request, caller: Caller) -> Response:
        body = await read_body(request, max_bytes=services.settings.max_body_bytes)
        try:
            asked = _Call.model_validate_json(body.removeprefix(BOM_UTF8))
        except ValidationError as error:
            message = "Send {tool, input, context}. " + "; ".join(complaints(error)[:5])
            raise CallError(ErrorCode.INVALID_ARGUMENTS, message) from None
        result = await gate.call(caller, asked.tool, asked.input, Envelope(**dict(asked.context)))
        if result["outcome"] == "step_required":
            details = {key: part for key, part in result.items() if key in ("next", CORRELATION_ID)}
            raise CallError(ErrorCode.STEP_REQUIRED, result["message"], details)
        return JSONResponse({"output": result})

    return [
        Route("/tools", for_callers(services.door, tools)),
        Route("/call", for_callers(services.door, call), methods=["POST"]),
    ]


def _journey_order(tool: Tool) -> tuple[str, int]:
    return tool.pack, tool.definition.journey.step if tool.definition.journey else 0
