"""Admitting a request by its token, and turning the rest away."""

from dataclasses import dataclass

import structlog
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response

from mcp_server.audit import Audit, Entry
from mcp_server.callers import Caller, Callers, RefusedError
from mcp_server.oauth.key_sets import RETRY_SECONDS
from mcp_server.oauth.metadata import challenge
from mcp_server.rate_limits import RateLimits
from mcp_server.settings import ServerSettings
from shared.wire import ErrorCode

log = structlog.get_logger()


@dataclass(frozen=True)
class Door:
    settings: ServerSettings
    callers: Callers
    rate_limits: RateLimits
    audit: Audit

    async def admit(self, token: str | None) -> Caller:
        """Who `token` stands for. Raises `RefusedError`, once the refusal is audited."""
        try:
            return await self.callers.resolve(token)
        except RefusedError as refusal:
            log.info("caller_refused", code=refusal.code, trace_id=refusal.trace_id)
            # Anyone can knock without a credential, so those rows are capped.
            if refusal.credential_id or not await self.rate_limits.seconds_to_wait(
                "strangers", per_minute=self.settings.person_calls_per_minute
            ):
                person_id = refusal.person.id if refusal.person else None
                entry = Entry(refusal.trace_id, refusal.credential_id, refusal.tenant_id, person_id)
                await self.audit.record(entry, refusal.code)
            raise

    def turn_away(self, refusal: RefusedError, body: object, request: HTTPConnection) -> Response:
        if refusal.code is ErrorCode.UNAUTHENTICATED:
            return JSONResponse(body, 401, {"WWW-Authenticate": challenge(request, self.settings)})
        if refusal.code is ErrorCode.UNAVAILABLE:
            return JSONResponse(body, 503, {"Retry-After": str(RETRY_SECONDS)})
        return JSONResponse(body, 403)
