"""`/mcp/link`, where the worker hands in a sender's one-time code."""

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mcp_server.audit import Entry
from mcp_server.auth.link_codes import redeem_code
from mcp_server.auth.owners import conversation_owner
from mcp_server.services import Services
from shared.text.link_codes import PATH
from shared.web.requests import NO_TOKEN, Routes, read_body, refusals_as_json, token_in
from shared.web.sender_tokens import verify_sender
from shared.wire import CallError, ErrorCode

_TRIES_PER_MINUTE = 5
_MAX_BODY_BYTES = 1024


class _Claim(BaseModel):
    code: str


def link_routes(services: Services) -> Routes:
    audit = services.gate.audit

    async def link(request: Request) -> Response:
        token = token_in(request.headers) or ""
        sender = verify_sender(token, services.store.keyring.sender_token_key)
        if sender is None:
            raise CallError(ErrorCode.UNAUTHENTICATED, NO_TOKEN)
        try:
            claim = _Claim.model_validate_json(await read_body(request, max_bytes=_MAX_BODY_BYTES))
        except ValidationError:
            raise CallError(ErrorCode.INVALID_ARGUMENTS, "Send {code}, as JSON.") from None
        who = conversation_owner(sender.conversation_id)
        if await services.rate_limits.seconds_to_wait(f"link:{who}", per_minute=_TRIES_PER_MINUTE):
            raise CallError(ErrorCode.RATE_LIMITED, "Too many codes. Try again in a minute.")
        entry = Entry(sender.trace_id, who, sender.tenant_id, None, tool="link")
        person = await redeem_code(services.store, services.people, sender, claim.code)
        entry.person_id = person.id if person else None
        await audit.record(entry, "ok" if person else ErrorCode.ACCESS_DENIED)
        return JSONResponse({"linked": person is not None})

    return [Route(f"/mcp{PATH}", refusals_as_json(link), methods=["POST"])]
